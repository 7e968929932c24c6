"""A page's bytes to clean Markdown and the links in it."""

from __future__ import annotations

import codecs
import os
import re
import unicodedata

from apiproof.mirror import address, html_markdown, html_tree
from apiproof.mirror.harvest import Skip
from apiproof.support import files

_BY_SUFFIX = {".html": "html", ".htm": "html", ".xhtml": "html", ".json": "json", ".yaml": "yaml", ".yml": "yaml"}
_BY_SUFFIX |= dict.fromkeys((".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc"), "text")
_BY_WORD = {"html": "html", "json": "json", "yaml": "yaml", "openapi": "yaml", "markdown": "text", "x-rst": "text"}
_DECLARED = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\]\(([^()\s]{1,1000})[)\s]")
_UNSEEN = ("Cc", "Cf", "Cs")
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MOST_LINKS = 10_000


def kind_of(path: str, media_type: str = "") -> str | None:
    by_suffix = _BY_SUFFIX.get(os.path.splitext(path)[1].lower())
    if media_type == "text/plain":
        return by_suffix if by_suffix in ("json", "yaml") else "text"
    if media_type in ("", "application/octet-stream"):
        return by_suffix
    return next((kind for word, kind in _BY_WORD.items() if word in media_type), None)


def convert(data: bytes, kind: str, charset: str | None = None, url: str = "") -> tuple[str, list[str]]:
    if kind == "html" and not charset and (declared := _DECLARED.search(data[:4096])):
        charset = declared[1].decode()
    text = _decoded(data, charset)
    if text.count("\0") * 20 > len(text):
        raise Skip("is not text")
    if kind == "html":
        document = html_tree.parse(text)
        base = address.resolve(document.base, url) or url
        targets = _resolved(document.links, base)
        local = {} if url else {link: address.escaped(link.partition("#")[0]) for link in document.links}
        shown = {link: path.partition("?")[0] for link, path in local.items() if not re.match(r"//|.*:", path)}
        shown |= {link: address.shown(target) for link, target in targets.items() if not link.startswith("#")}
        return _clean(html_markdown.render(document.root, shown)), list(targets.values())
    if kind == "text":
        return _clean(text), list(_resolved(_MARKDOWN_LINK.findall(text), url).values())
    return html_markdown.fenced(_clean(text), kind), []


def _resolved(links: list[str], base: str) -> dict[str, str]:
    return {link: url for link in list(dict.fromkeys(links))[:_MOST_LINKS] if (url := address.resolve(link, base))}


def _decoded(data: bytes, charset: str | None) -> str:
    if charset and not data.startswith(_BOMS):
        try:
            name = codecs.lookup(charset).name
            # Browsers read these two as Windows-1252, and pages rely on it.
            return files.plain(data.decode("cp1252" if name in ("iso8859-1", "ascii") else name, "replace"))
        except (LookupError, ValueError):
            pass
    return files.Saved(data).text


def _clean(text: str) -> str:
    unseen = {ord(it): None for it in set(text) - {"\n", "\t"} if unicodedata.category(it) in _UNSEEN}
    return text.translate(unseen).strip("\n")
