"""Walking a local folder, shallowest files first."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator

from apiproof.mirror import content, label
from apiproof.mirror.harvest import PAGE_BYTES, Harvest, Skip
from apiproof.support import files
from apiproof.support.errors import Undecided


def gather(folder: str, shown: str, destination: str, harvest: Harvest) -> None:
    for path in _paths(folder, destination):
        kind = content.kind_of(path)
        is_wanted = os.path.islink(path) or (kind and not os.path.isdir(path))
        if harvest.is_late() or (is_wanted and harvest.is_full()):
            harvest.truncated = True
            return
        if not is_wanted:
            continue
        source = os.path.normpath(f"{shown}/{os.path.relpath(path, folder)}")
        try:
            harvest.keep(source, _text(path, kind, harvest))
        except (Skip, Undecided) as reason:
            harvest.skip(source, str(reason))


def _paths(top: str, destination: str) -> Iterator[str]:
    folders = deque([top])
    while folders:
        folder = folders.popleft()
        for name in files.names_in(folder):
            path = os.path.join(folder, name)
            if name.startswith(".") or name == "node_modules" or path == destination:
                continue
            if os.path.isdir(path) and not os.path.islink(path):
                folders.append(path)
            yield path


def _text(path: str, kind: str | None, harvest: Harvest) -> str:
    if os.path.islink(path) or not kind:
        raise Skip("is a link")
    if label.mirror_of(path):
        raise Skip("is a page of another mirror")
    data = files.read_bytes(path, PAGE_BYTES) or b""
    harvest.bytes_read += len(data)
    return harvest.in_time(lambda: content.convert(data, kind))[0]
