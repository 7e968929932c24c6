"""A scenario in place of the model. Shell actions really run, unless the scenario answers for them."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from apiproof.loops.definition import YES, State
from apiproof.loops.effects import Effects
from apiproof.loops.results import ActionFailed, Result, prompt_result, shell_result
from apiproof.loops.schemas import coerce, properties_of
from apiproof.loops.testing.journal import Activity, Entry, Journal
from apiproof.loops.testing.scenario import ANY_TARGET, REAL_RECORD, Scenario
from apiproof.loops.testing.scratch import Scratch
from apiproof.project.project import Project
from apiproof.project.root import RECORDS
from apiproof.proofs import recording
from apiproof.proofs.proof import Proof
from apiproof.proofs.runner import Run
from apiproof.registry import store
from apiproof.registry.evidence import evidence_for_target
from apiproof.registry.record import FAIL, MISSING, PASS, PROVEN, REFUTED, STALE, Claim, slug
from apiproof.support.errors import Undecided

_DEFAULT_CLAIM = "it works"
_ERROR_EXIT_CODE = 2
_EXAMPLE_BY_TYPE = {"boolean": True, "integer": 1, "number": 1}


class ScriptedEffects(Effects):
    def __init__(self, scratch: Scratch, scenario: Scenario, journal: Journal, before_work: Callable[[], None]) -> None:
        super().__init__(scratch.root)
        self._scratch = scratch
        self._scenario = scenario
        self._journal = journal
        self._before_work = before_work

    def expand(self, value: Any) -> Any:
        """The value with the words TARGET and RECORD replaced, at any depth."""
        text = json.dumps(value).replace("TARGET", _json_escaped(self._scenario.target))
        if "RECORD" in text:
            text = text.replace("RECORD", _json_escaped(self._record_paths()))
        return json.loads(text)

    def _record_paths(self) -> str:
        target = self._scenario.target
        records = evidence_for_target(target, Project(self.root)).records
        return " ".join(record.path for record, _ in records) or f"{RECORDS}/{slug(target)}.md"

    def shell(self, state: State, script: str, variables: dict[str, str], log_path: str) -> Result:
        answer = self._visit(state)
        if answer is None:
            return super().shell(state, script, variables, log_path)
        if not isinstance(answer, dict):
            answer = {"output": answer}
        if not set(answer) <= {"exit", "output"}:
            raise Undecided("a scenario's answer for a shell action has only exit and output")
        exit_text = str(answer.get("exit") or "0")
        exit_code = int(exit_text) if exit_text.isdecimal() else _ERROR_EXIT_CODE
        result = shell_result(exit_code, str(answer.get("output") or ""))
        if exit_text not in ("0", "1"):
            raise ActionFailed(f"it exited with {exit_text}", result.captured)
        return result

    def prompt(self, state: State, text: str, allowed_tools: list[str]) -> Result:
        answer = self._visit(state)
        if answer == "error":
            raise Undecided("Claude Code failed, as scripted")
        if state.schema is None:
            return prompt_result(state, "Done." if answer is None else str(answer), None)
        if answer is None:
            answer = _example(state.schema, self._scenario.target)
        elif isinstance(answer, dict):
            answer = coerce(answer, state.schema)
        if not isinstance(answer, dict):
            answer = None
        return prompt_result(state, "", answer)

    def prepare_target(self, target: str) -> None:
        if self._journal.count(Activity.SAW_TARGET, target):
            return
        initial_state = self._setting_for(target, self._scenario.records, default=PROVEN)
        if initial_state != REAL_RECORD:
            self._write_record(target, initial_state, [])
        evidence = evidence_for_target(target, Project(self.root))
        self._journal.add(Entry(Activity.SAW_TARGET, target, evidence.state.name))

    def prove(self, target: str, claims: list[str]) -> bool:
        self._before_work()
        states = self._setting_for(target, self._scenario.explorations, default=None) or [PROVEN]
        attempt = self._journal.count(Activity.EXPLORED_TARGET, target)
        self._write_record(target, _nth_or_last(states, attempt), claims)
        self._journal.add(Entry(Activity.EXPLORED_TARGET, target))
        return True

    def _visit(self, state: State) -> Any:
        """Notes the visit, writes the state's files, and returns the scenario's answer if it has one."""
        self._before_work()
        visit = self._journal.count(Activity.RAN_STATE, state.name)
        self._journal.add(Entry(Activity.RAN_STATE, state.name))
        self._scratch.write(self.expand(self._scenario.writes.get(state.name, {})))
        answer = self.expand(self._scenario.answers.get(state.name))
        if answer and isinstance(answer, list):
            return _nth_or_last(answer, visit)
        return answer

    def _setting_for(self, target: str, settings: dict[str, Any], default: Any) -> Any:
        return self.expand(settings).get(target, settings.get(ANY_TARGET, default))

    def _write_record(self, target: str, record_state: str, claims: list[str]) -> None:
        if record_state == MISSING:
            return
        result = FAIL if record_state == REFUTED else PASS
        results = [Claim(claim, result) for claim in claims or [_DEFAULT_CLAIM]]
        proof = Proof("# scripted\n", ".py", self.root)
        run = Run(claims=results, packages=[], runtime=None, output="", problem=None)
        record, _ = recording.save(target, proof, run, Project(self.root))
        if record_state == STALE:
            store.mark_stale(self.root, record)


def _json_escaped(text: str) -> str:
    return json.dumps(text)[1:-1]


def _nth_or_last(items: list[Any], index: int) -> Any:
    return items[min(index, len(items) - 1)]


def _example(schema: Any, text: str) -> Any:
    """An answer that fits the schema, for a state that the scenario says nothing of. `text` fills its strings."""
    if not isinstance(schema, dict):
        return text
    if choices := schema.get("enum"):
        return YES if YES in choices else choices[0]
    schema_type = str(schema.get("type"))
    if schema_type == "object":
        answer = {}
        for key, inner in properties_of(schema).items():
            answer[key] = _example(inner, YES if key == "verdict" else text)
        return answer
    if schema_type == "array":
        return [_example(schema.get("items"), text)]
    return _EXAMPLE_BY_TYPE.get(schema_type, text)
