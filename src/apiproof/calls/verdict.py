"""An answer about a name."""

from __future__ import annotations

from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PRESENT, MISSING, UNKNOWN = "present", "missing", "unknown"


class Verdict(Struct):
    answer: str
    fault: str = ""
    advice: str = ""
    depth: int = 0  # how many words of the dotted name it took to find it missing


def nearest(name: str, names: Iterable[str], most: int = 3, cutoff: float = 0.7) -> list[str]:
    by_letters = {each.lower(): each for each in sorted(names) if each != name and (each[:1] != "_" or name[:1] == "_")}
    if not by_letters:
        return []
    from difflib import get_close_matches

    return [by_letters[each] for each in get_close_matches(name.lower()[:100], by_letters, most, cutoff)]


def near(name: str, names: Iterable[str]) -> str:
    found = nearest(name, names, cutoff=0.65)
    return f"Near: {', '.join(found)}." if found else ""
