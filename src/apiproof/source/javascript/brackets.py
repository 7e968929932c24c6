"""Pairs the brackets of JavaScript whose comments and literals have been blanked."""

from __future__ import annotations

import re
from bisect import bisect_left

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}


class Brackets:
    """Any text is accepted. A bracket that is never closed reaches to the end."""

    def __init__(self, code: str) -> None:
        self.is_balanced = True
        self._length = len(code)
        self._closers: dict[int, int] = {}
        self._offsets: list[int] = []
        self._open_after: list[int] = []  # for each of the offsets, the innermost bracket that is then open, or -1
        stack = [-1]
        for match in re.finditer(r"[][(){}]", code):
            offset = match.start()
            if match[0] in _CLOSER_OF:
                stack.append(offset)
            elif len(stack) > 1 and _CLOSER_OF[code[stack[-1]]] == match[0]:
                self._closers[stack.pop()] = offset
            else:
                self.is_balanced = False
            self._offsets.append(offset)
            self._open_after.append(stack[-1])
        if len(stack) > 1:
            self.is_balanced = False

    def closer(self, opener: int) -> int:
        return self._closers.get(opener, self._length)

    def innermost(self, offset: int) -> int:
        """The offset of the last bracket that is open at this one, or -1 at the top level."""
        index = bisect_left(self._offsets, offset)
        return self._open_after[index - 1] if index else -1

    def around(self, offset: int) -> Iterator[int]:
        """The brackets that are open at the offset, from the inside out."""
        while (offset := self.innermost(offset)) >= 0:
            yield offset
