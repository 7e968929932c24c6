"""`${context.x}` and `${captured.x.output}`. A value is always data: it never becomes shell, or a prompt's command."""

from __future__ import annotations

import json
import os
import re

from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CONTEXT = "context"
CAPTURED = "captured"

# The dot tells a placeholder from a shell's own ${HOME}. `$${` is the text itself, and `?` allows an absent value.
# little-loops' `:shell` is accepted and changes nothing, since values are always safe for a shell.
_PLACEHOLDER = r"\$(?P<escaped>\$?)\{(?P<path>[a-z]+\.[^{}\n]*?)(?P<optional>\??)(?::shell)?\}"


class Reference(Struct):
    """One placeholder: `${namespace.name.keys…}`."""

    namespace: str
    name: str
    keys: tuple[str, ...]
    is_optional: bool
    position: int  # in the template

    @property
    def words(self) -> tuple[str, ...]:
        return (self.namespace, self.name, *self.keys)

    def __str__(self) -> str:
        return "${" + ".".join(self.words) + "}"


def references(template: str) -> list[Reference]:
    return [_reference(match) for match in re.finditer(_PLACEHOLDER, template) if not match["escaped"]]


def _reference(match: re.Match[str]) -> Reference:
    namespace, name, *keys = match["path"].split(".")
    return Reference(namespace, name, tuple(keys), bool(match["optional"]), match.start())


def fill(template: str, scope: dict[str, Any], render: Callable[[str, int], str] | None = None) -> str:
    """`render` gets each value and its position in the template, and gives the text to put there."""
    if "${" not in template:
        return template

    def replacement(match: re.Match[str]) -> str:
        if match["escaped"]:
            return match[0].removeprefix("$")
        text = _text_of(_reference(match), scope).replace("\0", "")
        if render is None:
            return text
        return render(text, match.start())

    return re.sub(_PLACEHOLDER, replacement, template)


def _text_of(reference: Reference, scope: dict[str, Any]) -> str:
    value = _look_up(reference, scope)
    if isinstance(value, str):
        return value
    if value is not None:
        return json.dumps(value, ensure_ascii=False)
    if reference.is_optional:
        return ""
    raise Undecided(f"{reference} has no value here")


def _look_up(reference: Reference, scope: dict[str, Any]) -> object:
    value: object = scope
    for word in reference.words:
        if not isinstance(value, dict):
            return None
        value = value.get(word)
    return value


def for_prompt(template: str, scope: dict[str, Any]) -> str:
    """Claude Code would run a leading /command or !command and read each @path, so a value must not supply one."""
    if template.lstrip().startswith("/"):
        return _for_slash_command(template, scope)
    prompt = fill(template, scope, lambda text, _: re.sub(r"(?<!\S)@", r"\\@", text))
    if prompt.lstrip().startswith(("/", "!")):
        return f"The task: {prompt}"
    return prompt


def _for_slash_command(template: str, scope: dict[str, Any]) -> str:
    """Each value becomes a JSON string, because Claude Code runs !`…` in a command's arguments."""
    from apiproof.claude.headless import quoted

    unquoted = re.sub(rf"""(["'])({_PLACEHOLDER})\1""", r"\2", template.strip())

    def as_argument(text: str, position: int) -> str:
        is_inside_quotes = unquoted.count('"', 0, position) % 2 == 1
        if is_inside_quotes:
            return quoted(text)[1:-1]
        return quoted(text)

    return fill(unquoted, scope, as_argument)


def for_rule(template: str, scope: dict[str, Any]) -> str:
    """A permission rule, in which a value is one path."""
    from apiproof.claude.headless import escape_for_rule

    def as_path(text: str, _: int) -> str:
        if not text.strip("/ "):
            raise Undecided(f"the rule {template} has an empty value, and would allow too much")
        return escape_for_rule(os.path.normpath(text))

    return fill(template, scope, as_path).replace("/./", "/")
