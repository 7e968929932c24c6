"""The imports in Vue, Svelte and Astro files: those of their scripts, and none from their markup."""

from __future__ import annotations

from apiproof.source.javascript import imports as javascript
from apiproof.source.javascript.lexer import STRING, keywords, lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.source.imports import Import

_QUOTED = r"""=\s*(?:"[^"]*"|'[^']*')"""
_VUE_MARKUP = lazy(rf"<!--(?s:.*?(?:-->|\Z))|\{{\{{(?s:[^{{]*?\}}\}})|<(/?[a-zA-Z][^\s/<>]*)(?:[^<>=]+|{_QUOTED}|=)*>?")
_TAG_REST = rf"(?:[^<>={{]+|{_QUOTED}|=|\{{[\w\s.]*\}})*[>{{]?"
_MARKUP = lazy(rf"<!--(?s:.*?(?:-->|\Z))|\{{(?![\w\s.]*\}})|<([a-zA-Z][^\s/<>{{]*){_TAG_REST}")
_REST_OF_TAG = lazy(_TAG_REST)
_EXPRESSION = lazy(
    rf"""(?x)(?: [^{{}}<'"`/]+ | (?<![\w>])(?:{STRING}) | `(?:[^`\\]+|\\(?s:.))*`? | (?<!:)//.* | /\*(?s:.*?(?:\*/|\Z))
    | ['"/] | <(?!!--|(?i:script)\b) | \{{\}} )* (\{{+|\}})?"""
)
_ATTRIBUTE = lazy(r"""([^\s=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_CLOSING_TAG = lazy(r"</([^\s/<>]+)")
_OPENING_FENCE = lazy(r"\s*(?:<!--(?:[^-]|-(?!->))*-->\s*)*---")
_CLOSING_FENCE = lazy(r"\n[ \t]*---")

_TEXT_ELEMENTS = ("script", "style", "textarea")
_CODE_TYPES = ("", "module", "javascript", "ecmascript", "typescript", "ts", "tsx", "jsx", "babel", "partytown")


def scan(text: str, kind: str) -> list[Import]:
    """The imports of a "vue", "svelte" or "astro" file, with the line numbers of the whole file."""
    imports = []
    line, counted = 1, 0
    for start, end, jsx in _scripts(text, kind):
        line += text.count("\n", counted, start)
        counted = start
        imports += javascript.scan(text[start:end], jsx=jsx, first_line=line)
    return imports


def _scripts(text: str, kind: str) -> Iterator[tuple[int, int, bool]]:
    """Where each script starts and ends, and whether it may hold JSX."""
    markup = 0
    if kind == "astro" and (fence := _OPENING_FENCE.match(text)):
        markup = fence.end() + _frontmatter_length(text[fence.end() :])
        yield fence.end(), markup, False
    for name, tag, start, end in _vue_blocks(text) if kind == "vue" else _text_elements(text, markup):
        if name == "script" and start < end:
            attributes = {key.lower(): value.strip("'\" ").lower() for key, value in _ATTRIBUTE.findall(tag)}
            language = attributes.get("type", "").partition(";")[0].rpartition("/")[2].removeprefix("x-")
            if language in _CODE_TYPES:
                typescript = kind == "astro" or attributes.get("lang", language) in ("ts", "typescript")
                yield start, end, not typescript


def _frontmatter_length(text: str) -> int:
    """The offset of the closing fence, which is the first that is not inside a template literal or a comment."""
    first, *rest = _CLOSING_FENCE.split(text)
    if len(rest) > 1 and ("`" in first or "/*" in first):
        # The lexer reports only keywords, so one stands in for each fence.
        probe = "\nimport "
        in_code = set(keywords(probe.join([first, *rest]), jsx=False))
        offset = len(first) + 1
        for fence, part in zip(_CLOSING_FENCE.finditer(text), rest, strict=True):
            if offset in in_code:
                return fence.start()
            offset += len(probe) + len(part)
    return len(first)


def _vue_blocks(text: str) -> Iterator[tuple[str, str, int, int]]:
    """The name, opening tag and span of each element that holds text. Outside <template>, all of them do."""
    pos = templates = 0
    while match := _VUE_MARKUP.search(text, pos):
        pos = match.end()
        name, tag = (match[1] or "").lower(), match[0]
        if not name or tag[-1] != ">" or tag[-2] == "/":
            continue
        if name == "template":
            templates += 1
        elif name == "/template":
            templates = max(templates - 1, 0)
        elif name in _TEXT_ELEMENTS or not (templates or name[0] == "/"):
            start, pos = pos, _end_of_element(text, name, pos)
            yield name, tag, start, pos


def _text_elements(text: str, pos: int) -> Iterator[tuple[str, str, int, int]]:
    """The same for Svelte and Astro, whose markup has expressions between single braces."""
    while match := _MARKUP.search(text, pos):
        pos = match.end()
        if not match[1]:
            pos = _end_of_expression(text, pos) if match[0] == "{" else pos
            continue
        while text[pos - 1] == "{" and (rest := _REST_OF_TAG.match(text, _end_of_expression(text, pos))):
            pos = rest.end()
            if not rest[0]:
                break
        name = match[1].lower()
        if name in _TEXT_ELEMENTS and text[pos - 1] == ">" and text[pos - 2] != "/":
            start, pos = pos, _end_of_element(text, name, pos)
            yield name, text[match.start() : start], start, pos


def _end_of_expression(text: str, pos: int) -> int:
    """Stops early at a script or an HTML comment: Astro allows them here, and a miscount must not hide one."""
    depth = 1
    while depth and (match := _EXPRESSION.match(text, pos)):
        pos = match.end()
        if not match[1]:
            break
        depth += -1 if match[1] == "}" else len(match[1])
    return pos


def _end_of_element(text: str, name: str, pos: int) -> int:
    for match in _CLOSING_TAG.finditer(text, pos):
        if match[1].lower() == name:
            return match.start()
    return len(text)
