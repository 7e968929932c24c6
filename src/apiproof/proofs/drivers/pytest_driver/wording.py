"""What a claim's words allow. A check that shows little, such as `is not None`, decides only a claim of as little."""

from __future__ import annotations

import inspect
import re
from typing import Iterable

from .disturbance import Reach


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{pattern})\b")


_NEGATION = r"not|no|never|without|nor|\w+n't|cannot|instead of|rather than"
_SAYS_MORE = _words(
    r"returns?|returning|gives?|yields?|produces?|(?:and|but|then|so) (?:\w+s|is|it)|as an?|by default"
    r"|(?:of|to|is|code|status) \d\w*|sets? .* to"
)
_NO_ERROR = _words(
    rf"(?:{_NEGATION}) (?:\w+ ){{0,3}}?(?:rais\w+|throw\w*|fail\w*|crash\w*|reject\w*|\w*errors?|exceptions?)"
    r"|accept\w*|takes|allow\w*|tolerat\w+|succeeds?|can be|is (?:valid|safe|harmless)"
)
_PRESENCE = _words(
    r"exists?|has|have|exposes?|exports?|provides?|defines?|available|present|callable|finds?|matches"
    r"|is (?:set|called|an? (?:function|method|attribute))|warns|(?:emits|logs|issues) an? (?:warning|message|record)"
    r"|import\w*|sets|adds|fails?"
)
_MISSING_NAME = _words(
    r"keyword|kwargs?|arguments?|parameters?|options?|attributes?|fields?|removed?|gone|exists?|no longer|accept\w*"
    r"|unknown|unexpected|extra|positional"
)
_SOMETHING = _words(
    rf"(?:{_NEGATION}|non)[ -]?(?:\w+ )?(?:None|null|empty|zero|negative)|truthy|positive|at least|aware|returns errors"
)
_EXPLICIT = {
    Reach.ONE_VALUE: _words(rf"{_NEGATION}|non-?\w+|differ\w*|other than|chang\w+|unequal"),
    Reach.AGREEMENT: _words(
        r"same|agrees?|equal\w*|identical|determin\w+|stable|cach\w+|memoi\w+|twice|repeat\w*|idempotent|consistent\w*"
        r"|reproduc\w+|seed\w*|singleton|intern\w*|hash\w*|reuse\w*|compar\w+"
    ),
    Reach.ALTERNATIVES: _words(r"\d+ or \d+|either|one of|fall\w* ?back|the default (?:for|when|if)"),
    Reach.PRESENCE: _SOMETHING,
}
_TYPE_WORDS = {
    "str": "string text unicode",
    "int": "integer number",
    "float": "number",
    "bool": "boolean",
    "dict": "dictionary",
    "list": "array",
    "bytes": "byte binary",
    "generator": "lazy lazily iterator",
    "Iterator": "lazy lazily generator",
}
_ERROR_NAME = r"[A-Z]\w*(?:Error|Exception|Warning)"
_DENIED_ERROR = re.compile(rf"\b(?:{_NEGATION}) (?:\w+ ){{0,3}}?(?:\w+\.)*{_ERROR_NAME}\b")


def claim_of(test_name: str, docstring: str | None) -> str:
    """The docstring's first paragraph, else the test's name in words."""
    text = inspect.cleandoc(docstring or "").partition("\n\n")[0]
    if not text:
        text = test_name[len("test") :].replace("_", " ")
    return " ".join(text.split()) or test_name


def claims_no_more_than(reach: Reach, claim: str) -> bool:
    if reach in _EXPLICIT and _EXPLICIT[reach].search(claim):
        return True
    if _SAYS_MORE.search(claim):
        return False
    if reach is Reach.NO_ERROR:
        return claims_no_error(claim)
    is_only_a_name = " " not in claim
    return reach is Reach.PRESENCE and (is_only_a_name or _PRESENCE.search(claim) is not None)


def claims_no_error(claim: str) -> bool:
    return _NO_ERROR.search(claim) is not None


def denies_something(claim: str) -> bool:
    return _words(rf"{_NEGATION}|skip\w*|bypass\w*").search(claim) is not None


def claims_no_warning(claim: str) -> bool:
    return _words(rf"(?:{_NEGATION}) (?:\w+ ){{0,3}}?\w*warn\w*").search(claim) is not None


def is_about_missing(name: str, claim: str) -> bool:
    """Whether it may be the claim that this attribute or keyword does not exist. If not, that is a slip."""
    return name.strip("_").replace("_", " ") in claim.replace("_", " ") or _MISSING_NAME.search(claim) is not None


def names_a_type(claim: str, classes: Iterable[type]) -> bool:
    """By its name, by the last word of that, or by a common word for it. To coerce is only to change the type."""
    words = ["coerce", "coerced"]
    for kind in classes:
        name = kind.__name__
        words += [name, *re.findall(r"[A-Z][a-z]+$", name), *_TYPE_WORDS.get(name, "").split()]
    return any(_words(f"{re.escape(word)}(?:e?s)?").search(claim) for word in words if word != "object")


def named_errors(claim: str, known: Iterable[str]) -> set[str]:
    """The classes of errors or warnings that it says are raised. `known` ones need not end in `Error`."""
    affirmed = _DENIED_ERROR.sub("", claim)
    return set(re.findall(_ERROR_NAME, affirmed)) | set(re.findall(r"\w+", affirmed)).intersection(known)
