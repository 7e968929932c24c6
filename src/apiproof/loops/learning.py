"""The learning state: it passes once each target is proven, and blocks on one that is refuted or will not prove."""

from __future__ import annotations

from apiproof.loops import template
from apiproof.loops.definition import BLOCKED, DEFAULT_MAX_RETRIES, YES, State
from apiproof.loops.effects import Effects
from apiproof.loops.results import Result
from apiproof.loops.targets import targets_of
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for_target
from apiproof.registry.record import FAIL, MISSING, PROVEN, REFUTED, STALE, UNTESTED, Claim
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


class _RegistryView:
    """What the registry says of each target, read once. Make a new one whenever a record may have changed."""

    def __init__(self, root: str) -> None:
        self.project = Project(root)
        self._evidence_by_target: dict[str, Evidence] = {}

    def evidence(self, target: str) -> Evidence:
        if target not in self._evidence_by_target:
            self._evidence_by_target[target] = evidence_for_target(target, self.project)
        return self._evidence_by_target[target]

    def state(self, target: str) -> str:
        return self.evidence(target).state.name

    def is_refuted(self, target: str, claims: list[str]) -> bool:
        if self.state(target) == PROVEN:
            return bool(self.claims_with(FAIL, target, claims))
        return self.state(target) == REFUTED

    def claims_with(self, result: str, target: str, claims: list[str]) -> list[str]:
        """Those of the claims that have this result on record. The best record has the last word."""
        results = {}
        for record, _ in reversed(self.evidence(target).records):
            for assertion in record.assertions:
                results[assertion.key] = assertion.result
        return [claim for claim in claims if results.get(Claim(claim, result).key, UNTESTED) == result]


