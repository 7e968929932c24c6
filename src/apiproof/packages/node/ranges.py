"""npm's usual ranges of versions: `^1.2`, `~1.2.3`, `1.x`, `>=1 <3`, and alternatives of them."""

from __future__ import annotations

import operator
import re

_LIMIT = re.compile(r"(\^|~|[<>]?=|[<>]|)\s*v?(\d[\d.]*)\S*")
_HYPHEN_RANGE = re.compile(r"([^\s|]+) +- +([^\s|]+)")
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def admits(version_range: str, version: str) -> bool:
    """What is not understood, such as `*` or `latest`, admits every version."""
    numbers = _numbers(version)
    version_range = _HYPHEN_RANGE.sub(r">=\1 <=\2", version_range)
    for alternative in version_range.split("||"):
        if all(_meets(numbers, sign, _numbers(bound)) for sign, bound in _LIMIT.findall(alternative)):
            return True
    return False


def fixed_start(sign: str, version: str) -> str:
    """What all the versions in `^version` or `~version` start with."""
    return ".".join(map(str, _fixed_part(sign, _numbers(version))))


def _numbers(version: str) -> list[int]:
    """Major, minor and patch, as far as they are given."""
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _meets(version: list[int], sign: str, bound: list[int]) -> bool:
    version = version[: len(bound)]
    if sign in _COMPARISONS:
        return bool(_COMPARISONS[sign](version, bound))
    fixed = _fixed_part(sign, bound)
    return version[: len(fixed)] == fixed and version >= bound


def _fixed_part(sign: str, bound: list[int]) -> list[int]:
    """`~` fixes the major and the minor, and `^` all up to the first number that is not zero."""
    if sign == "~":
        return bound[:2]
    if sign == "^":
        for length, number in enumerate(bound, start=1):
            if number != 0:
                return bound[:length]
    return bound
