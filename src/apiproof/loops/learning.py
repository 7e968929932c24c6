"""The learning state: it passes once each target is proven, and blocks on one that is refuted or will not prove."""

from __future__ import annotations

import json

from apiproof.loops import template
from apiproof.loops.definition import BLOCKED, YES, State
from apiproof.loops.effects import Effects, Result
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for_target
from apiproof.registry.record import FAIL, MISSING, PROVEN, REFUTED, UNTESTED, Claim
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MOST_TARGETS = 200


class Learning:
    """`progress` is in the checkpoint, so that a resumed run repeats no attempt and no event."""

    def __init__(
        self, effects: Effects, progress: dict[str, Any], emit: Callable[..., None], commit: Callable[[], None]
    ) -> None:
        self._effects, self._emit, self._commit = effects, emit, commit
        self._said: list[str] = progress.setdefault("said", [])
        self._attempts: dict[str, int] = progress.setdefault("attempts", {})
        self._doubted: list[str] = progress.setdefault("doubted", [])
        self._project = Project(effects.root)

    def run(self, state: State, scope: dict[str, Any]) -> Result:
        self._project.require_config()
        wanted, assumed = _targets(state, scope)
        most = _whole(template.fill(state.max_retries, scope)) * _may_prove(scope["context"]["auto_prove"])
        for target, claims in assumed.items():
            self._effects.assume(target, claims)
        for target in wanted:
            self._effects.look_at(target)
        self._project = Project(self._effects.root) if assumed else self._project
        # One that is refuted already comes first, so that nothing is spent on the others.
        for target in sorted(wanted, key=lambda name: not self._is_refuted(name, wanted[name])):
            if reason := self._settle(target, wanted[target], most):
                self._say("learning_blocked", target=target, reason=reason)
                return self._result(BLOCKED, wanted, state)
        self._say("learning_complete", targets=list(wanted))
        return self._result(YES, wanted, state)

    def _settle(self, target: str, claims: list[str], most: int) -> str | None:
        """Why the target blocks, if it does."""
        while f"learning_target_proven {target}" not in self._said:
            tried = self._attempts.get(target, 0)
            if self._is_refuted(target, claims):
                self._say("learning_target_refuted", target=target)
                return "refuted"
            if not self._needs_a_try(target, claims, may_test=tried == 0 < most):
                if undecided := self._with(target, claims, UNTESTED):
                    self._effects.assume(target, undecided)
                    self._project = Project(self._effects.root)
                self._say("learning_target_proven", target=target, **({"assumed": undecided} if undecided else {}))
                break
            cause = MISSING if self._evidence(target).state.name == MISSING else "stale"
            if tried < most or not tried:
                self._say("learning_target_stale", tried, target=target, cause=cause)
            if tried >= most:
                return "retries_exhausted" if tried else "not_tried"
            self._say("learning_explore_invoked", tried, target=target, attempt=tried + 1)
            self._commit()
            self._try(target, claims)
            self._attempts[target] = tried + 1
        return None

    def _try(self, target: str, claims: list[str]) -> None:
        with self._effects.turn_at(target):
            self._project = Project(self._effects.root)
            if self._needs_a_try(target, claims, may_test=True) and not self._is_refuted(target, claims):
                own = self._evidence(target).records
                name = own[0][0].target if own and not claims else target
                is_sound = self._effects.prove(name, self._with(target, claims, UNTESTED))
                self._project = Project(self._effects.root)
                was_run = any(record.has_valid_receipt for record, _ in self._evidence(target).records)
                is_sound &= was_run or target not in self._doubted
                self._doubted[:] = [it for it in self._doubted if it != target] + [target] * (not is_sound)

    def _needs_a_try(self, target: str, claims: list[str], *, may_test: bool) -> bool:
        is_proven = self._evidence(target).state.name == PROVEN and target not in self._doubted
        return not is_proven or (may_test and bool(self._with(target, claims, UNTESTED)))

    def _is_refuted(self, target: str, claims: list[str]) -> bool:
        state = self._evidence(target).state.name
        return state == REFUTED or (state == PROVEN and bool(self._with(target, claims, FAIL)))

    def _with(self, target: str, claims: list[str], result: str) -> list[str]:
        """Those of the claims that have this result on record."""
        known = {it.key: it.result for record, _ in self._evidence(target).records[::-1] for it in record.assertions}
        return [claim for claim in claims if known.get(Claim(claim, result).key, UNTESTED) == result]

    def _evidence(self, target: str) -> Evidence:
        return self._project.remember(evidence_for_target, target, self._project)

    def _say(self, event: str, *marks: object, **fields: Any) -> None:
        key = " ".join(map(str, [event, fields.get("target", ""), *marks]))
        if key not in self._said:
            self._said.append(key)
            self._emit(event, **fields)

    def _result(self, outcome: str, wanted: dict[str, list[str]], state: State) -> Result:
        from apiproof.briefing.facts import about_target

        found = {target: self._evidence(target) for target in wanted if state.capture}
        lines = [line for target, evidence in found.items() for line in about_target(target, evidence)]
        paths = [record.path for evidence in found.values() for record, _ in evidence.records]
        return Result(outcome, {"output": "\n".join(lines), "records": "\n".join(paths)})


def _targets(state: State, scope: dict[str, Any]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Those to prove, each with the claims that it must bear out; and the claims that are only to be recorded."""
    texts = [template.fill(text, scope) for text in state.targets or ()]
    wanted: dict[str, list[str]] = {}
    assumed: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for entry in (entry for text in texts for entry in (_listed(text) if state.is_csv else [text])):
        fields = entry if isinstance(entry, dict) else {"target": entry}
        target, claim = (one_line(str(fields.get(key) or ""), 1000) for key in ("target", "claim"))
        if isinstance(entry, dict) and not target:
            raise Undecided("an entry in its list of targets has no `target`")
        if target:
            into = assumed if claim and fields.get("testable") is False else wanted
            into.setdefault(spellings.setdefault(target.casefold(), target), []).extend([claim] * bool(claim))
    if not spellings and texts and not all(text.lstrip().startswith("[") for text in texts):
        raise Undecided("it was given no target. To say that there are none, give []")
    if len(spellings) > MOST_TARGETS:
        raise Undecided(f"it is over the limit of {MOST_TARGETS} targets")
    return wanted, assumed


def _listed(text: str) -> list[Any]:
    try:
        return list(json.loads(text)) if text.lstrip().startswith("[") else text.replace("\n", ",").split(",")
    except (ValueError, RecursionError):
        raise Undecided("its targets start with [ and are not a JSON list") from None


def _whole(text: str) -> int:
    if not (text.strip() or "2").isdecimal():
        raise Undecided(f"max_retries is {one_line(text, 40)!r}, and must be a whole number")
    return int(text.strip() or State.max_retries)


def _may_prove(text: str) -> bool:
    try:
        return config.flag(text)
    except ValueError as wanted:
        raise Undecided(f"auto_prove must be {wanted}") from None