class Learning:
    """`progress` is in the checkpoint, so that a resumed run repeats no attempt and no event."""

    def __init__(
        self, effects: Effects, progress: dict[str, Any], emit: Callable[..., None], commit: Callable[[], None]
    ) -> None:
        self._effects = effects
        self._emit = emit
        self._commit = commit
        self._emitted: list[str] = progress.setdefault("said", [])
        self._attempts: dict[str, int] = progress.setdefault("attempts", {})
        # Targets whose record may say "proven", though the last attempt could not bear that out.
        self._doubted: list[str] = progress.setdefault("doubted", [])
        self._registry = _RegistryView(effects.root)

    def run(self, state: State, scope: dict[str, Any]) -> Result:
        self._registry.project.require_config()
        targets = targets_of(state, scope)
        max_attempts = _max_attempts(state, scope)
        for target, claims in targets.to_assume.items():
            self._effects.assume(target, claims)
        for target in targets.to_prove:
            self._effects.prepare_target(target)
        if targets.to_assume:
            self._reread_registry()
        outcome = self._settle_all(targets.to_prove, max_attempts)
        if not state.capture:
            return Result(outcome, {})
        return Result(outcome, self._describe(targets.to_prove))

    def _settle_all(self, claims_by_target: dict[str, list[str]], max_attempts: int) -> str:
        # A target that is refuted already comes first, so that nothing is spent on the others.
        ordered = sorted(claims_by_target, key=lambda name: not self._registry.is_refuted(name, claims_by_target[name]))
        for target in ordered:
            if reason := self._settle(target, claims_by_target[target], max_attempts):
                self._emit_once("learning_blocked", target=target, reason=reason)
                return BLOCKED
        self._emit_once("learning_complete", targets=list(claims_by_target))
        return YES

    def _settle(self, target: str, claims: list[str], max_attempts: int) -> str | None:
        """Tries to prove the target until it passes or blocks. Returns why it blocks, if it does."""
        if _event_key("learning_target_proven", target) in self._emitted:
            return None
        while not self._registry.is_refuted(target, claims):
            attempts = self._attempts.get(target, 0)
            may_test_claims = attempts == 0 and max_attempts > 0  # a claim gets one attempt, and is then assumed
            if not self._needs_attempt(target, claims, may_test_claims=may_test_claims):
                self._accept(target, claims)
                return None
            if attempts > 0 and attempts >= max_attempts:
                return "retries_exhausted"
            cause = MISSING if self._registry.state(target) == MISSING else STALE
            self._emit_once("learning_target_stale", attempts, target=target, cause=cause)
            if max_attempts == 0:
                return "not_tried"
            self._emit_once("learning_explore_invoked", attempts, target=target, attempt=attempts + 1)
            self._commit()
            self._attempt(target, claims)
            self._attempts[target] = attempts + 1
        self._emit_once("learning_target_refuted", target=target)
        return "refuted"

    def _needs_attempt(self, target: str, claims: list[str], *, may_test_claims: bool) -> bool:
        if self._registry.state(target) != PROVEN or target in self._doubted:
            return True
        return may_test_claims and bool(self._registry.claims_with(UNTESTED, target, claims))

    def _accept(self, target: str, claims: list[str]) -> None:
        untested = self._registry.claims_with(UNTESTED, target, claims)
        if untested:
            self._effects.assume(target, untested)
            self._reread_registry()
            self._emit_once("learning_target_proven", target=target, assumed=untested)
        else:
            self._emit_once("learning_target_proven", target=target)

    def _attempt(self, target: str, claims: list[str]) -> None:
        with self._effects.lock_for(target):
            self._reread_registry()  # another run may have settled it while this one waited
            if not self._needs_attempt(target, claims, may_test_claims=True):
                return
            if self._registry.is_refuted(target, claims):
                return
            untested = self._registry.claims_with(UNTESTED, target, claims)
            is_trusted = self._effects.prove(self._name_to_prove(target, claims), untested)
            self._reread_registry()
            self._update_doubt(target, is_trusted)

    def _name_to_prove(self, target: str, claims: list[str]) -> str:
        """With no claim of its own, a target is proven again through the best record that covers it."""
        records = self._registry.evidence(target).records
        if claims or not records:
            return target
        best_record, _ = records[0]
        return best_record.target

    def _update_doubt(self, target: str, is_trusted: bool) -> None:
        """Once a target is doubted, only a record that comes from a real run clears it."""
        was_run = any(record.has_valid_receipt for record, _ in self._registry.evidence(target).records)
        was_doubted = target in self._doubted
        if was_doubted:
            self._doubted.remove(target)
        if not is_trusted or (was_doubted and not was_run):
            self._doubted.append(target)

    def _reread_registry(self) -> None:
        self._registry = _RegistryView(self._effects.root)

    def _emit_once(self, event: str, attempts_so_far: int | None = None, /, **fields: Any) -> None:
        key = _event_key(event, fields.get("target", ""), attempts_so_far)
        if key not in self._emitted:
            self._emitted.append(key)
            self._emit(event, **fields)

    def _describe(self, targets: Iterable[str]) -> dict[str, str]:
        from apiproof.briefing.facts import about_target

        lines: list[str] = []
        paths: list[str] = []
        for target in targets:
            evidence = self._registry.evidence(target)
            lines += about_target(target, evidence)
            paths += [record.path for record, _ in evidence.records]
        return {"output": "\n".join(lines), "records": "\n".join(paths)}


def _event_key(event: str, target: str, attempts_so_far: int | None = None) -> str:
    """How the checkpoint remembers that an event was emitted."""
    if attempts_so_far is None:
        return f"{event} {target}"
    return f"{event} {target} {attempts_so_far}"


def _max_attempts(state: State, scope: dict[str, Any]) -> int:
    text = template.fill(state.max_retries, scope)
    digits = text.strip() or DEFAULT_MAX_RETRIES
    if not digits.isdecimal():
        raise Undecided(f"max_retries is {one_line(text, 40)!r}, and must be a whole number")
    try:
        may_prove = config.parse_flag(scope[template.CONTEXT]["auto_prove"])
    except ValueError as expected:
        raise Undecided(f"auto_prove must be {expected}") from None
    return int(digits) if may_prove else 0
