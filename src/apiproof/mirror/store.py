"""Where a mirror lives, and replacing its pages."""

from __future__ import annotations

import os
import re

from apiproof.mirror import label
from apiproof.mirror.harvest import Page
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

DOCS = "docs"
PREFIX = "docs-"
_MAX_NAME_LENGTH = 100
_MAX_STEM_LENGTH = 80
_DIGEST_LENGTH = 8
_TEMPORARY_PAGE = re.compile(r"\.[a-z0-9-]+-[0-9a-f]{8}\.md\.[0-9a-f]{8}\.tmp")  # as `files.write` names it


def name_for(host_or_folder: str) -> str:
    name = re.sub(r"[^a-z0-9.]+", "-", host_or_folder.lower())[:_MAX_NAME_LENGTH].strip(".-")
    return name or digest(host_or_folder)[:_DIGEST_LENGTH]


def folder_for(name: str) -> str:
    return f"{DOCS}/{PREFIX}{name}"


def destination(root: str, name: str) -> str:
    """The real path of the mirror's folder, if it is safe to write there."""
    relative = folder_for(name)
    path = files.own_path(root, relative)
    if os.path.islink(f"{root}/{relative}") or "/." in path.removeprefix(root):
        raise Undecided(f"{relative} is a link, or leads into a hidden folder, so it is not written")
    return path


def replace_pages(folder: str, source: str, pages: list[Page]) -> None:
    """Write the pages, and remove those of earlier runs. Files that the user added or edited stay."""
    with files.Lock(folder):
        written: set[str] = set()
        for page in pages:
            name = _free_file_name(folder, page, source, written)
            files.write(f"{folder}/{name}", label.labelled(page, source, name).encode())
            written.add(name)
        for name in set(files.names_in(folder)) - written:
            path = f"{folder}/{name}"
            if label.is_untouched_page(path) or _is_left_by_killed_run(path):
                files.remove(path)


def _free_file_name(folder: str, page: Page, source: str, taken: set[str]) -> str:
    """Flat, with no dots and always with a digest, so that no page gets a name like CLAUDE.md that a tool obeys."""
    stem = _file_stem(page, source)
    attempt = 0
    while True:
        page_digest = digest(f"{attempt} {page.source}")[:_DIGEST_LENGTH]
        name = f"{stem}-{page_digest}.md"
        if name not in taken and _may_overwrite(f"{folder}/{name}"):
            return name
        attempt += 1


def _file_stem(page: Page, source: str) -> str:
    is_url = "://" in page.source
    path = page.source.split("/", 3)[-1] if is_url else page.source.removeprefix(f"{source}/")
    words = re.findall(r"[a-z0-9]+", re.sub(r"\.(html?|md)$", "", path.lower()))
    return "-".join(words)[-_MAX_STEM_LENGTH:].lstrip("-") or "index"


def _may_overwrite(path: str) -> bool:
    return not os.path.lexists(path) or label.is_untouched_page(path)


def _is_left_by_killed_run(path: str) -> bool:
    if not _TEMPORARY_PAGE.fullmatch(os.path.basename(path)) or not os.path.isfile(path):
        return False
    # The write may have stopped anywhere, even inside the label.
    return label.OPENING.startswith(files.head(path, len(label.OPENING)))
