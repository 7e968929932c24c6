"""Sets keys in a Markdown file's frontmatter. Other keys, comments and the body stay as they were typed."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import yaml

from apiproof.support import markdown
from apiproof.support.errors import Undecided

_ONE_LINE: dict[str, Any] = {"width": 10**9, "allow_unicode": True, "Dumper": yaml.SafeDumper}


class _Representer(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Double quotes keep a line break on one line, where it cannot be taken for the closing ---.
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"')


_Representer.add_representer(str, _Representer.represent_text)


def with_keys(text: str, changes: Mapping[str, object], ours: Collection[str] = ()) -> str:
    """In a nested mapping, old keys that are not `ours` are kept. A list's items are matched by their first value."""
    before, source, after = markdown.split(text)
    for key, value in changes.items():
        node = _Representer(io.StringIO(), sort_keys=False).represent_data(value)
        try:
            source = _with_key(source, key, node, ours)
        except yaml.YAMLError:
            raise Undecided(f"shares its {key} with another key through an anchor: edit it by hand") from None
    return before + source + after


def _with_key(source: str, key: str, new: yaml.Node, ours: Collection[str]) -> str:
    mapping: Any = yaml.compose(source, yaml.SafeLoader)
    pairs = mapping.value if mapping else []
    name, old = next(((name, old) for name, old in pairs if str(name.value).lower() == key), (None, None))
    indent = " " * pairs[0][0].start_mark.column if pairs else ""
    if name is None or old is None:
        if pairs and mapping.flow_style:
            start = mapping.value[0][0].start_mark.index
            return f"{source[:start]}{key}: {_inline(new)}, {source[start:]}"
        return f"{source.rstrip(' ').removesuffix(chr(10))}\n{indent}{key}:{_block(new, indent, {})}\n"
    notes: dict[int, list[str]] = {}
    end = _end(old, source)
    new = _merged(old, new, ours)
    if mapping.flow_style or (isinstance(new, yaml.ScalarNode) and isinstance(old, yaml.ScalarNode)):
        start = old.start_mark.index
        return source[:start] + ("" if start < end else " ") + _inline(new) + source[end:]
    colon = source.index(":", name.end_mark.index) + 1
    end = len(source[:end] + source[end:].partition("\n")[0])
    for place, comment in _comments(source, old, colon, end):
        notes.setdefault(_owner(place, old, new, source), []).append(comment)
    return source[:colon] + _block(new, indent, notes) + source[end:]


def _merged(old: yaml.Node, new: yaml.Node, ours: Collection[str]) -> yaml.Node:
    if isinstance(old, yaml.MappingNode) and isinstance(new, yaml.MappingNode):
        new.value += [pair for pair in old.value if str(pair[0].value).lower() not in ours]
    elif isinstance(old, yaml.SequenceNode) and isinstance(new, yaml.SequenceNode):
        earlier = {_identity(item): item for item in old.value}
        new.value = [_merged(earlier.get(_identity(item), new), item, ours) for item in new.value]
    return new


def _identity(item: yaml.Node) -> str:
    first = item.value[0][1] if isinstance(item, yaml.MappingNode) and item.value else item
    return " ".join(str(first.value).casefold().split()).rstrip(".") if isinstance(first, yaml.ScalarNode) else ""


def _leaves(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    for child in node.value if isinstance(node, yaml.CollectionNode) else ():
        for each in child if isinstance(child, tuple) else [child]:
            yield from _leaves(each)


def _end(node: Any, source: str) -> int:
    """Where the node's own text ends. Its mark would take in the comments that follow a block."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return max(len(source[: node.end_mark.index].rstrip()), int(node.start_mark.index))


def _comments(source: str, node: yaml.Node, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Outside the scalars, a # can only start a comment."""
    leaves: list[Any] = [leaf for leaf in _leaves(node) if leaf.start_mark.index >= start]
    for stop, resume in [*sorted((leaf.start_mark.index, leaf.end_mark.index) for leaf in leaves), (end, end)]:
        yield from ((match.start(), match[0]) for match in re.compile("#.*").finditer(source, start, max(start, stop)))
        start = max(start, resume)


def _owner(place: int, old: yaml.Node, new: yaml.Node, source: str) -> int:
    """The number of the new item that a comment belongs above; 0 if its item is gone."""
    if not (isinstance(old, yaml.SequenceNode) and isinstance(new, yaml.SequenceNode)):
        return 0
    line_start = source.rfind("\n", 0, place)
    item = next((item for item in old.value if _end(item, source) > line_start), None)
    return next((n for n, each in enumerate(new.value) if item and _identity(each) == _identity(item)), 0)


def _inline(node: yaml.Node) -> str:
    return str(yaml.serialize(yaml.SequenceNode("tag:yaml.org,2002:seq", [node], flow_style=True), **_ONE_LINE))[1:-2]


def _block(node: yaml.Node, indent: str, notes: dict[int, list[str]]) -> str:
    """What follows `key:`."""
    if isinstance(node, yaml.ScalarNode) or not node.value:
        return "".join([f" {_inline(node)}", *(f"\n{indent}{note}" for note in notes.get(0, ()))])
    is_list = isinstance(node, yaml.SequenceNode)
    parts = [yaml.SequenceNode(node.tag, [item]) for item in node.value] if is_list else [node]
    lines = []
    for number, part in enumerate(parts):
        lines += [*notes.get(number, ()), *yaml.serialize(part, **_ONE_LINE).rstrip("\n").split("\n")]
    return "".join(f"\n{indent}{'' if is_list else '  '}{line}" for line in lines)
