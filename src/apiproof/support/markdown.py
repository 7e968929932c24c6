"""Markdown files with YAML frontmatter. Values are read as typed: `1.10` and `no` stay text."""

from __future__ import annotations

from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

MOST_ALIASES = 32
DEEPEST = 32
_NULL_OR_MERGE = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")
_Safe: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _AsTyped(_Safe):  # type: ignore[misc]
    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [pair for pair in pairs if pair[0] in _NULL_OR_MERGE]
        for first, pairs in _Safe.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is set twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def split(text: str) -> tuple[str, str, str]:
    """What comes before the frontmatter's YAML, the YAML, and the rest."""
    handler, stripped = YAMLHandler(), text.lstrip()
    if not handler.detect(stripped):
        raise Undecided("has no frontmatter: its first line must be ---")
    try:
        source = handler.split(stripped)[0]
    except ValueError:
        raise Undecided("has no --- line to end its frontmatter") from None
    start = text.index(source, len(text) - len(stripped) + 3)
    return text[:start], source, text[start + len(source) :]


def read(text: str) -> dict[str, Any]:
    before, source, _ = split(text)
    try:
        _check_limits(source)
        fields = yaml.load(source, _AsTyped)
    except yaml.MarkedYAMLError as error:
        line = before.count("\n") + 1 + (error.problem_mark.line if error.problem_mark else 0)
        raise Undecided(f"has broken YAML at line {line}: {one_line(str(error.problem), 120)}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise Undecided(f"has broken YAML: {one_line(str(error), 120)}") from None
    if not isinstance(fields, dict):
        raise Undecided("has no `key: value` lines in its frontmatter")
    return fields


def _check_limits(source: str) -> None:
    """Aliases can expand exponentially, and the C loader overflows its stack on deep nesting."""
    depth = aliases = 0
    for event in yaml.parse(source, _AsTyped):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > DEEPEST or aliases > MOST_ALIASES:
            raise Undecided(f"is over the limit of {DEEPEST} levels of nesting or {MOST_ALIASES} aliases")
