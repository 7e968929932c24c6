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
_HANDLER = YAMLHandler()


class BadYaml(Undecided):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class _AsTyped(_Safe):  # type: ignore[misc]
    yaml_implicit_resolvers = {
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


def has_frontmatter(text: str) -> bool:
    return bool(_HANDLER.detect(text.lstrip()))


def split(text: str) -> tuple[str, str, str]:
    """What comes before the frontmatter's YAML, the YAML, and the rest."""
    stripped = text.lstrip()
    if not has_frontmatter(text):
        raise Undecided("has no frontmatter: its first line must be ---")
    try:
        source = _HANDLER.split(stripped)[0]
    except ValueError:
        raise BadYaml("has no --- line to end its frontmatter", text.count("\n", 0, text.index("-")) + 1) from None
    start = text.index(source, len(text) - len(stripped) + 3)
    return text[:start], source, text[start + len(source) :]


def read(text: str) -> dict[str, Any]:
    before, source, _ = split(text)
    return read_yaml(source, before.count("\n") + 1)


def read_yaml(source: str, first_line: int = 1) -> dict[str, Any]:
    try:
        _check_limits(source)
        fields = yaml.load(source, _AsTyped)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if error.context_mark and (not mark or mark.index >= len(source.rstrip())):
            mark = error.context_mark  # where the bracket or quote that is never closed was opened
        line = first_line + (mark.line if mark else 0)
        raise BadYaml(f"has broken YAML at line {line}: {one_line(str(error.problem), 120)}", line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise BadYaml(f"has broken YAML: {one_line(str(error), 120)}", first_line) from None
    if not isinstance(fields, dict | None):
        raise BadYaml("has no `key: value` lines where they should be", first_line + source.startswith("\n"))
    return fields or {}


def _check_limits(source: str) -> None:
    """Aliases can expand exponentially, and the C loader overflows its stack on deep nesting."""
    if sum(map(source.count, "[{-?:")) <= DEEPEST and "*" not in source:  # each level needs one of these
        return
    depth = aliases = 0
    for event in yaml.parse(source, _AsTyped):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > DEEPEST or aliases > MOST_ALIASES:
            raise Undecided(f"is over the limit of {DEEPEST} levels of nesting or {MOST_ALIASES} aliases")
