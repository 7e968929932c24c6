"""Turns a page's bytes into clean Markdown, and finds the links in it."""

from __future__ import annotations

import os
import re
import unicodedata
from dataclasses import dataclass
from enum import Enum

from bs4.dammit import EncodingDetector

from apiproof.mirror import address, html_markdown, html_page
from apiproof.mirror.harvest import Skip
from apiproof.support import files


class Format(Enum):
    HTML = "html"
    JSON = "json"
    YAML = "yaml"
    TEXT = "text"


@dataclass(frozen=True)
class Content:
    markdown: str
    links: list[str]  # absolute URLs


_FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    ".json": Format.JSON,
    **dict.fromkeys((".yaml", ".yml"), Format.YAML),
    **dict.fromkeys((".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc"), Format.TEXT),
}
_FORMAT_BY_MEDIA_WORD = {
    "html": Format.HTML,
    "json": Format.JSON,
    "yaml": Format.YAML,
    "openapi": Format.YAML,
    "markdown": Format.TEXT,
    "x-rst": Format.TEXT,
}
# Pages that claim these rely on browsers reading them as Windows-1252.
_MEANT_AS_WINDOWS_1252 = ["iso-8859-1", "iso8859-1", "iso_8859-1", "latin-1", "latin1", "ascii", "us-ascii"]
_CHARSET_SEARCH_BYTES = 4096
_MAX_SHARE_OF_NULS = 0.05
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs")  # control characters, format characters and surrogates
_MARKDOWN_LINK = re.compile(r"\]\(([^()\s]{1,1000})[)\s]")
_HAS_HOST_OR_SCHEME = re.compile(r"//|.*:")
_MAX_LINKS = 10_000


def format_of(path: str, media_type: str = "") -> Format | None:
    """None for what is not mirrored. The suffix counts only where the server's media type is vague."""
    by_suffix = _FORMAT_BY_SUFFIX.get(os.path.splitext(path)[1].lower())
    if media_type in ("", "application/octet-stream"):
        return by_suffix
    if media_type == "text/plain":
        return by_suffix if by_suffix in (Format.JSON, Format.YAML) else Format.TEXT
    for word, page_format in _FORMAT_BY_MEDIA_WORD.items():
        if word in media_type:
            return page_format
    return None


def convert(data: bytes, page_format: Format, charset: str | None = None, url: str = "") -> Content:
    """`url` is empty for a local file."""
    text = _decode(data, page_format, charset)
    if text.count("\0") > len(text) * _MAX_SHARE_OF_NULS:
        raise Skip("is not text")
    if page_format is Format.HTML:
        return _convert_html(text, url)
    if page_format is Format.TEXT:
        urls = _resolve_links(_MARKDOWN_LINK.findall(text), url)
        return Content(_without_invisible(text), list(urls.values()))
    return Content(html_markdown.fenced(_without_invisible(text), page_format.value), [])


def _decode(data: bytes, page_format: Format, charset: str | None) -> str:
    """By the BOM, else as the server or the page declares, else as UTF-8. A bad byte costs only itself."""
    data, by_bom = EncodingDetector.strip_byte_order_mark(data)
    if page_format is Format.HTML and not charset:
        start = data[:_CHARSET_SEARCH_BYTES]  # the library's pattern is very slow on a long hostile page
        charset = EncodingDetector.find_declared_encoding(start, is_html=True, search_entire_document=True)
    encoding = (by_bom or charset or "utf-8").lower()
    if encoding in _MEANT_AS_WINDOWS_1252:
        encoding = "cp1252"
    try:
        return files.plain(data.decode(encoding, "replace"))
    except (LookupError, ValueError):  # the page names an encoding that does not exist
        return files.plain(data.decode("utf-8", "replace"))


def _convert_html(text: str, url: str) -> Content:
    page = html_page.parse(text)
    urls = _resolve_links(page.links, address.resolve(page.base_href, url) or url)
    link_targets = {} if url else _local_paths(page.links)
    for link, target in urls.items():
        if not link.startswith("#"):
            link_targets[link] = address.redact_query(target)
    markdown = html_markdown.render(page, link_targets)
    return Content(_without_invisible(markdown), list(urls.values()))


def _resolve_links(links: list[str], base: str) -> dict[str, str]:
    """The URL of each link that leads to one."""
    distinct = list(dict.fromkeys(links))
    urls = {}
    for link in distinct[:_MAX_LINKS]:
        if url := address.resolve(link, base):
            urls[link] = url
    return urls


def _local_paths(links: list[str]) -> dict[str, str]:
    """The path of each link that leads from one local file to another."""
    paths = {}
    for link in links:
        target = address.normalize_escapes(link.partition("#")[0])
        if not _HAS_HOST_OR_SCHEME.match(target):
            paths[link] = target.partition("?")[0]
    return paths


def _without_invisible(text: str) -> str:
    characters = set(text) - {"\n", "\t"}
    invisible = [ord(character) for character in characters if unicodedata.category(character) in _INVISIBLE_CATEGORIES]
    return text.translate(dict.fromkeys(invisible)).strip("\n")
