"""From what is to change in each folder to trials: one for all the folders whose code meets the same changes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from apiproof.impact.selection.place import Place
from apiproof.impact.trial import Trial
from apiproof.support import files
from apiproof.support.text import listed

_MOST_IN_A_LABEL = 6


@dataclass(frozen=True)
class Move:
    """What happens to one package. A side with no spec has what is installed."""

    name: str
    label: str = ""
    before: str | None = None
    after: str | None = None
    removed: str | None = None  # its key, if the new side lacks it
    problem: str | None = None
    note: str | None = None
    is_direct: bool = field(default=True, compare=False)  # only decides which are named first


Moves = dict[str, Move | None]  # by name, for every package that a folder's files name; None if it stays


def together(moves_by_place: dict[Place, Moves]) -> list[Trial]:
    """All of a folder's moves make one trial, as they would make one install."""
    places_by_moves: dict[tuple[Move, ...], list[Place]] = {}
    for place in moves_by_place:
        moves = _moves_that_reach(place, moves_by_place)
        tried = tuple(move for move in moves if not move.problem)
        for group in [tried, *((move,) for move in moves if move.problem)]:
            places_by_moves.setdefault(group, []).append(place)
    return _trials(places_by_moves, list(moves_by_place))


def one_at_a_time(moves_by_place: dict[Place, Moves]) -> list[Trial]:
    places_by_moves: dict[tuple[Move, ...], list[Place]] = {}
    for place in moves_by_place:
        for move in _moves_that_reach(place, moves_by_place):
            places_by_moves.setdefault((move,), []).append(place)
    return _trials(places_by_moves, list(moves_by_place))


def with_notes(trials: list[Trial], notes: list[str]) -> list[Trial]:
    """They get no trial of their own beside others, which would list what was left out as having been tried."""
    if not notes:
        return trials
    *others, last = trials or [Trial((), "No version to compare")]
    return [*others, replace(last, notes=_given([*last.notes, *notes]))]


def _moves_that_reach(place: Place, moves_by_place: dict[Place, Moves]) -> list[Move]:
    """Its own files decide, then the nearest above it, and then any others that install into its environment."""
    sharing = [
        other for other in moves_by_place if other.ecosystem == place.ecosystem and place.shares_packages_with(other)
    ]
    above = [other for other in sharing if files.is_within(place.folder, other.folder)]
    moves: Moves = {}
    for other in sharing:
        moves.update({name: move for name, move in moves_by_place[other].items() if move})
    for other in above:
        moves.update(moves_by_place[other])
    return sorted(filter(None, moves.values()), key=lambda move: (not move.is_direct, move.name))


def _trials(places_by_moves: dict[tuple[Move, ...], list[Place]], all_places: list[Place]) -> list[Trial]:
    trials = []
    notes: list[str] = []
    for moves, places in places_by_moves.items():
        trial = _trial(moves, places, all_places) if moves else None
        if trial and trial.is_empty:
            notes += trial.notes
        elif trial:
            trials.append(trial)
    return with_notes(trials, notes)


def _trial(moves: tuple[Move, ...], places: list[Place], all_places: list[Place]) -> Trial:
    folders = _given(place.folder for place in places)
    ecosystems = {place.ecosystem for place in places}
    others = _given(place.folder for place in all_places if place.ecosystem in ecosystems and place not in places)
    label = _label(moves)
    if others:
        label += " in " + listed([places[0].project.relative(folder) for folder in folders], _MOST_IN_A_LABEL)
    return Trial(
        specs=_given(move.after for move in moves),
        label=label,
        before=_given(move.before for move in moves),
        removed=_given(move.removed for move in moves),
        folders=folders if others else (),
        other_folders=others,
        problem=moves[0].problem,
        notes=_given(move.note for move in moves),
    )


def _label(moves: tuple[Move, ...]) -> str:
    return listed(_given(move.label for move in moves) or [move.name for move in moves], _MOST_IN_A_LABEL)


def _given(texts: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for text in texts if text))
