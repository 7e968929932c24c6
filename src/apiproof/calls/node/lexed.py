"""The named exports that Node finds in CommonJS. It goes by a few patterns, whatever their scope, and runs nothing.

These patterns are a little wider than Node's, so a name that they do not find is surely not offered.
"""

from __future__ import annotations

import re

from apiproof.calls.node.script import NAME, QUOTED, REQUIRE_CALL, Script

_ASSIGNED = rf"exports\s*(?:\.\s*({NAME})|\[\s*{QUOTED}\s*\])\s*="
_DEFINED = rf"defineProperty\s*\(\s*(?:module\s*\.\s*)?exports\s*,\s*{QUOTED}"
_LITERAL = r"module\s*\.\s*exports\s*=\s*\{"
_SIMPLE_ENTRY = re.compile(rf"""\.\.\..*|(?:{NAME}|"[^"]*")(?:\s*:\s*{NAME})?""", re.DOTALL)
_REEXPORT = rf"(?:exports\s*=|\.\.\.|__export(?:Star)?\s*\()\s*{REQUIRE_CALL}"
_REQUIRED = rf"(?:var|let|const)\s+({NAME})\s*=\s*(?:{NAME}\s*\(\s*)?{REQUIRE_CALL}"
_LONGEST_KEY = 200


def names(script: Script) -> frozenset[str]:
    lexed = set(re.findall(_DEFINED, script.code))
    lexed.update(name or quoted for name, quoted in re.findall(_ASSIGNED, script.code))
    for literal in re.finditer(_LITERAL, script.code):
        for entry in script.entries(literal.end() - 1):
            text = script.text(entry[:_LONGEST_KEY])
            lexed.update(re.findall(NAME, text)[:1])
            if not _SIMPLE_ENTRY.fullmatch(text):  # Node gives up at the first value that is more than a name
                break
    return frozenset(lexed)


def stars(script: Script) -> tuple[str, ...]:
    specifiers = re.findall(_REEXPORT, script.code)
    if copied := set(re.findall(rf"Object\.keys\(({NAME})\)\.forEach", script.code)):
        specifiers += [specifier for name, specifier in re.findall(_REQUIRED, script.code) if name in copied]
    return tuple(dict.fromkeys(specifiers))
