"""Which of the names that a claim's test used the claim is about. The others only set the scene."""

from __future__ import annotations

import re
from collections.abc import Sequence

from apiproof.registry.record import Claim
from apiproof.source.names import Name, parse_name


def subjects(runs: Sequence[Claim]) -> list[Name]:
    """Those that its sentence names, else those that its failure names, else all. Each is the most exact of its kind.

    `runs` are results of one claim. A test that fails stops early, so each run may have names that another lacks.
    """
    names: list[Name] = []
    for claim in runs:
        names += map(parse_name, claim.names)
    candidates = [*names, *map(_owner, names)]
    observed = " ".join(claim.observed or "" for claim in runs)
    chosen = _named_in(runs[0].claim, candidates) or _named_in(observed, names) or names
    exact = [name for name in chosen if not any(name.leads_to(other) for other in chosen)]
    members = [name for name in names if not name.keyword and _owner(name) in exact]  # a class stands for them too
    return list(dict.fromkeys(exact + members))


def mentions(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text) is not None


def _owner(name: Name) -> Name:
    """The function of a keyword, or the class of a member."""
    is_member = not name.keyword and len(name.words) > 2 and name.words[-2][0].isupper()
    return Name(name.words[:-1] if is_member else name.words)


def _named_in(text: str, names: list[Name]) -> list[Name]:
    """In "z.string().email() takes any domain", `string` is only the way to `email`."""
    named = [name for name in names if (len(name.words) > 1 or name.keyword) and mentions(text, name.last_word)]
    if not named:
        return []
    any_word = "|".join(re.escape(name.last_word) for name in named)
    ends = re.sub(rf"\b(?:{any_word})(?:\([^()]*\))?(?=(?:\.\w+)?\.(?:{any_word})\b)", "", text)
    return [name for name in named if mentions(ends, name.last_word)]
