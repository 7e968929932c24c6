"""Sets keys in a Markdown file's frontmatter. Other keys, comments and the body stay as they were typed."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import yaml

from apiproof.support import markdown
from apiproof.support.errors import Undecided
from apiproof.support.text import sentence_key

_NO_WRAPPING: dict[str, Any] = {"width": 10**9, "allow_unicode": True, "Dumper": yaml.SafeDumper}
_COMMENT = re.compile("#.*")
_TOP = 0  # comments that belong to no item of a list go above its first

Comments = dict[int, list[str]]  # by the index of the item that they go above


class _Representer(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # In double quotes a line break is escaped, so no line of a value can be taken for the closing ---.
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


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
    if mapping is None or not mapping.value:
        return _appended(source, key, new, indent="")
    first_key: Any = mapping.value[0][0]
    indent = " " * first_key.start_mark.column
    for key_node, old in mapping.value:
        if str(key_node.value).lower() != key:
            continue
        merged = _merged(old, new, ours)
        if mapping.flow_style or (isinstance(old, yaml.ScalarNode) and isinstance(merged, yaml.ScalarNode)):
            return _replaced_inline(source, old, merged)
        return _replaced_as_block(source, key_node, old, merged, indent)
    if mapping.flow_style:
        start = first_key.start_mark.index
        return f"{source[:start]}{key}: {_inline(new)}, {source[start:]}"
    return _appended(source, key, new, indent)


def _appended(source: str, key: str, value: yaml.Node, indent: str) -> str:
    source = source.rstrip(" ").removesuffix("\n")
    return f"{source}\n{indent}{key}:{_block(value, indent, {})}\n"


def _replaced_inline(source: str, old: Any, new: yaml.Node) -> str:
    start, end = int(old.start_mark.index), _end(old, source)
    text = _inline(new)
    if start == end:  # the old value was empty, so no space follows the colon
        text = f" {text}"
    return source[:start] + text + source[end:]


def _replaced_as_block(source: str, key_node: Any, old: yaml.Node, new: yaml.Node, indent: str) -> str:
    """Rewrites all from the key's colon to the end of the value's last line, and carries the comments over."""
    start = source.index(":", key_node.end_mark.index) + 1
    end = source.find("\n", _end(old, source))
    if end < 0:
        end = len(source)
    comments: Comments = {}
    for comment in _comments_between(source, old, start, end):
        comments.setdefault(_new_place_of(comment, old, new, source), []).append(comment[0])
    return source[:start] + _block(new, indent, comments) + source[end:]


def _merged(old: yaml.Node, new: yaml.Node, ours: Collection[str]) -> yaml.Node:
    """The new node, to which other people's keys in the old one have been added."""
    if isinstance(old, yaml.MappingNode) and isinstance(new, yaml.MappingNode):
        new.value += [(key, value) for key, value in old.value if str(key.value).lower() not in ours]
    elif isinstance(old, yaml.SequenceNode) and isinstance(new, yaml.SequenceNode):
        old_items = {_identity(item): item for item in old.value}
        for item in new.value:
            if _identity(item) in old_items:
                _merged(old_items[_identity(item)], item, ours)
    return new


def _identity(item: yaml.Node) -> str:
    """What tells a list's item from the others: its first value."""
    if isinstance(item, yaml.MappingNode) and item.value:
        _, item = item.value[0]
    if isinstance(item, yaml.ScalarNode):
        return sentence_key(str(item.value))
    return ""


def _scalars(node: yaml.Node) -> Iterator[Any]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _scalars(key)
            yield from _scalars(value)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _scalars(item)
    else:
        yield node


def _end(node: Any, source: str) -> int:
    """Where the node's own text ends. Its end mark would take in the comments that follow a block."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        if isinstance(node, yaml.MappingNode):
            _, node = node.value[-1]
        else:
            node = node.value[-1]
    return max(len(source[: node.end_mark.index].rstrip()), int(node.start_mark.index))


def _comments_between(source: str, node: yaml.Node, start: int, end: int) -> Iterator[re.Match[str]]:
    """Searches the gaps between the node's scalars, where a # can only start a comment."""
    spans = []
    for scalar in _scalars(node):
        if scalar.start_mark.index >= start:  # an alias has the place of its anchor, which may be further up
            spans.append((scalar.start_mark.index, scalar.end_mark.index))
    gap_start = start
    for scalar_start, scalar_end in sorted(spans):
        yield from _COMMENT.finditer(source, gap_start, scalar_start)
        gap_start = max(gap_start, scalar_end)
    yield from _COMMENT.finditer(source, gap_start, end)


def _new_place_of(comment: re.Match[str], old: yaml.Node, new: yaml.Node, source: str) -> int:
    """The index of the new item that the comment goes above. It belongs to the item on its line, or else the next."""
    if not (isinstance(old, yaml.SequenceNode) and isinstance(new, yaml.SequenceNode)):
        return _TOP
    line_start = source.rfind("\n", 0, comment.start())
    for old_item in old.value:
        if _end(old_item, source) > line_start:
            return _index_of(old_item, new)
    return _TOP


def _index_of(old_item: yaml.Node, new: yaml.SequenceNode) -> int:
    for index, item in enumerate(new.value):
        if _identity(item) == _identity(old_item):
            return index
    return _TOP


def _inline(node: yaml.Node) -> str:
    """The node on one line. It is written inside a list, so that it is quoted as it must be between brackets."""
    in_a_list = yaml.SequenceNode("tag:yaml.org,2002:seq", [node], flow_style=True)
    return str(yaml.serialize(in_a_list, **_NO_WRAPPING)).removeprefix("[").removesuffix("]\n")


def _block(node: yaml.Node, indent: str, comments: Comments) -> str:
    """What follows `key:`."""
    if isinstance(node, yaml.ScalarNode) or not node.value:
        return f" {_inline(node)}{_below(comments.get(_TOP, []), indent)}"
    if not isinstance(node, yaml.SequenceNode):
        return _below(comments.get(_TOP, []) + _lines(node), f"{indent}  ")
    lines = []
    for index, item in enumerate(node.value):
        lines += comments.get(index, [])
        lines += _lines(yaml.SequenceNode(node.tag, [item]))
    return _below(lines, indent)


def _lines(node: yaml.Node) -> list[str]:
    return str(yaml.serialize(node, **_NO_WRAPPING)).rstrip("\n").split("\n")


def _below(lines: list[str], indent: str) -> str:
    return "".join(f"\n{indent}{line}" for line in lines)
