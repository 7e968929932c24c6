"""The strings and lists of strings in a TOML file, for Python 3.10 before tomli is installed."""

from __future__ import annotations

import re
from typing import Any

_STRING = r"""(?:"([^"\n]*)"|'([^'\n]*)')"""
_ENTRY = rf"""(?m)^[ \t]*(?:\[+([^\]\n]+)\]|([\w."'-]+)[ \t]*=[ \t]*({_STRING}|\[(?:{_STRING}|\#.*\n|[^\]"'#=])*\]))"""


def outline(text: str) -> dict[str, Any]:
    """Inline tables, numbers and arrays of tables are left out."""
    document: dict[str, Any] = {}
    heading = ""
    for match in re.finditer(_ENTRY, text):
        if match[1]:
            heading = match[1]
            continue
        *parents, key = (word.strip(" \"'") for word in f"{heading}.{match[2]}".lstrip(".").split("."))
        section = document
        for parent in parents:
            section[parent] = section[parent] if isinstance(section.get(parent), dict) else {}
            section = section[parent]
        found = [each[1] or each[2] or "" for each in re.finditer(rf"{_STRING}|#.*", match[3]) if each[0][0] != "#"]
        section[key] = found if match[3].startswith("[") else found[0]
    return document
