"""A parsed page as Markdown: markdownify, adjusted for documentation and for pages that cannot be trusted."""

from __future__ import annotations

import re
import textwrap
from collections import Counter

from bs4 import Tag
from bs4.element import PageElement
from markdownify import ATX, MarkdownConverter

# Any other tag keeps only its text. Unasked, markdownify would write a video's address, and crash on `<soup>`.
_CONVERTED = [
    *("h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "blockquote", "pre", "br", "hr"),
    *("a", "img", "b", "strong", "i", "em", "del", "s", "code", "kbd", "samp"),
    *("ul", "ol", "li", "table", "caption", "tr", "td", "th"),
]
_PLAIN_BLOCKS = ("section", "article", "main", "header", "aside", "figure", "details", "summary", "dl", "dt", "dd")
_TREATED_AS = {"tt": "code", **dict.fromkeys(_PLAIN_BLOCKS, "div")}
_TABLE_PARTS = {"table", "caption", "tr", "td", "th"}
_TOO_BIG_FOR_A_CELL = {"table", "pre", "h1", "h2", "h3"}
_PERMALINK_SIGNS = ("#", "¶", "§")
_LANGUAGE_CLASS = re.compile(r"(?:language|lang|highlight)-([\w+#-]+)")
_SHORTEST_FENCE = 3


def render(page: Tag, link_targets: dict[str, str]) -> str:
    """`link_targets` gives the address to show for each `href`. Any other link keeps only its words."""
    mains = [tag for tag in _tags_in(page) if tag.name == "main" or tag.get("role") == "main"]
    _rename_tags(page)
    if len(mains) == 1 and (markdown := _Converter(link_targets).convert_soup(mains[0]).strip()):
        return markdown
    return _Converter(link_targets).convert_soup(page).strip()


def fenced(code: str, language: str) -> str:
    """A code block whose fence is longer than any run of backticks in the code."""
    if not code.strip():
        return ""
    longest_run = max((len(run) for run in re.findall(r"`+", code)), default=0)
    fence = "`" * max(_SHORTEST_FENCE, longest_run + 1)
    return f"{fence}{language}\n{code}\n{fence}"


class _Converter(MarkdownConverter):
    """markdownify calls `convert_<tag>` with the element and the Markdown of its children.

    Its own list items and table rows take quadratic time, and its cells let `colspan` multiply a page's size.
    """

    def __init__(self, link_targets: dict[str, str]) -> None:
        # Wrapping at no width puts each paragraph on one line.
        super().__init__(convert=_CONVERTED, heading_style=ATX, wrap=True, wrap_width=None)
        self._link_targets = link_targets
        self._items_by_list: Counter[int] = Counter()  # by id, since hashing a tag renders it
        self._table_has_header = False

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Mirrors are searched, so `max_retries` gets no backslash, and a no-break space becomes a plain one."""
        return re.sub(r"\s+", " ", text)

    def convert_a(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags:  # markdownify's mark for the inside of code
            return text
        words = text.strip()
        if words in _PERMALINK_SIGNS:
            return ""
        target = self._link_targets.get(str(element.get("href", "")))
        holds_blocks = "\n\n" in text
        if not target or not words or holds_blocks:
            return text
        return text.replace(words, f"[{_one_line(words)}]({target})", 1)

    def convert_img(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _one_line(str(element.get("alt", "")))

    def convert_br(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n"

    def convert_pre(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return ""  # the outer one reads all that is in it
        return _block(fenced(_code_in(element), _language_of(element)))

    def convert_ul(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return _block(text)

    convert_ol = convert_ul

    def convert_li(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        if not text.strip():
            return ""
        marker = "- "
        if element.parent is not None and element.parent.name == "ol":
            self._items_by_list[id(element.parent)] += 1
            marker = f"{self._items_by_list[id(element.parent)]}. "
        indented = textwrap.indent(text.strip(), " " * len(marker))
        return f"{marker}{indented.lstrip()}\n"

    def convert_td(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        cell = _one_line(text).replace("|", "\\|")
        return f" {cell} |"

    convert_th = convert_td

    def convert_tr(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        """Markdown has no table without a header, so the first row is one."""
        if self._table_has_header:
            return f"|{text}\n"
        self._table_has_header = True
        table = element.find_parent("table") or element
        columns = max(_cell_count(tag) for tag in (element, *_tags_in(table)))
        padding = "  |" * (columns - _cell_count(element))
        return f"|{text}{padding}\n|{' --- |' * columns}\n"

    def convert_table(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        self._table_has_header = False
        is_empty = not text.strip("|- \n")
        return "" if is_empty else _block(text)


def _rename_tags(page: Tag) -> None:
    """Give tags the names under which markdownify does the right thing with them."""
    data_table_parts: set[int] = set()
    for tag in _tags_in(page):
        if tag.name == "table" and _is_data_table(tag):
            data_table_parts.update(id(part) for part in (tag, *_tags_in(tag)))
        if tag.name in _TABLE_PARTS and id(tag) not in data_table_parts:
            tag.name = "div"
        else:
            tag.name = _TREATED_AS.get(tag.name, tag.name)


def _is_data_table(table: Tag) -> bool:
    """A table that lays out a page holds things that a Markdown cell cannot."""
    has_row = False
    for tag in table.descendants:
        if _is_tag(tag, *_TOO_BIG_FOR_A_CELL):
            return False
        if _is_tag(tag, "tr"):
            has_row = True
    return has_row


def _cell_count(row: Tag) -> int:
    return len([child for child in row.children if _is_tag(child, "td", "th")])


def _language_of(pre: Tag) -> str:
    for tag in (pre, *_tags_in(pre)):
        if match := _LANGUAGE_CLASS.search(str(tag.get("class", ""))):
            return match[1]
    return ""


def _code_in(pre: Tag) -> str:
    """Some sites put a sample's variants side by side, each in its own `code`."""
    are_variants = all(_is_tag(child, "code") for child in pre.children)
    separator = "\n\n" if are_variants else ""
    return separator.join(_verbatim(child) for child in pre.children).strip("\n").rstrip()


def _verbatim(node: PageElement) -> str:
    """Highlighters often make each line a `div`, whose indentation markdownify would strip."""
    if not isinstance(node, Tag):
        return str(node)
    text = "".join(_verbatim(child) for child in node.children)
    if node.name in ("br", "div") and not text.endswith("\n"):
        return f"{text}\n"
    return text


def _tags_in(parent: Tag) -> list[Tag]:
    return [node for node in parent.descendants if isinstance(node, Tag)]


def _is_tag(node: PageElement, *names: str) -> bool:
    return isinstance(node, Tag) and node.name in names


def _block(text: str) -> str:
    if not text.strip():
        return ""
    return f"\n\n{text.strip()}\n\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())
