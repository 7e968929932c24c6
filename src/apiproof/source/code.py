"""Which language a file is in, and the imports in it."""

from __future__ import annotations

import os
import re
from functools import cached_property

from apiproof.source.imports import Import
from apiproof.source.reference import Reference
from apiproof.support import files
from apiproof.support.errors import NotOurs, Undecided
from apiproof.support.struct import Struct

PYPI, NPM = "pypi", "npm"
NOTEBOOK = "notebook"
FILE_LIMIT = 32 * files.MB  # a notebook is mostly outputs
_LANGUAGES = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), "python"),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx", ".tsx"), "jsx"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".vue": "vue",
    ".svelte": "svelte",
    ".astro": "astro",
    ".ipynb": NOTEBOOK,
}
_INTERPRETERS = (
    (r"\b(?:python|pypy)[\d.]*t?(?:\s|$)|\b(?:uv|pipx) run\b", "python"),
    (r"\b(?:tsx|ts-node|deno|bun)(?:\s|$)", "typescript"),
    (r"\b(?:node|nodejs|zx)(?:\s|$)", "jsx"),
)


class Code(Struct):
    """A file's code. A notebook has a part for each cell, and its lines are counted through them."""

    language: str
    parts: tuple[str, ...] = ()

    @property
    def ecosystem(self) -> str:
        return PYPI if self.language == "python" else NPM

    @property
    def text(self) -> str:
        return "\n".join(self.parts)

    def imports(self) -> list[Import]:
        return self._imports

    def references(self) -> list[Reference]:
        return self._references

    @cached_property
    def _references(self) -> list[Reference]:
        if self.language == "python":
            from apiproof.source.python import references as python_references

            return python_references.scan(self.text)
        from apiproof.source.javascript import references as javascript_references

        return javascript_references.scan(self.text, self._imports)

    @cached_property
    def _imports(self) -> list[Import]:
        found: list[Import] = []
        above = 0
        for part in self.parts:
            items = _scan(part, self.language)
            found += [item.replace(line=item.line + above) for item in items] if above else items
            above += part.count("\n") + 1
        return found


def only_declares_types(path: str) -> bool:
    return path.lower().endswith((".d.ts", ".d.mts", ".d.cts"))


def language_by_name(path: str) -> str | None:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower())


def may_be_code(path: str) -> bool:
    """A file with no extension may be a script; only its first line can tell."""
    return bool(language_by_name(path)) or not os.path.splitext(path)[1]


def language_of(path: str, text: str) -> str | None:
    if (language := language_by_name(path)) or not may_be_code(path) or not text.startswith("#!"):
        return language
    shebang = text[:200].partition("\n")[0]
    return next((language for pattern, language in _INTERPRETERS if re.search(pattern, shebang)), None)


def code_in(path: str, text: str, limit: int) -> Code | None:
    """None if the file is not code in a language that we read. `limit` is in characters of code."""
    language = language_of(path, text)
    if language == NOTEBOOK:
        from apiproof.source import notebook

        cells = notebook.parse(text)
        language, parts = notebook.language_of(cells), notebook.code_cells(cells)
    else:
        parts = (text,)
    if language is None:
        return None
    if sum(map(len, parts)) > limit:
        raise too_long(limit)
    if _is_binary(text):
        raise NotOurs("is binary")
    return Code(language, parts)


def read_code(path: str, limit: int = FILE_LIMIT) -> Code | None:
    is_code = language_by_name(path) or language_of(path, files.head(path))
    return code_in(path, files.read_text(path, FILE_LIMIT) or "", limit) if is_code else None


def too_long(limit: int) -> Undecided:
    return Undecided(f"is over the limit of {limit:,} characters")


def _is_binary(text: str) -> bool:
    """Real JavaScript has the odd NUL in a string."""
    return text.count("\0") * 1000 > len(text)


def _scan(text: str, language: str) -> list[Import]:
    if language == "python":
        from apiproof.source.python import imports as python

        return python.scan(text)
    if language in ("jsx", "typescript"):
        from apiproof.source.javascript import imports as javascript

        return javascript.scan(text, jsx=language == "jsx")
    from apiproof.source.javascript import components

    return components.scan(text, language)
