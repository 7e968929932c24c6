"""At the end of a turn, or of a sub-agent: close it, and check what it changed."""

from __future__ import annotations

from apiproof.hooks import subagents
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.hooks.turn import Turn, discard_turn, load_turns, own_turns, save_turn


def answer(event: Event) -> Answer:
    """A sub-agent that was killed had no check of its own, so its work is checked here."""
    event.notices += subagents.take_notices(event)
    running = subagents.running(event)
    turns = load_turns(event)
    ended = [turn for turn in turns if not turn.agent or turn.agent not in running]
    return _close(ended, [turn for turn in turns if turn not in ended], event)


def of_subagent(event: Event) -> Answer:
    if not event.agent:
        return SILENCE
    result = _close(own_turns(event), [], event)
    for notice in filter(None, [*event.notices, result.to_user]):
        subagents.keep_notice(event, notice)
    event.notices.clear()
    return result.replace(to_user="")


def _close(turns: list[Turn], ongoing: list[Turn], event: Event) -> Answer:
    if not turns:  # the gate is off, or there is no git, so the check is not worth importing
        return SILENCE
    from apiproof.hooks.stop_check import check_turns

    turns = [turn.replace(is_open=False) for turn in turns]
    for turn in turns:
        save_turn(event, turn)
    result = check_turns(turns, ongoing, event)
    for turn in turns:
        if result.decision:
            save_turn(event, turn.replace(sent_back=True))
        elif turn.agent:
            discard_turn(event, turn)
    return result
