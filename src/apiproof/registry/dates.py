"""Dates as people type them."""

from __future__ import annotations

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(?:[T ,]+(?:at )?\d{1,2}:\d\d.*|(?<=\d)Z)$"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_ORDINAL_ENDING = r"(?<=\d)(?:st|nd|rd|th)\b"
_EIGHT_DIGITS = r"^(\d{4})(\d\d)(\d\d)$"
_NUMBER_OR_WORD = r"\d+|[^\W\d]+"
_LONGEST_TEXT = 100
_EARLIEST_YEAR = 1000  # a year of fewer digits could be a day or a month


def parse(text: str) -> date | None:
    """None if it is no date, or if it could be two, as 01/02/2026 could."""
    text = re.sub(f"{_TIME}|{_WEEKDAY}|{_ORDINAL_ENDING}", "", text.strip()[:_LONGEST_TEXT], flags=re.IGNORECASE)
    text = re.sub(_EIGHT_DIGITS, r"\1-\2-\3", text)
    parts = re.findall(_NUMBER_OR_WORD, text)
    if len(parts) != 3:
        return None
    readings = _readings(parts) - {None}
    if len(readings) != 1:
        return None
    return readings.pop()


def _readings(parts: list[str]) -> set[date | None]:
    """What the three parts give in each order that people use. None stands for an impossible date."""
    numbers = []
    months = []
    for part in parts:
        abbreviation = part[:3].lower()
        if part.isdecimal():
            numbers.append(int(part))
        elif abbreviation in _MONTHS:
            months.append(_MONTHS.index(abbreviation) + 1)
    if len(months) == 1 and len(numbers) == 2:
        return {_date(year=max(numbers), month=months[0], day=min(numbers))}
    if len(numbers) != 3:
        return set()
    first, second, third = numbers
    if first >= _EARLIEST_YEAR:
        return {_date(year=first, month=second, day=third)}
    return {_date(year=third, month=second, day=first), _date(year=third, month=first, day=second)}


def _date(year: int, month: int, day: int) -> date | None:
    if year < _EARLIEST_YEAR:
        return None
    try:
        return date(year, month, day)
    except (ValueError, OverflowError):
        return None
