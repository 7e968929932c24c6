"""The mirrors that a project has, and those that a target names."""

from __future__ import annotations

import re
from dataclasses import dataclass

from apiproof.mirror import label, store
from apiproof.support import files

_COMMON = {"http", "https", "www", "com", "org", "net", "io", "dev", "doc", "docs", "api", "en", "latest", "html"}
_COMMON |= {"index", "a", "an", "and", "for", "in", "of", "on", "the", "to", "with", ""}


@dataclass(frozen=True)
class Mirror:
    source: str
    name: str
    folder: str
    pages: int


def matching(root: str, target: str) -> list[Mirror]:
    words = {_spaced(re.split(r"(?<=\w)[\[=<>~@]", word)[0]) for word in target.split()} - _COMMON
    return [
        it for it in _mirrors(root) if any(f" {word} " in f" {_spaced(f'{it.name} {it.source}')} " for word in words)
    ]


def _mirrors(root: str) -> list[Mirror]:
    found = []
    for entry in files.names_in(f"{root}/{store.DOCS}"):
        name = entry.removeprefix(store.PREFIX)
        folder = store.folder_for(name)
        pages = [it for it in files.names_in(f"{root}/{folder}") if it.endswith(".md")] if name != entry else []
        if sources := [source for page in pages if (source := label.mirror_of(f"{root}/{folder}/{page}"))]:
            found.append(Mirror(sources[0], name, folder, len(sources)))
    return found


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))
