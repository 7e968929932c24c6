"""Python files that the project only imports behind a guard, such as the `_pydantic1.py` of one that supports both."""

from __future__ import annotations

import os
import re

from apiproof.impact.sources import SourceFile
from apiproof.packages.package import FIRST_PARTY
from apiproof.source.code import PYTHON, Code
from apiproof.support import files

_RELATIVE = re.compile(r"\bfrom \.+(?=(\w)?)")


def is_optional(source: SourceFile, sources: list[SourceFile]) -> bool:
    """The file is, or a package that it lies in."""
    if source.code.language != PYTHON:
        return False
    modules = [source.path]
    for folder in files.upward(source.folder):
        if not os.path.isfile(f"{folder}/__init__.py"):
            break
        modules.append(folder)
    return any(_is_only_imported_with_guard(module, sources) for module in modules)


def _is_only_imported_with_guard(module: str, sources: list[SourceFile]) -> bool:
    name = os.path.basename(module).removesuffix(".py")
    has_guarded_import = False
    for importer in sources:
        if files.is_within(importer.path, module):
            continue
        lines = _lines_importing(name, importer)
        if lines and not lines <= _guarded_lines(importer.code):
            return False
        has_guarded_import |= bool(lines)
    return has_guarded_import


def _lines_importing(name: str, importer: SourceFile) -> set[int]:
    lines = set()
    for statement in importer.code.imports():
        if name in (*statement.module.split("."), *statement.members) and not statement.type_only:
            origin = importer.installed.origins(statement, importer.path)[0]
            if origin.kind == FIRST_PARTY:
                lines.add(statement.line)
    return lines


def _guarded_lines(code: Code) -> set[int]:
    """References leave out relative imports, so those are given a package's name."""
    text = _RELATIVE.sub(lambda match: "from own." if match[1] else "from own", code.text)
    lines = {reference.line for reference in Code(PYTHON, (text,)).references() if reference.is_guarded}
    return lines | {line - 1 for line in lines if text.split("\n")[line - 2].endswith("import (")}
