"""The subpaths of packages that JavaScript imports."""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.reference import Reference, is_ignored

_GUARD = r"(?i)\b(?:try|catch|if|else|switch)\b|version|throws|rejects|\?"
_NEAR = 40


def scan(text: str, imports: list[Import]) -> list[Reference]:
    deep = [item for item in imports if item.module.count("/") > item.module.startswith("@") and not item.type_only]
    lines = text.split("\n") if deep else []
    return [Reference(item.line, item.module, is_guarded=_is_guarded(item, lines)) for item in deep]


def _is_guarded(item: Import, lines: list[str]) -> bool:
    """A `require` or `import()` is guarded by its own line or by those that it is indented under."""
    below = lines[item.line - 1 : item.line + _NEAR]
    own = below[: 1 + next((n for n, line in enumerate(below) if item.module in line), 0)]
    if any(map(is_ignored, own)):
        return True
    if not re.search(r"\b(?:require|import)\s*\(", "\n".join(own)):
        return False
    depth = _depth(own[0])
    around = [*own, *(line for line in below[len(own) :][:2] if ".catch(" in line)]
    for line in reversed(lines[max(item.line - 1 - 10 * _NEAR, 0) : item.line - 1]):
        if line.strip() and _depth(line) < depth:
            around.append(line)
            depth = _depth(line)
    return any(re.search(_GUARD, line.replace(item.module, "")[:2000]) for line in around)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
