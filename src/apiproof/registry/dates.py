"""Dates as people type them."""

from __future__ import annotations

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(?:[T ,]+(?:at )?\d{1,2}:\d\d.*|(?<=\d)Z)$"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "


def parse(text: str) -> date | None:
    """None if it is no date, or if it could be two, as 01/02/2026 could."""
    text = re.sub(f"{_TIME}|{_WEEKDAY}|(?<=\\d)(?:st|nd|rd|th)\\b", "", text.strip()[:100], flags=re.IGNORECASE)
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    if len(parts) != 3:
        return None
    named = [_MONTHS.index(part[:3].lower()) + 1 for part in parts if part[:3].lower() in _MONTHS]
    numbers = [int(part) for part in parts if part.isdecimal()]
    if len(named) == 1 and len(numbers) == 2:
        readings = [(max(numbers), named[0], min(numbers))]
    elif len(numbers) != 3:
        return None
    elif numbers[0] > 999:
        readings = [(numbers[0], numbers[1], numbers[2])]
    else:
        readings = [(numbers[2], numbers[1], numbers[0]), (numbers[2], numbers[0], numbers[1])]
    found = set(filter(None, map(_date, readings)))
    return found.pop() if len(found) == 1 else None


def _date(reading: tuple[int, int, int]) -> date | None:
    try:
        return date(*reading) if reading[0] > 999 else None
    except (ValueError, OverflowError):
        return None
