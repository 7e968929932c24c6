"""What JavaScript uses of a package: its subpaths, and the members of what its imports bind."""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.reference import Reference, is_ignored

_GUARD = r"(?i)\b(?:try|catch|if|else|switch)\b|version|throws|rejects|\?"
_NEAR = 40
_NOT_CODE = r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?|`[^`$]*`"""
_LONGEST_CALL = 4000
_LONGEST_LINE = 2000


def scan(text: str, imports: list[Import]) -> list[Reference]:
    deep = [item for item in imports if item.module.count("/") > item.module.startswith("@") and not item.type_only]
    lines = text.split("\n") if deep else []
    return [Reference(item.line, item.module, is_guarded=_is_guarded(item, lines)) for item in deep]


def uses(name: str, keyword: str, text: str, imports: list[Import]) -> list[Reference]:
    """`name` is a module, `js-yaml.safeLoad`, or empty for any use. `keyword` is a key in the call's options."""
    code = re.sub(_NOT_CODE, lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    lines, found = text.split("\n"), []
    for item in (item for item in imports if not name or f"{name}.".startswith(f"{item.module}.")):
        if name == item.module and not keyword:
            found.append(Reference(item.line, name))
            continue
        member = name[len(item.module) + 1 :]
        statement = "\n".join(lines[item.line - 1 : item.line + _NEAR]).partition(item.module)
        if member and not keyword and re.match(rf"""['"]\)+\.{re.escape(member)}\b""", statement[2]):
            found.append(Reference(item.line, name))
        forms = "|".join(map(re.escape, _forms(member, item, statement[0])))
        line, place = 1, 0
        for match in re.finditer(rf"(?<![\w$.])(?:{forms})(?![\w$])", code) if forms else ():
            line, place = line + code.count("\n", place, match.start()), match.start()
            options = _arguments(code[match.end() : match.end() + _LONGEST_CALL]) if keyword else ""
            if not keyword or re.search(rf"[{{,]\s*{re.escape(keyword)}\s*[:,}}]", options):
                found.append(Reference(line, name, keyword=keyword))
    return found


def _forms(member: str, item: Import, clause: str) -> list[str]:
    """How the file would write the member: on a default or namespace import, or by its own name for a named one."""
    braces = clause.partition("{")[2].partition("}")[0]
    named = {local or own: own for own, local in re.findall(r"([\w$]+)(?:\s*(?:as\s|:)\s*([\w$]+))?", braces)}
    first, dot, rest = member.partition(".")
    whole = [f"{name}.{member}".rstrip(".") for name in item.bound if named.get(name, "default") == "default"]
    return whole + [local + dot + rest for local, own in named.items() if own == first or not member]


def _arguments(text: str) -> str:
    depth = 0
    for place, mark in enumerate(text if re.match(r"[\w$.]*\(", text) else ""):
        depth += (mark == "(") - (mark == ")")
        if mark == ")" and not depth:
            return text[:place]
    return ""


def _is_guarded(item: Import, lines: list[str]) -> bool:
    """A `require` or `import()` is guarded by its own line or by those that it is indented under."""
    below = lines[item.line - 1 : item.line + _NEAR]
    if below and len(below[0]) > _LONGEST_LINE:
        return True  # minified, so its layout tells nothing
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
    return any(re.search(_GUARD, line[:_LONGEST_LINE].replace(item.module, "")) for line in around)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
