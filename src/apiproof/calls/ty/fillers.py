"""Functions that set attributes by computed names on what they are given, and classes that hand themselves to one.

Flask-SQLAlchemy 2 gets `db.Column` this way: its constructor passes `self` to a function that copies names onto it.
"""

from __future__ import annotations

import re

SIGNS = ("setattr", "__dict__", "vars(")
# What follows the comma in `setattr(target, `, unless it is one whole string, or makes a private name.
COMPUTED_NAME = r"""\s*(?!\s|['"](?:_|\w+['"]\s*,))"""
# Each has the variable that is filled as its group.
_FILLINGS = (
    rf"setattr(?:__)?\(\s*(\w+),{COMPUTED_NAME}",
    r"""vars\((\w+)\)(?:\.update|\.setdefault|\[[^'"\]][^\]]*\]\s*=(?!=))""",
    r"""\b(\w+)\.__dict__(?:\.update|\.setdefault|\[[^'"\]][^\]]*\]\s*=(?!=))""",
)
_FUNCTION = re.compile(r"def (\w+)\((.*?)\)\s*(?:->|:)", re.DOTALL)
_ITSELF = r"(?:self|cls|type\(self\)|self\.__class__)"
_OTHER_ARGUMENTS = r"(?:[^()]|\([^()]*\))*?"


def fillers_in(text: str) -> set[str]:
    """The names of the functions that fill one of their parameters."""
    names = set()
    for pattern in _FILLINGS:
        for filling in re.finditer(pattern, text):
            if filling[1] in ("self", "cls"):
                continue
            function = _FUNCTION.match(text, max(text.rfind("def ", 0, filling.start()), 0))
            if function and re.search(rf"\b{filling[1]}\b", function[2]):
                names.add(function[1])
    return names


def hands_itself_to(function: str, class_text: str) -> bool:
    if f"{function}(" not in class_text:
        return False
    call = rf"(?<!def )\b{function}\({_OTHER_ARGUMENTS}(?<![\w.]){_ITSELF}\s*[,)]"
    return bool(re.search(call, class_text))
