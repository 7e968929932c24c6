"""A scenario in place of the model. Shell actions really run, unless the scenario answers for them."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from apiproof.loops.definition import State
from apiproof.loops.document import typed
from apiproof.loops.effects import Effects, Failed, Result, prompt_result, shell_result
from apiproof.loops.testing.scenario import ANY, Scenario
from apiproof.loops.testing.scratch import Scratch
from apiproof.project.project import Project
from apiproof.project.root import RECORDS
from apiproof.proofs import recording
from apiproof.proofs.proof import Proof
from apiproof.proofs.runner import Run
from apiproof.registry import store
from apiproof.registry.evidence import evidence_for_target
from apiproof.registry.record import FAIL, MISSING, PASS, PROVEN, REFUTED, STALE, Claim, slug
from apiproof.support import files
from apiproof.support.errors import Undecided

AS_IT_IS = "as it is"  # the project's own record
_CLAIM = "it works"


class Scripted(Effects):
    """What it has done is in a file, so that it carries over a crash."""

    def __init__(self, scratch: Scratch, scenario: Scenario, journal: str, before_work: Callable[[], None]) -> None:
        super().__init__(scratch.root)
        self._scratch, self._scenario, self._journal, self._before_work = scratch, scenario, journal, before_work

    def done(self, *start: str) -> list[list[str]]:
        entries = map(json.loads, files.peek(self._journal).splitlines())
        return [entry for entry in entries if entry[: len(start)] == list(start)]

    def filled(self, value: Any) -> Any:
        """With the words TARGET and RECORD replaced."""
        target = self._scenario.target
        records = evidence_for_target(target, Project(self.root)).records if "RECORD" in str(value) else ()
        words = {"TARGET": target, "RECORD": " ".join(it.path for it, _ in records) or f"{RECORDS}/{slug(target)}.md"}
        text = json.dumps(value)
        for word, meaning in words.items():
            text = text.replace(word, json.dumps(meaning)[1:-1])
        return json.loads(text)

    def shell(self, state: State, script: str, variables: dict[str, str], log: str) -> Result:
        answer = self._answer(state)
        if answer is None:
            return super().shell(state, script, variables, log)
        fields = answer if isinstance(answer, dict) else {"output": answer}
        if not set(fields) <= {"exit", "output"}:
            raise Undecided("a scenario's answer for a shell action has only exit and output")
        code = str(fields.get("exit") or "0")
        result = shell_result(int(code) if code.isdecimal() else 2, str(fields.get("output") or ""))
        if code not in ("0", "1"):
            raise Failed(f"it exited with {code}", result.captured)
        return result

    def prompt(self, state: State, text: str, allowed: list[str]) -> Result:
        answer = self._answer(state)
        if answer == "error":
            raise Undecided("Claude Code failed, as scripted")
        if state.schema is None:
            return prompt_result(state, "Done." if answer is None else str(answer), None)
        given = _example(state.schema, self._scenario.target) if answer is None else typed(answer, state.schema)
        return prompt_result(state, "", given if isinstance(given, dict) else None)

    def look_at(self, target: str) -> None:
        if not self.done("saw", target):
            wanted = self._for(self._scenario.records, target, PROVEN)
            if wanted != AS_IT_IS:
                self._leave(target, wanted, [])
            self._note("saw", target, evidence_for_target(target, Project(self.root)).state.name)

    def prove(self, target: str, claims: list[str]) -> bool:
        self._before_work()
        tries = self._for(self._scenario.explorations, target, [PROVEN]) or [PROVEN]
        self._leave(target, tries[min(len(self.done("explored", target)), len(tries) - 1)], claims)
        self._note("explored", target)
        return True

    def _answer(self, state: State) -> Any:
        self._before_work()
        visit = len(self.done("ran", state.name))
        self._note("ran", state.name)
        self._scratch.write(self.filled(self._scenario.writes.get(state.name, {})))
        answer = self.filled(self._scenario.answers.get(state.name))
        return answer[min(visit, len(answer) - 1)] if answer and isinstance(answer, list) else answer

    def _for(self, table: dict[str, Any], target: str, default: Any) -> Any:
        return self.filled(table).get(target, table.get(ANY, default))

    def _leave(self, target: str, state: str, claims: list[str]) -> None:
        if state != MISSING:
            stated = [Claim(claim, FAIL if state == REFUTED else PASS) for claim in claims or [_CLAIM]]
            proof = Proof("# scripted\n", ".py", self.root)
            record, _ = recording.save(target, proof, Run(stated, [], None, "", None), Project(self.root))
            if state == STALE:
                store.mark_stale(self.root, record)

    def _note(self, *entry: str) -> None:
        with open(self._journal, "a") as file:
            file.write(json.dumps(entry) + "\n")


def _example(schema: Any, text: str) -> Any:
    """An answer that fits, for a state that the scenario says nothing of."""
    schema = schema if isinstance(schema, dict) else {}
    if choices := schema.get("enum"):
        return "yes" if "yes" in choices else choices[0]
    if schema.get("type") == "object":
        fields = (schema.get("properties") or {}).items()
        return {key: _example(inner, "yes" if key == "verdict" else text) for key, inner in fields}
    examples = {"array": [_example(schema.get("items"), text) if "items" in schema else text], "boolean": True}
    return (examples | {"integer": 1, "number": 1}).get(str(schema.get("type")), text)
