"""The answer to "does the installed version have this?", and suggestions for when it does not."""

from __future__ import annotations

from enum import Enum

from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from apiproof.source.reference import Reference

_LONGEST_COMPARED = 100  # characters; difflib is quadratic
_SUGGESTION_CUTOFF = 0.65


class Answer(Enum):
    PRESENT = "present"
    MISSING = "missing"
    UNKNOWN = "unknown"
    UNREAD = "unread"  # the time ran out, so it is not even known to be unknown


class FaultKind(Enum):
    NO_MODULE = "no-module"
    NO_ATTRIBUTE = "no-attribute"
    NO_KEYWORD = "no-keyword"
    NO_SUBPATH = "no-subpath"
    NO_MEMBER = "no-member"  # of an instance or a result
    NO_OPTION = "no-option"  # a key in an object of options
    NOT_CALLABLE = "not-callable"
    BAD_ARGUMENTS = "bad-arguments"  # too many, or too few
    DEPRECATED = "deprecated"  # it still works


class Fault(Struct):
    kind: FaultKind
    name: str  # what is missing: a dotted name up to its first missing word, a keyword or a subpath
    description: str  # with no full stop inside, since it is also the finding's identity
    advice: str  # what to use instead, in short sentences
    about: str = ""  # a dotted name for which `apiproof about` shows the signature or members

    def is_caused_by(self, reference: Reference) -> bool:
        """False if an earlier line is to blame: after `from a import gone`, `gone.b` is not a second mistake."""
        if self.kind in (FaultKind.NO_KEYWORD, FaultKind.NO_SUBPATH, FaultKind.NOT_CALLABLE, FaultKind.DEPRECATED):
            return True
        return len(self.name.split(".")) > reference.settled


class Verdict(Struct):
    answer: Answer
    fault: Fault | None = None  # given when the answer is MISSING, and for what is PRESENT but deprecated

    @classmethod
    def missing(cls, kind: FaultKind, name: str, description: str, advice: str, about: str = "") -> Verdict:
        return cls(Answer.MISSING, Fault(kind, name, description, advice, about))

    @classmethod
    def deprecated(cls, dotted: str, advice: str) -> Verdict:
        return cls(Answer.PRESENT, Fault(FaultKind.DEPRECATED, dotted, f"{dotted} is deprecated", advice))

    @classmethod
    def missing_attribute(cls, dotted: str, advice: str) -> Verdict:
        owner, _, attribute = dotted.rpartition(".")
        return cls.missing(FaultKind.NO_ATTRIBUTE, dotted, f"{owner} has no {attribute}", advice, about=owner)


PRESENT = Verdict(Answer.PRESENT)
UNKNOWN = Verdict(Answer.UNKNOWN)
UNREAD = Verdict(Answer.UNREAD)


def nearest(name: str, names: Iterable[str], most: int = 3, cutoff: float = 0.7) -> list[str]:
    """The names that are spelt most like this one, ignoring case. Private ones are offered only for a private one."""
    by_lower_case = {}
    for other in sorted(names):
        if other != name and (name.startswith("_") or not other.startswith("_")):
            by_lower_case[other.lower()] = other
    if not by_lower_case:
        return []
    from difflib import get_close_matches

    matches = get_close_matches(name.lower()[:_LONGEST_COMPARED], by_lower_case, most, cutoff)
    return [by_lower_case[match] for match in matches]


def spelling_advice(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest names. It is empty if none is near."""
    matches = nearest(name, names, cutoff=_SUGGESTION_CUTOFF)
    if not matches:
        return ""
    return f"Near: {', '.join(matches)}."
