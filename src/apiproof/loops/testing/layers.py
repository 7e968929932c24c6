"""The layers of `loop test`, each a kind of check."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from apiproof.loops.definition import DEFAULT_MAX_RETRIES, Loop
from apiproof.loops.library import BUILT_IN, Library, is_built_in
from apiproof.loops.run import BROKEN, DONE, EXIT_CODES, FAILED
from apiproof.loops.testing import handover
from apiproof.loops.testing.outcome import Check, Fault
from apiproof.loops.testing.scenario import ANY_TARGET, REAL_RECORD, USER_SCENARIOS, Expectation, Scenario, scenarios_of
from apiproof.loops.testing.scratch import Scratch
from apiproof.loops.testing.trial import Trial
from apiproof.packages.usage import usages
from apiproof.project.project import Project
from apiproof.registry.record import MISSING, PROVEN, REFUTED
from apiproof.support.errors import Undecided


class Layer(IntEnum):
    HANDOVER = 1
    SCENARIOS = 2
    RECENT_IMPORTS = 3
    CRASHES = 4


@dataclass(frozen=True)
class _CanonicalCase:
    """A scenario that every loop with a learning state has to pass."""

    name: str
    initial_state: str
    explorations: list[str]  # the state that each attempt leaves
    expected_status: str
    attempts_per_target: int


_CANONICAL_CASES = (
    _CanonicalCase("all proven", PROVEN, [PROVEN], DONE, attempts_per_target=0),
    _CanonicalCase("missing, then proved", MISSING, [PROVEN], DONE, attempts_per_target=1),
    _CanonicalCase("proved at the second try", MISSING, [MISSING, PROVEN], DONE, attempts_per_target=2),
    _CanonicalCase("refuted", REFUTED, [PROVEN], FAILED, attempts_per_target=0),
)
_TOO_FEW_RETRIES = "max_retries does not allow it"


class LoopTester:
    def __init__(self, path: str, project: Project, scratch: Scratch) -> None:
        self._project = project
        self._scratch = scratch
        self._library = Library(project.root)
        self._loop = self._library.read(path)

    def checks(self, layers: Collection[Layer]) -> Iterator[Check]:
        """An invalid loop fails the first layer, whichever were asked for, and is not run."""
        problems = self._library.problems(self._loop.path)
        if problems or Layer.HANDOVER in layers:
            yield self._check_handover(problems)
        if problems or set(layers) <= {Layer.HANDOVER}:
            return
        base, scenarios = scenarios_of(self._loop, self._project.root)
        self._require_known_states([base, *scenarios])
        if Layer.SCENARIOS in layers:
            yield from self._check_canonical_cases(base, replaced={scenario.name for scenario in scenarios})
            for scenario in scenarios:
                faults = self._trial(scenario).run().faults(scenario.expect, scenario.path)
                yield self._result(Layer.SCENARIOS, scenario.name, faults)
        if Layer.RECENT_IMPORTS in layers:
            yield self._check_recent_import(base)
        if Layer.CRASHES in layers:
            yield self._check_crashes(base)

    def _check_handover(self, problems: list[str]) -> Check:
        if problems:
            faults = [_as_fault(problem) for problem in problems]
        else:
            faults = list(handover.faults(self._loop, self._library))
        return self._result(Layer.HANDOVER, "what each state hands on", faults)

    def _check_canonical_cases(self, base: Scenario, replaced: set[str]) -> Iterator[Check]:
        for case in _CANONICAL_CASES:
            if case.name in replaced:
                continue
            records = {ANY_TARGET: case.initial_state}
            trace = self._trial(replace(base, records=records, explorations={ANY_TARGET: case.explorations})).run()
            target_count = len(trace.initial_record_states)
            if target_count == 0 and not self._is_meant_to_learn():
                faults = trace.faults(Expectation(exit=EXIT_CODES[DONE]), base.path)
                yield self._result(Layer.SCENARIOS, "a plain run", faults)
                return
            if case.attempts_per_target > self._lowest_retry_limit():
                yield self._skipped(Layer.SCENARIOS, case.name, _TOO_FEW_RETRIES)
                continue
            explorations = case.attempts_per_target * max(target_count, 1)
            expect = Expectation(exit=EXIT_CODES[case.expected_status], explorations=explorations)
            yield self._result(Layer.SCENARIOS, case.name, trace.faults(expect, base.path))

    def _check_recent_import(self, base: Scenario) -> Check:
        name = "recent imports"
        package = self._project.part(_latest_import)  # one scan serves all the loops under test
        if package is None:
            return self._skipped(Layer.RECENT_IMPORTS, name, "the project imports no package")
        trace = self._trial(replace(base, records={ANY_TARGET: REAL_RECORD}, target=package)).run()
        record_states = trace.initial_record_states
        if self._lowest_retry_limit() == 0:
            return self._skipped(Layer.RECENT_IMPORTS, name, _TOO_FEW_RETRIES)
        if not record_states and trace.status != BROKEN:
            return self._skipped(Layer.RECENT_IMPORTS, name, "it proves no target")
        if REFUTED in record_states:
            expect = Expectation(exit=EXIT_CODES[FAILED])
        else:
            # A proven target is explored too if the loop has a claim of its own for it, so only a minimum is known.
            unproven = [state for state in record_states if state != PROVEN]
            expect = Expectation(exit=EXIT_CODES[DONE], explorations=max(len(unproven), trace.explorations))
        return self._result(Layer.RECENT_IMPORTS, f"{name}: {package}", trace.faults(expect, base.path))

    def _check_crashes(self, base: Scenario) -> Check:
        path = self._loop.path
        trial = self._trial(replace(base, records={ANY_TARGET: MISSING}))
        uninterrupted = trial.run()
        faults = uninterrupted.faults(Expectation(), path)
        for crash_at in range(1, uninterrupted.crash_points + 1):
            try:
                resumed = trial.crash_and_resume(crash_at)
            except Undecided as error:
                faults.append(Fault(f"crash {crash_at}", "to resume", str(error), path))
                continue
            if difference := uninterrupted.first_difference(resumed, path):
                faults.append(difference)
        name = f"a crash at each of {uninterrupted.crash_points} steps, then resume"
        return self._result(Layer.CRASHES, name, faults)

    def _trial(self, scenario: Scenario) -> Trial:
        # Only the user's own loops can need the user's files.
        return Trial(self._loop, scenario, self._scratch, with_code=not is_built_in(self._loop.path))

    def _result(self, layer: Layer, name: str, faults: list[Fault]) -> Check:
        faults = [replace(fault, file=self._library.display_path(fault.file)) for fault in faults]
        return Check(self._loop.name, layer.value, name, faults)

    def _skipped(self, layer: Layer, name: str, reason: str) -> Check:
        return Check(self._loop.name, layer.value, name, [], skipped=reason)

    def _require_known_states(self, scenarios: list[Scenario]) -> None:
        """A misspelt state in a user's scenario would otherwise pass in silence."""
        paths = []
        for scenario in scenarios:
            paths += self._loops_named_in(scenario.context)
        known: set[str] = set()
        for loop in self._loop_and_callees(paths):
            known.update(loop.states)
        if not os.path.isdir(f"{self._project.root}/{USER_SCENARIOS}"):
            return
        for scenario in scenarios:
            if unknown := {*scenario.answers, *scenario.writes, *scenario.expect.visits} - known:
                raise Undecided(f"a scenario of {self._loop.name} names {min(unknown)}, which is no state")

    def _is_meant_to_learn(self) -> bool:
        """Whether it has a learning state, itself or in a sub-loop, or replaces a built-in loop that has."""
        built_in = f"{BUILT_IN}/{self._loop.name}.yaml"
        paths = [built_in] if os.path.exists(built_in) else []
        return any(_has_targets(loop) for loop in self._loop_and_callees(paths))

    def _loop_and_callees(self, more_paths: list[str]) -> list[Loop]:
        """This loop, those at the paths, and all that they call, by name or by a context value's default."""
        loops: dict[str, Loop] = {}
        pending = deque([self._loop.path, *more_paths])
        while pending:
            path = pending.popleft()
            if path in loops:
                continue
            loop = loops[path] = self._library.read(path)
            for state in loop.states.values():
                if sub_loop_path := self._library.sub_loop_path(state, loop):
                    pending.append(sub_loop_path)
            pending.extend(self._loops_named_in(loop.context))
        return list(loops.values())

    def _loops_named_in(self, context: dict[str, str]) -> list[str]:
        return [self._library.paths[value] for value in context.values() if value in self._library.paths]

    def _lowest_retry_limit(self) -> int:
        limits = [DEFAULT_MAX_RETRIES, self._loop.context.get("max_retries", "")]
        for state in self._loop.states.values():
            limits.append(state.max_retries)
            limits.append((state.passes or {}).get("max_retries", ""))
        return min(int(limit) for limit in limits if limit.isdecimal())


def _has_targets(loop: Loop) -> bool:
    return any(state.targets for state in loop.states.values())


def _as_fault(problem: str) -> Fault:
    """From one of the library's problems, which reads `FILE: TEXT` or `FILE: state NAME…`."""
    file, _, text = problem.partition(": ")
    transition = "-"
    if text.startswith("state "):
        state_name = text.partition(":")[0].removeprefix("state ").split()[0]
        transition = f"{state_name} -> ?"
    return Fault(transition, "a valid loop", text, file)


def _latest_import(project: Project) -> str | None:
    """A package that the most recently changed file imports."""
    package_by_file: dict[str, str] = {}
    for usage in usages(project, lambda *_: None):
        for file in usage.files:
            package_by_file.setdefault(file, usage.package.name)
    if not package_by_file:
        return None
    latest_file = max(package_by_file, key=lambda file: os.path.getmtime(f"{project.root}/{file}"))
    return package_by_file[latest_file]
