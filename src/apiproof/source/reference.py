"""A use of something imported."""

from __future__ import annotations

from apiproof.support.struct import Struct

INSTANCE = "()"  # stands for a call among the names: `httpx.Client().get` has the names Client, () and get

# For JavaScript: how the module is loaded, and what the code does with the last name.
IMPORT, REQUIRE, DYNAMIC_IMPORT = "import", "require", "import()"
NEEDED, CALLED, CONSTRUCTED = "needed", "called", "constructed"  # the first fails only if the value is undefined


class Reference(Struct):
    """`np.linalg.norm(ord=1)` has the module numpy, the names linalg and norm, and the keyword ord."""

    line: int
    module: str
    names: tuple[str, ...] = ()
    keyword: str = ""
    settled: int = 0  # how many words at the start of `dotted` an earlier reference checks, such as the import
    is_guarded: bool = False  # the code allows for its being absent
    loader: str = ""
    usage: str = ""
    needs_tool: bool = False  # the JavaScript file shows that plain Node is not what runs it

    @property
    def dotted(self) -> str:
        return ".".join([self.module, *self.names])

    @property
    def is_checkable(self) -> bool:
        """Whether it adds a name or a keyword to what is settled, with no guard and not through an instance."""
        if self.is_guarded or INSTANCE in self.names:
            return False
        word_count = self.dotted.count(".") + 1
        return bool(self.keyword or self.usage) or word_count > self.settled


def is_ignored(line: str) -> bool:
    """Whether the line has the comment `apiproof: ignore`."""
    return "apiproof:ignore" in line.lower().replace(": ", ":")
