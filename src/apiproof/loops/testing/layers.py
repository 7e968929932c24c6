"""The layers of `loop test`. The fifth is the report."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from itertools import zip_longest

from apiproof.loops.definition import Loop
from apiproof.loops.library import BUILT_IN, LOOPS, Library
from apiproof.loops.run import BROKEN
from apiproof.loops.testing import handover
from apiproof.loops.testing.outcome import Check, Fault
from apiproof.loops.testing.scenario import ANY, Scenario, scenarios_of
from apiproof.loops.testing.scratch import Scratch
from apiproof.loops.testing.scripted import AS_IT_IS
from apiproof.loops.testing.trial import Trace, trial
from apiproof.packages.usage import usages
from apiproof.project.project import Project
from apiproof.registry.record import MISSING, PROVEN, REFUTED
from apiproof.support.errors import Undecided

# The state at the start, what the tries leave, the exit status, and the tries for each target.
_CANONICAL = {
    "all proven": (PROVEN, [PROVEN], 0, 0),
    "missing, then proved": (MISSING, [PROVEN], 0, 1),
    "proved at the second try": (MISSING, [MISSING, PROVEN], 0, 2),
    "refuted": (REFUTED, [PROVEN], 1, 0),
}


class Layers:
    def __init__(self, path: str, project: Project, scratch: Scratch) -> None:
        self._library, self._project, self._scratch = Library(project.root), project, scratch
        self._loop = self._library.read(path)[0]
        # Only the user's own loops can need the user's files.
        self._with_code = not path.startswith(BUILT_IN)

    def checks(self, layers: Collection[int]) -> Iterator[Check]:
        loop = self._loop
        problems = [problem.partition(": ") for problem in self._library.problems(loop.path)]
        if problems or 1 in layers:
            invalid = [Fault(_place(text), "a valid loop", text, file) for file, _, text in problems]
            yield self._check(1, "what each state hands on", invalid or list(handover.faults(loop, self._library)))
        if problems or not {2, 3, 4} & set(layers):
            return
        base, written = scenarios_of(loop, self._project.root)
        self._check_names([base, *written])
        if 2 in layers:
            yield from self._canonical(base, {scenario.name for scenario in written})
            for scenario in written:
                yield self._check(2, scenario.name, list(self._trial(scenario).faults(scenario.expect, scenario.path)))
        if 3 in layers:
            yield self._fresh(base)
        if 4 in layers:
            yield self._crashes(base.replace(records={ANY: MISSING}))

    def _check(self, layer: int, name: str, faults: list[Fault], skipped: str = "") -> Check:
        shown = [fault.replace(file=self._library.shown(fault.file)) for fault in faults]
        return Check(self._loop.name, layer, name, shown, skipped)

    def _trial(self, scenario: Scenario, crash_at: int | None = None) -> Trace:
        return trial(self._loop, scenario, self._scratch, self._with_code, crash_at)

    def _canonical(self, base: Scenario, replaced: set[str]) -> Iterator[Check]:
        for name, (start, tries, code, times) in _CANONICAL.items():
            if name not in replaced:
                trace = self._trial(base.replace(records={ANY: start}, explorations={ANY: tries}))
                if not trace.count("saw") and not self._must_learn():
                    yield self._check(2, "a plain run", list(trace.faults({"exit": 0}, base.path)))
                    return
                if times > self._fewest_tries():
                    yield self._check(2, name, [], "max_retries does not allow it")
                    continue
                expect = {"exit": code, "explorations": times * max(trace.count("saw"), 1)}
                yield self._check(2, name, list(trace.faults(expect, base.path)))

    def _family(self, *more: Loop) -> list[Loop]:
        """The loop and all that it calls, by name or by a context value's default."""
        loops = [self._loop, *more]
        for loop in loops:
            called = {self._library.called_by(state, loop) for state in loop.states.values()}
            called |= {self._library.paths.get(value) for value in loop.context.values()}
            loops += [self._library.read(path)[0] for path in called - {each.path for each in loops} if path]
        return loops

    def _check_names(self, scenarios: list[Scenario]) -> None:
        """A slip in a user's scenario would otherwise pass in silence."""
        given = (self._library.paths.get(value) for it in scenarios for value in it.context.values())
        loops = self._family(*(self._library.read(path)[0] for path in given if path))
        known = {name for loop in loops for name in loop.states}
        for scenario in scenarios if os.path.isdir(f"{self._project.root}/{LOOPS}/tests") else ():
            if unknown := sorted({*scenario.answers, *scenario.writes, *scenario.expect.get("visits", ())} - known):
                raise Undecided(f"a scenario of {self._loop.name} names {unknown[0]}, which is no state")

    def _must_learn(self) -> bool:
        """One that has a learning state, itself or below, or that stands in for a built-in one that has."""
        original = f"{BUILT_IN}/{self._loop.name}.yaml"
        loops = self._family(*([self._library.read(original)[0]] if os.path.exists(original) else []))
        return any(state.targets for loop in loops for state in loop.states.values())

    def _fewest_tries(self) -> int:
        states = self._loop.states.values()
        limits = [it.get("max_retries", "") for it in (self._loop.context, *(state.passes or {} for state in states))]
        return min(int(it) for it in ["2", *limits, *(state.max_retries for state in states)] if it.isdecimal())

    def _fresh(self, base: Scenario) -> Check:
        package = self._project.remember(_latest_import, self._project)
        if package is None:
            return self._check(3, "recent imports", [], "the project imports no package")
        trace = self._trial(base.replace(records={ANY: AS_IT_IS}, target=package))
        states = [entry[2] for entry in trace.journal if entry[0] == "saw"]
        if not self._fewest_tries():
            return self._check(3, "recent imports", [], "max_retries does not allow it")
        if not states and trace.ending["status"] != BROKEN:
            return self._check(3, "recent imports", [], "it proves no target")
        is_refuted = REFUTED in states
        # A proven target is explored too where the loop has a claim of its own for it, so only the least is known.
        least = 0 if is_refuted else sum(state != PROVEN for state in states)
        faults = trace.faults({"exit": int(is_refuted), "explorations": max(least, trace.count("explored"))}, base.path)
        return self._check(3, f"recent imports: {package}", list(faults))

    def _crashes(self, scenario: Scenario) -> Check:
        whole = self._trial(scenario)
        faults = list(whole.faults({}, self._loop.path))
        for stop in range(1, whole.stops + 1):
            try:
                faults += _differences(whole, self._trial(scenario, stop), self._loop.path)
            except Undecided as error:
                faults.append(Fault(f"crash {stop}", "to resume", str(error), self._loop.path))
        return self._check(4, f"a crash at each of {whole.stops} steps, then resume", faults)


def _differences(whole: Trace, resumed: Trace, file: str) -> list[Fault]:
    for place, (wanted, found) in enumerate(zip_longest(whole.events, resumed.events)):
        if wanted != found:
            return [Fault(whole.transition(place), f"after a crash too, {wanted}", str(found), file)]
    if whole.journal != resumed.journal:
        return [Fault(whole.transition(), f"after a crash too, {whole.journal}", str(resumed.journal), file)]
    return []


def _place(problem: str) -> str:
    return (
        problem.partition(":")[0].removeprefix("state ").split()[0] + " -> ?" if problem.startswith("state ") else "-"
    )


def _latest_import(project: Project) -> str | None:
    """A package that the most recently changed file imports."""
    used = [(file, use.package.name) for use in usages(project, lambda *_: None) for file in use.files]
    return max(used, key=lambda pair: os.path.getmtime(f"{project.root}/{pair[0]}"))[1] if used else None
