"""`${context.x}` and `${captured.x.output}`. A value is always data: it never becomes shell, or a prompt's command."""

from __future__ import annotations

import json
import os
import re

from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A shell's own ${HOME} has no dot. `?` allows an absent value, and little-loops' `:shell` always holds.
PLACEHOLDER = r"\$(\$?)\{([a-z]+\.[^{}\n]*?)(\??)(?::shell)?\}"


def references(template: str) -> list[tuple[list[str], bool]]:
    """Each placeholder's words, and whether it may be absent."""
    return [(it[2].split("."), bool(it[3])) for it in re.finditer(PLACEHOLDER, template) if not it[1]]


def fill(template: str, scope: dict[str, Any], show: Callable[[str, int], str] = lambda text, _: text) -> str:
    """`show` gets each value and its place in the template."""

    def one(match: re.Match[str]) -> str:
        if match[1]:
            return match[0][1:]
        value: Any = scope
        for word in match[2].split("."):
            value = value.get(word) if isinstance(value, dict) else None
        if value is None and not match[3]:
            raise Undecided(f"${{{match[2]}}} has no value here")
        text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return show(text.replace("\0", ""), match.start())

    return re.sub(PLACEHOLDER, one, template) if "${" in template else template


def for_prompt(template: str, scope: dict[str, Any]) -> str:
    """The client runs a leading /command and reads each @path, and in a command's arguments it runs !`…`."""
    from apiproof.claude.headless import quoted

    if template.lstrip().startswith("/"):
        bare = re.sub(rf"""(["'])({PLACEHOLDER})\1""", r"\2", template.strip())
        return fill(
            bare, scope, lambda text, place: quoted(text)[1:-1] if bare.count('"', 0, place) % 2 else quoted(text)
        )
    text = fill(template, scope, lambda text, _: re.sub(r"(?<!\S)@", r"\\@", text))
    return f"The task: {text}" if text.lstrip().startswith(("/", "!")) else text


def for_rule(template: str, scope: dict[str, Any]) -> str:
    """A permission rule, in which a value is one path."""
    from apiproof.claude.headless import in_rule

    def path(text: str, _: int) -> str:
        if not text.strip("/ "):
            raise Undecided(f"the rule {template} has an empty value, and would allow too much")
        return in_rule(os.path.normpath(text))

    return fill(template, scope, path).replace("/./", "/")
