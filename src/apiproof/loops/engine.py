"""Takes a run from state to state. Its place is a stack of frames, one for each loop that is under way."""

from __future__ import annotations

import os

from apiproof.loops import template
from apiproof.loops.definition import BLOCKED, ERROR, GIVEN, LEARNING, NO, SHELL, SUB_LOOP, TERMINAL, YES, Loop, State
from apiproof.loops.effects import Effects, Failed, Result
from apiproof.loops.learning import Learning
from apiproof.loops.library import Library
from apiproof.loops.run import BROKEN, DONE, FAILED, RUNNING, Run
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Frame = dict[str, Any]


def context_for(loop: Loop, given: dict[str, str]) -> dict[str, str]:
    context = {**loop.context, **given}
    for name in loop.required_inputs:
        if not context[name].strip():
            raise Undecided(f"{loop.name} needs a value for {name}: --context {name}=…")
    return context


class Engine:
    def __init__(self, run: Run, effects: Effects) -> None:
        self._run, self._effects = run, effects
        self._library = Library(effects.root)

    def start(self, loop: Loop, context: dict[str, str]) -> None:
        self._run.data.update(loop=loop.name, status=RUNNING, stack=[], steps=0)
        self._push(loop, {**context, "run_dir": self._run.folder})
        self._go()

    def resume(self) -> None:
        self._run.load()
        if self._run.data["status"] in (DONE, FAILED):
            raise Undecided(f"{self._run.name} has already ended, in {self._run.data['state']}")
        self._run.data.update(status=RUNNING, reason=None)
        self._emit("loop_resume")
        self._go()

    def _go(self) -> None:
        while self._run.data["status"] == RUNNING:
            frame = self._stack[-1]
            state = State(**frame["loop"]["states"][frame["state"]])
            try:
                if self._enter(frame, state) and (result := self._act(frame, state)):
                    self._leave(result)
            except Undecided as error:
                self._fail(str(error), error.captured if isinstance(error, Failed) else {})
        self._run.commit(durable=self._run.data["steps"] > 0)

    @property
    def _stack(self) -> list[Frame]:
        stack: list[Frame] = self._run.data["stack"]
        return stack

    def _emit(self, event: str, **fields: object) -> None:
        frame = self._stack[-1]
        self._run.emit(event, loop=frame["loop"]["name"], state=frame["state"], depth=len(self._stack) - 1, **fields)

    def _push(self, loop: Loop, context: dict[str, str]) -> None:
        frame = {"loop": loop.plain(), "state": loop.initial, "context": context, "captured": {}, "steps": 0}
        self._stack.append({**frame, "progress": None})
        self._emit("loop_start")

    def _enter(self, frame: Frame, state: State) -> bool:
        """`progress` is None until the state is entered. A learning state is one step, however many tries it takes."""
        if frame["progress"] is None:
            if state.kind != TERMINAL and frame["steps"] >= frame["loop"]["max_steps"]:
                self._end(NO, {}, f"it reached max_steps, {frame['steps']}")
                return False
            frame.update(progress={}, steps=frame["steps"] + 1)
            self._emit("state_enter")
        return True

    def _act(self, frame: Frame, state: State) -> Result | None:
        scope = {"context": frame["context"], "captured": frame["captured"]}
        passed = {name: template.fill(text, scope) for name, text in (state.passes or {}).items()}
        if state.kind == TERMINAL:
            self._end((BLOCKED if state.name == BLOCKED else NO) if state.failure else YES, passed)
            return None
        if state.kind == SUB_LOOP:
            self._call(frame, template.fill(state.action, scope), passed)
            return None
        if state.kind == LEARNING:
            return Learning(self._effects, frame["progress"], self._emit, self._before_work).run(state, scope)
        self._before_work()
        if state.kind == SHELL:
            from apiproof.loops import shell

            log = f"{self._run.folder}/logs/{self._run.data['steps']:03}-{state.name}.log"
            return self._effects.shell(state, *shell.script(state.action, scope), log)
        allowed = [template.for_rule(rule, scope) for rule in state.allowed_tools or ()]
        return self._effects.prompt(state, template.for_prompt(state.action, scope), allowed)

    def _before_work(self) -> None:
        """Whatever has finished is on disk before anything else is begun."""
        self._run.data["steps"] += 1
        self._run.commit()

    def _call(self, frame: Frame, name: str, passed: dict[str, str]) -> None:
        loop = self._library.load(self._library.path_of(name, os.path.dirname(frame["loop"]["path"])))
        if loop.path in (each["loop"]["path"] for each in self._stack):
            raise Undecided(f"sub-loops call each other in a cycle: {loop.name} is already under way")
        inherited = {name: frame["context"][name] for name in GIVEN}
        if loop.context.get("auto_prove", "").lower() == "false":
            del inherited["auto_prove"]
        self._push(loop, context_for(loop, inherited | passed))

    def _leave(self, result: Result) -> None:
        frame = self._stack[-1]
        state = State(**frame["loop"]["states"][frame["state"]])
        if state.capture:
            frame["captured"][state.capture] = result.captured
        route = state.route(result.outcome)
        if route is None:
            self._end(result.outcome, {}, f"the outcome was {result.outcome}, and there is no route for that")
        else:
            self._emit("route", outcome=result.outcome, to=route)
            frame.update(state=route, progress=None)

    def _end(self, outcome: str, output: dict[str, str], reason: str | None = None) -> None:
        self._emit("loop_complete", success=outcome == YES, reason=reason)
        state = self._stack[-1]["state"]
        if len(self._stack) == 1:
            self._run.data.update(status=DONE if outcome == YES else FAILED, state=state, output=output, reason=reason)
        else:
            self._stack.pop()
            self._leave(Result(outcome, {"output": "", **output, "state": state}))

    def _fail(self, reason: str, captured: dict[str, Any]) -> None:
        """The nearest `on_error` takes it. With none the run stops where it is, and `resume` tries that state again."""
        self._emit("state_error", reason=reason)
        states = [frame["loop"]["states"][frame["state"]] for frame in self._stack]
        handlers = [depth for depth, state in enumerate(states) if "on_error" in state["routes"]]
        if handlers:
            del self._stack[handlers[-1] + 1 :]
            self._leave(Result(ERROR, {"output": reason, **captured, "error": reason}))
        else:
            self._run.data.update(status=BROKEN, state=states[-1]["name"], reason=reason)
