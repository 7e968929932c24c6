"""A tree of HTML to Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apiproof.mirror.html_tree import Element

_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~"}
_BLOCKS = {"p", "div", "section", "article", "main", "header", "aside", "figure", "details", "summary", "caption"}
_BLOCKS |= {"dl", "dt", "dd", "li", "tr", "td", "th", "hr"}
_LANGUAGE = re.compile(r"(?:language|lang|highlight)-([\w+#-]+)")


def render(root: Element, links: dict[str, str]) -> str:
    """`links` gives the address to show for each `href`. Any other link keeps only its words."""
    mains = [it for it in _within(root) if it.tag == "main" or it.attributes.get("role") == "main"]
    return _inside(mains[0] if len(mains) == 1 else root, links).strip() or _inside(root, links).strip()


def fenced(code: str, language: str) -> str:
    fence = "`" * max(3, _most_backticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}" if code.strip() else ""


def _markdown(node: Element | str, links: dict[str, str]) -> str:
    if isinstance(node, str):
        return re.sub(r"\s+", " ", node)
    if node.tag == "pre":
        language = _LANGUAGE.search(" ".join(it.attributes.get("class", "") for it in (node, *_within(node))))
        return _block(fenced(_listing(node), language[1] if language else ""))
    if node.tag in ("code", "tt", "kbd", "samp"):
        code = _verbatim(node)
        ticks = "`" * (_most_backticks(code) + 1)
        return _wrapped(code, f"{ticks} ", f" {ticks}") if "`" in code else _wrapped(code, ticks, ticks)
    if node.tag in ("ul", "ol"):
        return _block(_list(node, links))
    if node.tag == "table" and _is_data(node):
        return _block(_table(node, links))
    if node.tag == "br":
        return "\n"
    if node.tag == "img":
        return _flat(node.attributes.get("alt", ""))
    return _marked(node, _inside(node, links), links)


def _marked(node: Element, text: str, links: dict[str, str]) -> str:
    if node.tag in _HEADINGS:
        return _block(_wrapped(text.strip(), f"{_HEADINGS[node.tag]} ", ""))
    if node.tag == "blockquote":
        return _block("\n".join(f"> {line}".rstrip() for line in text.strip().splitlines()))
    if node.tag == "a" and text.strip() in ("#", "¶", "§"):
        return ""
    if node.tag in _BLOCKS or "\n\n" in text:
        return _block(text)
    if node.tag == "a" and (url := links.get(node.attributes.get("href", ""))):
        return _wrapped(text, "[", f"]({url})")
    return _wrapped(text, _EMPHASIS[node.tag], _EMPHASIS[node.tag]) if node.tag in _EMPHASIS else text


def _inside(node: Element, links: dict[str, str]) -> str:
    parts: list[str] = []
    for child in node.children:
        part = _markdown(child, links)
        if parts and part.startswith("\n\n"):
            parts[-1] = parts[-1].rstrip()
        elif parts and parts[-1].endswith((" ", "\n")):
            part = part.lstrip(" ")
        if part:
            parts.append(part)
    return "".join(parts)


def _list(node: Element, links: dict[str, str]) -> str:
    items = filter(None, (_markdown(child, links).strip() for child in node.children))
    lines = []
    for number, item in enumerate(items, 1):
        marker = f"{number}. " if node.tag == "ol" else "- "
        lines.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), item))
    return "\n".join(lines)


def _is_data(table: Element) -> bool:
    """A table that lays out a page holds things that a Markdown cell cannot."""
    tags = {it.tag for it in _within(table)}
    return "tr" in tags and tags.isdisjoint({"table", "pre", "h1", "h2", "h3"})


def _table(node: Element, links: dict[str, str]) -> str:
    rows = [
        [_flat(_inside(cell, links)).replace("|", "\\|") for cell in row.children if isinstance(cell, Element)]
        for row in _within(node)
        if row.tag == "tr"
    ]
    if not any(map(any, rows)):
        return ""
    width = max(map(len, rows))
    lines = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width, *rows[1:]]
    caption = "".join(_markdown(it, links) for it in _within(node) if it.tag == "caption")
    return caption + "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _within(node: Element) -> Iterator[Element]:
    for child in node.children:
        if isinstance(child, Element):
            yield child
            yield from _within(child)


def _listing(pre: Element) -> str:
    """Some sites put a sample's variants side by side, each in its own `code`."""
    are_variants = all(isinstance(it, Element) and it.tag == "code" for it in pre.children)
    return ("\n\n" if are_variants else "").join(map(_verbatim, pre.children)).strip("\n").rstrip()


def _verbatim(node: Element | str) -> str:
    if isinstance(node, str):
        return node
    text = "".join(map(_verbatim, node.children))
    return f"{text}\n" if node.tag in ("br", "div") and not text.endswith("\n") else text


def _wrapped(text: str, before: str, after: str) -> str:
    if not text.strip():
        return " " if text else ""
    return f"{' ' * text[0].isspace()}{before}{_flat(text)}{after}{' ' * text[-1].isspace()}"


def _block(text: str) -> str:
    return f"\n\n{text.strip()}\n\n" if text.strip() else ""


def _flat(text: str) -> str:
    return " ".join(text.split())


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall(r"`+", text)), default=0)
