"""The imports in Vue, Svelte and Astro files: those of their scripts, and none from their markup."""

from __future__ import annotations

from apiproof.source.javascript import imports
from apiproof.source.javascript.lexer import STRING, keywords, lazy_pattern
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.source.imports import Import

VUE, SVELTE, ASTRO = "vue", "svelte", "astro"
HTML_COMMENT = r"<!--(?s:.*?(?:-->|\Z))"

_QUOTED_VALUE = r"""=\s*(?:"[^"]*"|'[^']*')"""
# A comment, an interpolation or a tag.
_VUE_MARKUP = lazy_pattern(
    rf"{HTML_COMMENT}|\{{\{{(?s:[^{{]*?\}}\}})|<(?P<name>/?[a-zA-Z][^\s/<>]*)(?:[^<>=]+|{_QUOTED_VALUE}|=)*>?"
)
# A comment, the start of an expression, or a tag up to its end or to an expression in it. `{a.b}` is passed over.
_ATTRIBUTES = rf"(?:[^<>={{]+|{_QUOTED_VALUE}|=|\{{[\w\s.]*\}})*[>{{]?"
_BRACED_MARKUP = lazy_pattern(rf"{HTML_COMMENT}|\{{(?![\w\s.]*\}})|<(?P<name>[a-zA-Z][^\s/<>{{]*){_ATTRIBUTES}")
_REST_OF_TAG = lazy_pattern(_ATTRIBUTES)
_UP_TO_BRACES = lazy_pattern(
    rf"""(?x)(?: [^{{}}<'"`/]+ | (?<![\w>])(?:{STRING}) | `(?:[^`\\]+|\\(?s:.))*`? | (?<!:)//.* | /\*(?s:.*?(?:\*/|\Z))
    | ['"/] | <(?!!--|(?i:script)\b) | \{{\}} )* (?P<braces>\{{+|\}})?"""
)
_ATTRIBUTE = lazy_pattern(r"""([^\s=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_CLOSING_TAG = lazy_pattern(r"</(?P<name>[^\s/<>]+)")
_OPENING_FENCE = lazy_pattern(r"\s*(?:<!--(?:[^-]|-(?!->))*-->\s*)*---")
_CLOSING_FENCE = lazy_pattern(r"\n[ \t]*---")

_RAW_TEXT_ELEMENTS = ("script", "style", "textarea")
_SCRIPT_TYPES = ("", "module", "javascript", "ecmascript", "typescript", "ts", "tsx", "jsx", "babel", "partytown")


class Block(Struct):
    """A part of the file that is not markup: the frontmatter, or the content of an element such as <style>."""

    start: int
    end: int
    is_script: bool = False
    allows_jsx: bool = False


def scan(text: str, kind: str) -> list[Import]:
    """The imports of a "vue", "svelte" or "astro" file, with the line numbers of the whole file."""
    statements = []
    line, counted_to = 1, 0
    for block in blocks(text, kind):
        if block.is_script:
            line += text.count("\n", counted_to, block.start)
            counted_to = block.start
            statements += imports.scan(text[block.start : block.end], jsx=block.allows_jsx, first_line=line)
    return statements


def blocks(text: str, kind: str) -> Iterator[Block]:
    if kind == VUE:
        yield from _vue_blocks(text)
        return
    markup_start = 0
    if kind == ASTRO and (fence := _OPENING_FENCE.match(text)):
        markup_start = fence.end() + _frontmatter_length(text[fence.end() :])
        yield Block(fence.end(), markup_start, is_script=True)
    yield from _braced_markup_blocks(text, markup_start, kind)


def end_of_expression(text: str, pos: int) -> int:
    """The offset after the brace that closes an expression in Svelte's or Astro's markup.

    It stops early at a script or an HTML comment: Astro allows them here, and a miscount must not hide one.
    """
    depth = 1
    while depth and (match := _UP_TO_BRACES.match(text, pos)):
        pos = match.end()
        braces = match["braces"]
        if not braces:
            break
        if braces == "}":
            depth -= 1
        else:
            depth += len(braces)
    return pos


def _frontmatter_length(text: str) -> int:
    """The offset of the closing fence, which is the first that is not inside a template literal or a comment."""
    parts = _CLOSING_FENCE.split(text)
    has_several_fences = len(parts) > 2
    if has_several_fences and ("`" in parts[0] or "/*" in parts[0]):
        # A keyword stands in for each fence, since the lexer tells which keywords are code.
        stand_in = "\nimport "
        in_code = set(keywords(stand_in.join(parts), jsx=False))
        offset = len(parts[0]) + len("\n")
        for fence, part in zip(_CLOSING_FENCE.finditer(text), parts[1:], strict=True):
            if offset in in_code:
                return fence.start()
            offset += len(stand_in) + len(part)
    return len(parts[0])


def _vue_blocks(text: str) -> Iterator[Block]:
    """Outside <template>, every element is a block."""
    pos = open_templates = 0
    while match := _VUE_MARKUP.search(text, pos):
        pos = match.end()
        tag = match[0]
        if not match["name"] or not tag.endswith(">") or tag.endswith("/>"):
            continue
        name = match["name"].lower()
        if name == "template":
            open_templates += 1
        elif name == "/template":
            open_templates = max(open_templates - 1, 0)
        elif name in _RAW_TEXT_ELEMENTS or (not open_templates and not name.startswith("/")):
            block = _element_block(text, name, tag, pos, VUE)
            pos = block.end
            yield block


def _braced_markup_blocks(text: str, pos: int, kind: str) -> Iterator[Block]:
    """For Svelte and Astro, whose markup has expressions between single braces."""
    while match := _BRACED_MARKUP.search(text, pos):
        pos = match.end()
        if match[0] == "{":
            pos = end_of_expression(text, pos)
        elif match["name"]:
            pos = _end_of_tag(text, pos)
            name = match["name"].lower()
            if name in _RAW_TEXT_ELEMENTS and text.endswith(">", 0, pos) and not text.endswith("/>", 0, pos):
                block = _element_block(text, name, text[match.start() : pos], pos, kind)
                pos = block.end
                yield block


def _end_of_tag(text: str, pos: int) -> int:
    """Reads on through each expression that a tag's attributes have stopped at."""
    while text[pos - 1] == "{" and (rest := _REST_OF_TAG.match(text, end_of_expression(text, pos))):
        pos = rest.end()
        if not rest[0]:
            break
    return pos


def _element_block(text: str, name: str, opening_tag: str, start: int, kind: str) -> Block:
    end = _end_of_element(text, name, start)
    if name != "script" or start == end:
        return Block(start, end)
    attributes = {key.lower(): value.strip("'\" ").lower() for key, value in _ATTRIBUTE.findall(opening_tag)}
    media_type = attributes.get("type", "").partition(";")[0]
    script_type = media_type.rpartition("/")[2].removeprefix("x-")
    is_typescript = kind == ASTRO or attributes.get("lang", script_type) in ("ts", "typescript")
    return Block(start, end, is_script=script_type in _SCRIPT_TYPES, allows_jsx=not is_typescript)


def _end_of_element(text: str, name: str, pos: int) -> int:
    for match in _CLOSING_TAG.finditer(text, pos):
        if match["name"].lower() == name:
            return match.start()
    return len(text)
