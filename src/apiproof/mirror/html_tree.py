"""HTML to a tree of what a reader sees. Links are collected from the rest too, since menus hold most of them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from apiproof.mirror.harvest import Skip

_DEEPEST = 100
_VOID = {"area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_UNSEEN = {"script", "style", "template", "noscript", "title", "svg", "canvas", "iframe", "object", "dialog"}
_FURNITURE = {"nav", "footer", "button", "select", "textarea"}
_ROLES = {"navigation", "banner", "contentinfo", "search"}
_CLASSES = {"hidden", "sr-only", "visually-hidden", "d-none", "headerlink", "linenos"}
_HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|(?:^|;)(?:opacity|font-size):0(?:\.0+)?[a-z%]*(?:[;!]|$)"
    r"|(?:left|top|text-indent):-\d{4}"
)
_CELLS = {"td", "th"}
# A start tag: the open elements that it ends, and those that it does not look past.
_IMPLIED_ENDS = {
    "a": ({"a"}, _CELLS),
    "li": ({"li"}, {"ul", "ol"}),
    "tr": ({"tr"}, {"table"}),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl"})),
    **dict.fromkeys(_CELLS, (_CELLS, {"table"})),
    **dict.fromkeys(("p", "div", "pre", "ul", "ol", "table", "h1", "h2", "h3", "h4"), ({"p"}, _CELLS)),
}


@dataclass
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Element | str] = field(default_factory=list)
    is_seen: bool = True


class Document(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.root = Element("")
        self.links: list[str] = []
        self.base = ""
        self._open = [self.root]
        self._counts: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in reversed(attrs)}
        if tag == "base":
            self.base = self.base or attributes.get("href", "")
        elif tag in ("a", "frame") and (link := attributes.get("href") or attributes.get("src")):
            self.links.append(link)
        if tag in _IMPLIED_ENDS:
            self._end_implied(*_IMPLIED_ENDS[tag])
        element = Element(tag, attributes, is_seen=self._open[-1].is_seen and not _is_unseen(tag, attributes))
        self._add(element, element.is_seen)
        if tag not in _VOID:
            self._open.append(element)
            self._counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        while self._counts[tag]:
            closed = self._open.pop().tag
            self._counts[closed] -= 1
            if closed == tag:
                return

    def handle_data(self, data: str) -> None:
        self._add(data, self._open[-1].is_seen)

    def _add(self, node: Element | str, is_seen: bool) -> None:
        if is_seen:
            self._open[min(len(self._open) - 1, _DEEPEST)].children.append(node)

    def _end_implied(self, ended: set[str], limits: set[str]) -> None:
        for element in reversed(self._open[-_DEEPEST:]):
            if element.tag in ended:
                self.handle_endtag(element.tag)
            if element.tag in ended or element.tag in limits or not element.is_seen:
                return


def parse(text: str) -> Document:
    document = Document()
    try:
        document.feed(text)
        document.close()
    except (AssertionError, ValueError):  # html.parser's answers to a bad `<![` and to a huge `&#`
        raise Skip("is HTML that cannot be parsed") from None
    return document


def _is_unseen(tag: str, attributes: dict[str, str]) -> bool:
    return (
        tag in _UNSEEN
        or tag in _FURNITURE
        or "hidden" in attributes
        or attributes.get("aria-hidden", "").lower() == "true"
        or attributes.get("role") in _ROLES
        or not _CLASSES.isdisjoint(attributes.get("class", "").split())
        or bool(_HIDING.search("".join(attributes.get("style", "").lower().split())))
    )
