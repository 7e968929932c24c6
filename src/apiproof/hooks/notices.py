"""Tells the user of a shortfall, once in a conversation, whatever else the hook answers."""

from __future__ import annotations

from apiproof.gate.wording import TAG
from apiproof.hooks import subagents
from apiproof.hooks.event import Event
from apiproof.project.project import Project
from apiproof.project.root import configured_root, find_root, is_set_up
from apiproof.project.shortfall import Shortfall, remember

CHECK_BY_HAND = "Run: apiproof gate --since HEAD"


def tell(event: Event, shortfall: Shortfall) -> None:
    """For what a hook has run into. `doctor` repeats it for a day."""
    if announce(event, shortfall):
        keep_for_doctor(event, shortfall)


def announce(event: Event, shortfall: Shortfall) -> bool:
    """For what `doctor` finds by itself. Returns whether it was news."""
    is_news = mark_told(event, shortfall)
    if is_news and event.name.startswith("Subagent"):
        subagents.keep_notice(event, f"{TAG} {shortfall.text}.")
    elif is_news:
        event.notices.append(f"{TAG} {shortfall.text}.")
    return is_news


def announce_lasting(event: Event, shortfall: Shortfall, project: Project) -> bool:
    """In a folder that nobody has set up, a lack of git or of packages is worth one notice, not one a conversation."""
    is_worth_repeating = shortfall.is_fault or is_set_up(configured_root(project.root))
    if is_worth_repeating or event.memory.mark_if_new_in_project(project.root, shortfall.cause):
        return announce(event, shortfall)
    return False


def mark_told(event: Event, shortfall: Shortfall) -> bool:
    """Returns whether it was not yet marked."""
    return event.memory.mark_if_new_in_session(f"shortfall {shortfall.cause}")


def keep_for_doctor(event: Event, shortfall: Shortfall) -> None:
    """For what the hook's answer puts to the user in its own words."""
    remember(find_root(event.cwd, event.opened_folder), shortfall)
