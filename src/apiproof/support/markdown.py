"""Markdown files with YAML frontmatter. Values are read as typed: `1.10` and `no` stay text."""

from __future__ import annotations

from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

MOST_ALIASES = 32
DEEPEST = 32
_FENCE = "---"
_NESTING_MARKS = "[{-?:"  # each level of nesting needs one of these
_PROBLEM_LENGTH = 120
_NULL_OR_MERGE = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")
_SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_HANDLER = YAMLHandler()


class BadYaml(Undecided):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def _null_and_merge_resolvers() -> dict[str, list[Any]]:
    """PyYAML's rules for a bare value's type, less those that make numbers, dates and booleans."""
    kept = {}
    for first_character, resolvers in _SafeLoader.yaml_implicit_resolvers.items():
        kept[first_character] = [(tag, pattern) for tag, pattern in resolvers if tag in _NULL_OR_MERGE]
    return kept


class _TextLoader(_SafeLoader):  # type: ignore[misc]
    """Keeps values as text, and refuses a key that is set twice."""

    yaml_implicit_resolvers = _null_and_merge_resolvers()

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
    if not has_frontmatter(text):
        raise Undecided("has no frontmatter: its first line must be ---")
    fence_start = text.index(_FENCE)
    try:
        source, _ = _HANDLER.split(text.lstrip())
    except ValueError:
        raise BadYaml("has no --- line to end its frontmatter", text.count("\n", 0, fence_start) + 1) from None
    start = text.index(source, fence_start + len(_FENCE))
    return text[:start], source, text[start + len(source) :]


def read(text: str) -> dict[str, Any]:
    """The fields of the frontmatter."""
    before, source, _ = split(text)
    return read_yaml(source, before.count("\n") + 1)


def read_yaml(source: str, first_line: int = 1) -> dict[str, Any]:
    """`first_line` is where the YAML starts in its file, so that errors name the right line."""
    try:
        _check_limits(source)
        fields = yaml.load(source, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = first_line + _lines_before(error, source)
        problem = one_line(str(error.problem), _PROBLEM_LENGTH)
        raise BadYaml(f"has broken YAML at line {line}: {problem}", line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise BadYaml(f"has broken YAML: {one_line(str(error), _PROBLEM_LENGTH)}", first_line) from None
    if fields is None:
        return {}
    if not isinstance(fields, dict):
        line = first_line + 1 if source.startswith("\n") else first_line
        raise BadYaml("has no `key: value` lines where they should be", line)
    return fields


def _lines_before(error: yaml.MarkedYAMLError, source: str) -> int:
    mark = error.problem_mark
    if error.context_mark and (not mark or mark.index >= len(source.rstrip())):
        mark = error.context_mark  # a bracket or quote was never closed, so point at where it was opened
    return mark.line if mark else 0


def _check_limits(source: str) -> None:
    """Aliases can expand exponentially, and the C loader overflows its stack on deep nesting."""
    deepest_possible = sum(source.count(mark) for mark in _NESTING_MARKS)
    if deepest_possible <= DEEPEST and "*" not in source:
        return
    depth = aliases = 0
    for event in yaml.parse(source, _TextLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.AliasEvent):
            aliases += 1
        if depth > DEEPEST or aliases > MOST_ALIASES:
            raise Undecided(f"is over the limit of {DEEPEST} levels of nesting or {MOST_ALIASES} aliases")
