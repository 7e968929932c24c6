"""At the end of a turn: close it, and check what it changed."""

from __future__ import annotations

from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.hooks.turn import load_turn, save_turn


def answer(event: Event) -> Answer:
    turn = load_turn(event)
    if turn is None:  # the gate is off, or there is no git, so the check is not worth importing
        return SILENCE
    from apiproof.hooks.stop_check import check_turn

    turn = turn.replace(is_open=False)
    save_turn(event, turn)
    return check_turn(turn, event)
