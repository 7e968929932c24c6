"""Walking a local folder, shallowest files first."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator

from apiproof.mirror import content, label
from apiproof.mirror.harvest import PAGE_BYTES, Harvest, Skip
from apiproof.support import files
from apiproof.support.errors import Undecided


def gather(folder: str, source: str, destination: str, harvest: Harvest) -> None:
    """`source` is the folder as reports name it."""
    for path in _walk(folder, destination):
        is_candidate = _is_candidate(path)
        if harvest.is_late() or (is_candidate and harvest.is_full()):
            harvest.truncated = True
            return
        if not is_candidate:
            continue
        page_source = os.path.normpath(f"{source}/{os.path.relpath(path, folder)}")
        try:
            harvest.keep(page_source, _read_page(path, harvest))
        except (Skip, Undecided) as reason:
            harvest.skip(page_source, str(reason))


def _walk(top: str, destination: str) -> Iterator[str]:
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


def _is_candidate(path: str) -> bool:
    """Every link counts, so that the user is told that it was left out."""
    if os.path.islink(path):
        return True
    return content.format_of(path) is not None and not os.path.isdir(path)


def _read_page(path: str, harvest: Harvest) -> str:
    page_format = content.format_of(path)
    if os.path.islink(path) or page_format is None:
        raise Skip("is a link")
    if label.mirror_source(path):
        raise Skip("is a page of another mirror")
    data = files.read_bytes(path, PAGE_BYTES) or b""
    harvest.bytes_read += len(data)
    return harvest.run_in_time(lambda: content.convert(data, page_format)).markdown
