"""The mirrors that a project has, and those that a target names."""

from __future__ import annotations

import re
from dataclasses import dataclass

from apiproof.mirror import label, store
from apiproof.support import files

_COMMON_WORDS = {
    *("http", "https", "www", "com", "org", "net", "io", "dev", "doc", "docs", "api", "en", "latest", "html", "index"),
    *("a", "an", "and", "for", "in", "of", "on", "the", "to", "with"),
}
_START_OF_VERSION_OR_EXTRAS = re.compile(r"(?<=\w)[\[=<>~@]")


@dataclass(frozen=True)
class Mirror:
    source: str
    name: str
    folder: str
    pages: int


def matching(root: str, target: str) -> list[Mirror]:
    """The mirrors whose name or source has a word of the target."""
    keywords = _keywords(target)
    return [mirror for mirror in _mirrors(root) if _has_keyword(mirror, keywords)]


def _keywords(target: str) -> set[str]:
    keywords = set()
    for word in target.split():
        keyword = _spaced(_START_OF_VERSION_OR_EXTRAS.split(word)[0])
        if keyword and keyword not in _COMMON_WORDS:
            keywords.add(keyword)
    return keywords


def _has_keyword(mirror: Mirror, keywords: set[str]) -> bool:
    description = _spaced(f"{mirror.name} {mirror.source}")
    return any(f" {keyword} " in f" {description} " for keyword in keywords)


def _spaced(text: str) -> str:
    """In lower case, with a space for any punctuation, so that `Acme_SDK` matches `acme-sdk`."""
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))


def _mirrors(root: str) -> list[Mirror]:
    mirrors = []
    for entry in files.names_in(f"{root}/{store.DOCS}"):
        if not entry.startswith(store.PREFIX):
            continue
        name = entry.removeprefix(store.PREFIX)
        folder = store.folder_for(name)
        if sources := _source_of_each_page(f"{root}/{folder}"):
            mirrors.append(Mirror(sources[0], name, folder, pages=len(sources)))
    return mirrors


def _source_of_each_page(folder: str) -> list[str]:
    sources = []
    for name in files.names_in(folder):
        if name.endswith(".md") and (source := label.mirror_source(f"{folder}/{name}")):
            sources.append(source)
    return sources
