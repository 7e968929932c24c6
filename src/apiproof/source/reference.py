"""A use of something imported."""

from __future__ import annotations

from apiproof.support.struct import Struct

INSTANCE = "()"  # among the names: what calling the one before gave


class Reference(Struct):
    """`np.linalg.norm(ord=1)` has the module numpy, the names linalg and norm, and the keyword ord."""

    line: int
    module: str
    names: tuple[str, ...] = ()
    keyword: str = ""
    settled: int = 0  # how many words of `dotted` are an earlier line's to answer for
    is_guarded: bool = False  # the code allows for its being absent

    @property
    def dotted(self) -> str:
        return ".".join([self.module, *self.names])

    @property
    def is_checkable(self) -> bool:
        """It goes beyond what an earlier line answers for, and not through an instance."""
        is_new = bool(self.keyword) or self.dotted.count(".") >= self.settled
        return is_new and not self.is_guarded and INSTANCE not in self.names


def is_ignored(line: str) -> bool:
    return "apiproof:ignore" in line.lower().replace(": ", ":")
