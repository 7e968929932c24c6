"""Where a mirror lives, and replacing its pages."""

from __future__ import annotations

import os
import re
from itertools import count

from apiproof.mirror import label
from apiproof.mirror.harvest import Page
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

DOCS = "docs"
PREFIX = "docs-"
_LEFT_BY_A_KILL = re.compile(r"\.[a-z0-9-]+-[0-9a-f]{8}\.md\.[0-9a-f]{8}\.tmp")


def name_for(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower())[:100].strip(".-") or digest(text)[:8]


def folder_for(name: str) -> str:
    return f"{DOCS}/{PREFIX}{name}"


def destination(root: str, name: str) -> str:
    relative = folder_for(name)
    path = files.own_path(root, relative)
    if os.path.islink(f"{root}/{relative}") or "/." in path.removeprefix(root):
        raise Undecided(f"{relative} is a link, or leads into a hidden folder, so it is not written")
    return path


def replace(folder: str, source: str, pages: list[Page]) -> None:
    with files.Lock(folder):
        written: set[str] = set()
        for page in pages:
            names = (_file_name(page.source, source, attempt) for attempt in count())
            name = next(it for it in names if it not in written and _is_free(f"{folder}/{it}"))
            files.write(f"{folder}/{name}", label.labelled(page, source, name).encode())
            written.add(name)
        for name in set(files.names_in(folder)) - written:
            if label.is_ours(f"{folder}/{name}") or _is_half_written(folder, name):
                files.remove(f"{folder}/{name}")


def _file_name(page: str, source: str, attempt: int) -> str:
    """Flat, with no dots and always with a digest, so that no path gives a name that means something to a tool."""
    path = page.split("/", 3)[-1] if "://" in page else page.removeprefix(f"{source}/")
    words = re.findall(r"[a-z0-9]+", re.sub(r"\.(html?|md)$", "", path.lower()))
    return f"{'-'.join(words)[-80:].lstrip('-') or 'index'}-{digest(f'{attempt} {page}')[:8]}.md"


def _is_free(path: str) -> bool:
    return not os.path.lexists(path) or label.is_ours(path)


def _is_half_written(folder: str, name: str) -> bool:
    path = f"{folder}/{name}"
    is_temporary = bool(_LEFT_BY_A_KILL.fullmatch(name)) and os.path.isfile(path)
    return is_temporary and label.OPENING.startswith(files.head(path, len(label.OPENING)))
