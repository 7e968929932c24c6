"""Parses HTML into a tree of what a reader sees. Links come from the whole page, since menus hold most of them."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any

from bs4 import BeautifulSoup, MarkupResemblesLocatorWarning, ParserRejectedMarkup, Tag, XMLParsedAsHTMLWarning
from bs4.builder import HTMLParserTreeBuilder  # type: ignore[attr-defined]  # added to the module at run time

from apiproof.mirror.harvest import Skip

# These advise a programmer who passed the wrong thing, but a page may hold anything.
warnings.filterwarnings("ignore", category=MarkupResemblesLocatorWarning)
warnings.filterwarnings("ignore", category=XMLParsedAsHTMLWarning)

_MAX_DEPTH = 100
_VOID = {"area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}

_NOT_TEXT = {"script", "style", "template", "noscript", "title", "svg", "canvas", "iframe", "object", "dialog"}
_MENUS_AND_CONTROLS = {"nav", "footer", "button", "select", "textarea"}
_MENU_ROLES = {"navigation", "banner", "contentinfo", "search"}
_HIDING_CLASSES = {"hidden", "sr-only", "visually-hidden", "d-none", "headerlink", "linenos"}
_HIDING_STYLE = re.compile(
    r"display:none|visibility:(?:hidden|collapse)"
    r"|(?:^|;)(?:opacity|font-size):0(?:\.0+)?[a-z%]*(?:[;!]|$)"
    r"|(?:left|top|text-indent):-\d{4}"  # far off the screen
)


@dataclass(frozen=True)
class _ImpliedEnd:
    """HTML lets some end tags be left out, and html.parser does not supply them."""

    closes: set[str]
    stops_at: set[str]


_CELLS = {"td", "th"}
_ENDS_A_PARAGRAPH = ("p", "div", "pre", "ul", "ol", "table", "h1", "h2", "h3", "h4")
_IMPLIED_END_BY_START_TAG = {
    "a": _ImpliedEnd({"a"}, stops_at=_CELLS),
    "li": _ImpliedEnd({"li"}, stops_at={"ul", "ol"}),
    "tr": _ImpliedEnd({"tr"}, stops_at={"table"}),
    **dict.fromkeys(("dt", "dd"), _ImpliedEnd({"dt", "dd"}, stops_at={"dl"})),
    **dict.fromkeys(_CELLS, _ImpliedEnd(_CELLS, stops_at={"table"})),
    **dict.fromkeys(_ENDS_A_PARAGRAPH, _ImpliedEnd({"p"}, stops_at=_CELLS)),
}


@dataclass(frozen=True)
class _OpenElement:
    name: str
    is_visible: bool
    is_in_tree: bool


def parse(text: str) -> HtmlPage:
    try:
        return HtmlPage(text)
    except (ParserRejectedMarkup, ValueError):  # a bad `<![`, and a huge `&#`
        raise Skip("is HTML that cannot be parsed") from None


class HtmlPage(BeautifulSoup):
    """A soup without hidden elements. Below `_MAX_DEPTH`, text is kept and its markup is not.

    Both are done while parsing. Pruning afterwards takes quadratic time, as does building a very deep soup.
    """

    def __init__(self, text: str) -> None:
        self.links: list[str] = []
        self.base_href = ""
        self._open = [_OpenElement("", is_visible=True, is_in_tree=True)]
        self._open_counts: Counter[str] = Counter()
        super().__init__(text, builder=_tree_builder())

    def handle_starttag(
        self, name: str, namespace: str | None, nsprefix: str | None, attrs: Any, *args: Any, **kwargs: Any
    ) -> Tag | None:
        self._collect_link(name, attrs)
        self._close_implied(name)
        is_visible = self._open[-1].is_visible and not _is_hidden(name, attrs)
        is_in_tree = is_visible and len(self._open) <= _MAX_DEPTH
        self._open.append(_OpenElement(name, is_visible, is_in_tree))
        self._open_counts[name] += 1
        tag = None
        if is_in_tree:
            tag = super().handle_starttag(name, namespace, nsprefix, attrs, *args, **kwargs)
        elif is_visible:
            self.handle_data(" ")  # so that words do not run together where markup is dropped
        if name in _VOID:
            self.handle_endtag(name)
        return tag

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        while self._open_counts[name]:
            element = self._open.pop()
            self._open_counts[element.name] -= 1
            if element.is_in_tree:
                super().handle_endtag(element.name)
            if element.name == name:
                return

    def handle_data(self, data: str) -> None:
        if self._open[-1].is_visible:
            super().handle_data(data)

    def endData(self, containerClass: Any = None) -> None:
        """A class is given only for what is not text: comments, CDATA, declarations and processing instructions."""
        if containerClass is not None:
            self.current_data = []
        super().endData()

    def _collect_link(self, name: str, attributes: dict[str, str]) -> None:
        if name == "base" and not self.base_href:
            self.base_href = attributes.get("href", "")
        elif name in ("a", "frame") and (link := attributes.get("href") or attributes.get("src")):
            self.links.append(link)

    def _close_implied(self, start_tag: str) -> None:
        implied = _IMPLIED_END_BY_START_TAG.get(start_tag)
        if implied is None:
            return
        for element in reversed(self._open[-_MAX_DEPTH:]):
            if element.name in implied.closes:
                self.handle_endtag(element.name)
                return
            # Closing past a hidden element would bring the rest of its text into view.
            if element.name in implied.stops_at or not element.is_visible:
                return


def _tree_builder() -> HTMLParserTreeBuilder:
    builder = HTMLParserTreeBuilder(
        on_duplicate_attribute="ignore",  # the first one counts, as in a browser
        multi_valued_attributes=None,
        empty_element_tags=set(),  # HtmlPage closes them: Beautiful Soup's own way takes quadratic time
        store_line_numbers=False,
    )
    # Without this, html.parser gives up after a stray `&#`, and reports the rest of the markup as text.
    _, parser_options = builder.parser_args
    parser_options["convert_charrefs"] = True
    return builder


def _is_hidden(name: str, attributes: dict[str, str]) -> bool:
    if name in _NOT_TEXT or name in _MENUS_AND_CONTROLS or attributes.get("role") in _MENU_ROLES:
        return True
    if "hidden" in attributes or attributes.get("aria-hidden", "").lower() == "true":
        return True
    if not _HIDING_CLASSES.isdisjoint(attributes.get("class", "").split()):
        return True
    style = "".join(attributes.get("style", "").lower().split())
    return _HIDING_STYLE.search(style) is not None
