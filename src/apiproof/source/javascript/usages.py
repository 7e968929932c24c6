"""What a file does with the names that its imports bind. This goes by the text alone; `scopes` adds the care."""

from __future__ import annotations

from apiproof.source.javascript.bindings import Binding, Load, Text
from apiproof.source.javascript.lexer import lazy_pattern
from apiproof.source.reference import CALLED, CONSTRUCTED, IMPORT, NEEDED, Reference
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MOST_OCCURRENCES = 20_000  # in a file, of all its imported names
_REACH = 60  # characters to look back

_MEMBERS = lazy_pattern(r"((?:\s{0,80}\.[\w$]+){0,8})(\(|`|<[\w\s$.,|[\]]{1,80}>\()?")


class Usage(Struct):
    """One that fails if the value at the end of `names` is absent. A mere read is none, since it gives undefined."""

    names: tuple[str, ...]  # after the local name
    offsets: tuple[int, ...]  # of the local name, and then of each of those
    kind: str


class Usages:
    def __init__(self, source: Text, language: str) -> None:
        self._source = source
        self._code = source.text
        self._has_types = language != "jsx"
        self._allowance = _MOST_OCCURRENCES

    def references(self, load: Load, module: Reference) -> list[Reference]:
        references = []
        if load.value_end is not None and (usage := self._usage_at(load.span.start, load.value_end)):
            references.append(self._reference(module, (), usage, load))
        for binding in load.bindings:
            references += self._binding_references(binding, load, module)
        return references

    def _binding_references(self, binding: Binding, load: Load, module: Reference) -> list[Reference]:
        usages = self._usages_of(binding, load) if binding.local else []
        if not binding.names:
            return [self._reference(module, (), usage, load) for usage in usages]
        # The line that names the export is to blame for its absence, however many lines use it.
        settled = module.module.count(".") + 1 + len(binding.names)
        uses = [self._reference(module, binding.names, usage, load, settled) for usage in usages]
        named = module.replace(line=self._source.line_at(binding.offset), names=binding.names)
        if load.loader == IMPORT:
            return [named.replace(is_guarded=self._is_waived(load)), *uses]
        # What `require` or `import()` lacks is only undefined, so the program fails later, at the first use.
        first = next((use for use in uses if not use.is_guarded), None)
        if first is None:
            return uses
        uses.remove(first)
        return [named.replace(usage=NEEDED), first.replace(settled=0), *uses]

    def _reference(
        self, module: Reference, names: tuple[str, ...], usage: Usage, load: Load, settled: int = 0
    ) -> Reference:
        line = self._source.line_at(usage.offsets[-1])
        is_guarded = self._is_guarded(usage, load)
        names += usage.names
        return Reference(
            line, module.module, names, "", settled, is_guarded, load.loader, usage.kind, module.needs_tool
        )

    def _usages_of(self, binding: Binding, load: Load) -> list[Usage]:
        usages = []
        for start in self._occurrences(binding.local, load):
            if usage := self._usage_at(start, start + len(binding.local)):
                usages.append(usage)
        return usages

    def _occurrences(self, local: str, load: Load) -> Iterator[int]:
        code = self._code
        start = code.find(local)
        while start >= 0 and self._allowance > 0:
            self._allowance -= 1
            end = start + len(local)
            before, after = code[start - 1 : start], code[end : end + 1]
            is_member = before in (".", "#") and not code.endswith("...", 0, start)
            if not (is_member or _is_in_name(before) or _is_in_name(after) or start in load.span):
                yield start
            start = code.find(local, end)

    def _usage_at(self, start: int, end: int) -> Usage | None:
        members = _MEMBERS.match(self._code, end)
        assert members
        names, offsets = [], [start]
        gap, *pieces = members[1].split(".")
        offset = end + len(gap) + 1
        for piece in pieces:
            names.append(piece.rstrip())
            offsets.append(offset)
            offset += len(piece) + 1
        kind = self._kind(start, members.end(1), has_arguments=bool(members[2]))
        if kind:
            return Usage(tuple(names), tuple(offsets), kind)
        if not names or self._has_types:  # `a.B.C` may be a type
            return None
        return Usage(tuple(names[:-1]), tuple(offsets[:-1]), NEEDED)

    def _kind(self, start: int, end: int, *, has_arguments: bool) -> str:
        before = self._source.text[max(start - _REACH, 0) : start]
        words = before.split()[-3:]
        if before.endswith("new ") and not _is_in_name(before[-5:-4]):
            return CONSTRUCTED
        if has_arguments or self._source.text.startswith("`", end):
            return CALLED
        if before.endswith("<") and self._is_tag(start - 1):
            return NEEDED
        if words[-1:] == ["extends"] and "class" in words:
            return NEEDED
        return ""

    def _is_tag(self, bracket: int) -> bool:
        return True

    def _is_guarded(self, usage: Usage, load: Load) -> bool:
        return False

    def _is_waived(self, load: Load) -> bool:
        return False


def _is_in_name(char: str) -> bool:
    return char.isalnum() or char in ("_", "$")
