"""Tells the user of a shortfall, once in a conversation, whatever else the hook answers."""

from __future__ import annotations

from apiproof.gate.wording import TAG
from apiproof.hooks.event import Event
from apiproof.project.root import find_root
from apiproof.project.shortfall import Shortfall, remember


def tell(event: Event, shortfall: Shortfall) -> None:
    """For what a hook has run into. `doctor` repeats it for a day."""
    if announce(event, shortfall):
        keep_for_doctor(event, shortfall)


def announce(event: Event, shortfall: Shortfall) -> bool:
    """For what `doctor` finds by itself. Returns whether it was news."""
    is_news = event.memory.mark_if_new_in_session(f"shortfall {shortfall.cause}")
    if is_news:
        event.notices.append(f"{TAG} {shortfall.text}.")
    return is_news


def keep_for_doctor(event: Event, shortfall: Shortfall) -> None:
    """For what the hook's answer puts to the user in its own words."""
    remember(find_root(event.cwd, event.opened_folder), shortfall)
