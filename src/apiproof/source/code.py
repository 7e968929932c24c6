"""Which language a file is in, and the imports and references in it.

Each scanner is imported on first need: a write is in one language, and a hook pays for each module that it loads.
"""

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
PYTHON, NOTEBOOK = "python", "notebook"
JSX, TYPESCRIPT = "jsx", "typescript"  # with and without JSX; in a .ts file, `<T>x` is a cast
FILE_LIMIT = 32 * files.MB  # a notebook is mostly outputs
LONGEST_SHEBANG = 200
SCRIPT_MARK = "# /// script"  # opens the header in which a Python script lists its own dependencies

_LANGUAGE_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), PYTHON),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx", ".tsx"), JSX),
    **dict.fromkeys((".ts", ".mts", ".cts"), TYPESCRIPT),
    ".vue": "vue",
    ".svelte": "svelte",
    ".astro": "astro",
    ".ipynb": NOTEBOOK,
}
_SHEBANG_BY_LANGUAGE = {
    PYTHON: r"\b(?:python|pypy)[\d.]*t?(?:\s|$)|\b(?:uv|pipx) run\b",
    TYPESCRIPT: r"\b(?:tsx|ts-node|deno|bun)(?:\s|$)",
    JSX: r"\b(?:node|nodejs|zx)(?:\s|$)",
}
_CHARACTERS_PER_NUL = 1000  # real JavaScript has the odd NUL in a string


class Code(Struct):
    """A file's code. A notebook has a part for each cell, and its lines are counted through them."""

    language: str
    parts: tuple[str, ...] = ()

    @property
    def ecosystem(self) -> str:
        return PYPI if self.language == PYTHON else NPM

    @property
    def text(self) -> str:
        return "\n".join(self.parts)

    def imports(self) -> list[Import]:
        return self._imports

    def references(self) -> list[Reference]:
        return self._references

    @cached_property
    def _imports(self) -> list[Import]:
        """Each part is scanned alone, so that one broken cell does not hide the imports of the others."""
        imports: list[Import] = []
        lines_above = 0
        for part in self.parts:
            statements = _scan_imports(part, self.language)
            if lines_above:
                statements = [statement.replace(line=statement.line + lines_above) for statement in statements]
            imports += statements
            lines_above += part.count("\n") + 1
        return imports

    @cached_property
    def _references(self) -> list[Reference]:
        if self.language == PYTHON:
            from apiproof.source.python import references as python_references

            return python_references.scan(self.text)
        from apiproof.source.javascript import references as javascript_references

        return javascript_references.scan(self.text, self.language, self._imports)


def only_declares_types(path: str) -> bool:
    return path.lower().endswith((".d.ts", ".d.mts", ".d.cts"))


def language_by_name(path: str) -> str | None:
    return _LANGUAGE_BY_SUFFIX.get(_suffix(path).lower())


def may_be_code(path: str) -> bool:
    """A file with no extension may be a script; only its first line can tell."""
    suffix = _suffix(path)
    return not suffix or suffix.lower() in _LANGUAGE_BY_SUFFIX


def language_of(path: str, text: str) -> str | None:
    """By the file's extension, or by its shebang if it has no extension."""
    if _suffix(path):
        return language_by_name(path)
    if not text.startswith("#!"):
        return None
    shebang = text[:LONGEST_SHEBANG].partition("\n")[0]
    for language, pattern in _SHEBANG_BY_LANGUAGE.items():
        if re.search(pattern, shebang):
            return language
    return None


def code_in(path: str, text: str, limit: int) -> Code | None:
    """None if the file is not code in a language that we read. `limit` is in characters of code."""
    language = language_of(path, text)
    parts: tuple[str, ...] = (text,)
    if language == NOTEBOOK:
        from apiproof.source import notebook

        document = notebook.parse(text)
        language, parts = notebook.language_of(document), notebook.code_cells(document)
    if language is None:
        return None
    if sum(map(len, parts)) > limit:
        raise too_long(limit)
    if _is_binary(text):
        raise NotOurs("is binary")
    return Code(language, parts)


def read_code(path: str, limit: int = FILE_LIMIT) -> Code | None:
    if not language_by_name(path) and not language_of(path, files.head(path)):
        return None
    return code_in(path, files.read_text(path, FILE_LIMIT) or "", limit)


def too_long(limit: int) -> Undecided:
    return Undecided(f"is over the limit of {limit:,} characters")


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1]


def _is_binary(text: str) -> bool:
    return text.count("\0") * _CHARACTERS_PER_NUL > len(text)


def _scan_imports(text: str, language: str) -> list[Import]:
    if language == PYTHON:
        from apiproof.source.python import imports as python_imports

        return python_imports.scan(text)
    if language in (JSX, TYPESCRIPT):
        from apiproof.source.javascript import imports as javascript_imports

        return javascript_imports.scan(text, jsx=language == JSX)
    from apiproof.source.javascript import components

    return components.scan(text, language)
