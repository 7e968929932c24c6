"""Takes a run from state to state. All that it knows of the run is in the checkpoint, so that it can be resumed."""

from __future__ import annotations

import os

from apiproof.loops import template
from apiproof.loops.definition import (
    BLOCKED,
    BUILT_IN_CONTEXT,
    ERROR,
    LEARNING,
    NO,
    SHELL,
    SUB_LOOP,
    TERMINAL,
    YES,
    Loop,
    State,
)
from apiproof.loops.effects import Effects
from apiproof.loops.frame import Frame
from apiproof.loops.learning import Learning
from apiproof.loops.library import Library
from apiproof.loops.results import ActionFailed, Result
from apiproof.loops.run import BROKEN, DONE, ENDED, FAILED, RUNNING, Run
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def context_for(loop: Loop, overrides: dict[str, str]) -> dict[str, str]:
    context = loop.context | overrides
    for name in loop.required_inputs:
        if not context[name].strip():
            raise Undecided(f"{loop.name} needs a value for {name}: --context {name}=…")
    return context


class Engine:
    def __init__(self, run: Run, effects: Effects) -> None:
        self._run = run
        self._effects = effects
        self._library = Library(effects.root)

    def start(self, loop: Loop, context: dict[str, str]) -> None:
        self._run.checkpoint.update(loop=loop.name, status=RUNNING, stack=[], steps=0)
        self._push(loop, {**context, "run_dir": self._run.folder})
        self._run_to_end()

    def resume(self) -> None:
        self._run.restore()
        if self._run.status in ENDED:
            raise Undecided(f"{self._run.name} has already ended, in {self._run.checkpoint['state']}")
        self._run.checkpoint.update(status=RUNNING, reason=None)
        self._emit("loop_resume")
        self._run_to_end()

    @property
    def _stack(self) -> list[dict[str, Any]]:
        stack: list[dict[str, Any]] = self._run.checkpoint["stack"]
        return stack

    @property
    def _frame(self) -> Frame:
        return Frame(self._stack[-1])

    def _run_to_end(self) -> None:
        while self._run.status == RUNNING:
            try:
                self._step(self._frame)
            except ActionFailed as error:
                self._handle_error(str(error), error.captured)
            except Undecided as error:
                self._handle_error(str(error), {})
        # A run that did no work has nothing to lose, and need not wait for the disk.
        self._run.commit(durable=self._run.checkpoint["steps"] > 0)

    def _step(self, frame: Frame) -> None:
        state = frame.state
        if not frame.is_entered:  # a resumed state was entered before, and is not counted again
            if state.kind != TERMINAL and frame.is_out_of_steps:
                self._end_loop(NO, {}, f"it reached max_steps, {frame.steps}")
                return
            frame.enter()
            self._emit("state_enter")
        values = {name: template.fill(text, frame.scope) for name, text in (state.passes or {}).items()}
        if state.kind == TERMINAL:
            self._end_loop(_outcome_of_terminal(state), values)
        elif state.kind == SUB_LOOP:
            self._call_sub_loop(frame, template.fill(state.action, frame.scope), values)
        elif state.kind == LEARNING:
            learning = Learning(self._effects, frame.progress, self._emit, self._commit_before_work)
            self._leave_state(learning.run(state, frame.scope))
        elif state.kind == SHELL:
            self._leave_state(self._run_shell(state, frame.scope))
        else:
            self._leave_state(self._run_prompt(state, frame.scope))

    def _run_shell(self, state: State, scope: dict[str, Any]) -> Result:
        from apiproof.loops import shell

        self._commit_before_work()
        script, variables = shell.script(state.action, scope)
        log_path = f"{self._run.folder}/logs/{self._run.checkpoint['steps']:03}-{state.name}.log"
        return self._effects.shell(state, script, variables, log_path)

    def _run_prompt(self, state: State, scope: dict[str, Any]) -> Result:
        self._commit_before_work()
        allowed_tools = [template.for_rule(rule, scope) for rule in state.allowed_tools or ()]
        return self._effects.prompt(state, template.for_prompt(state.action, scope), allowed_tools)

    def _commit_before_work(self) -> None:
        """Whatever has finished is on disk before anything else is begun."""
        self._run.checkpoint["steps"] += 1
        self._run.commit()

    def _call_sub_loop(self, caller: Frame, name: str, arguments: dict[str, str]) -> None:
        loop = self._library.load(self._library.path_of(name, os.path.dirname(caller.loop_path)))
        if any(Frame(entry).loop_path == loop.path for entry in self._stack):
            raise Undecided(f"sub-loops call each other in a cycle: {loop.name} is already under way")
        inherited = {key: caller.context[key] for key in BUILT_IN_CONTEXT}
        if loop.context.get("auto_prove", "").lower() == "false":  # a loop that turns proving off keeps it off
            del inherited["auto_prove"]
        self._push(loop, context_for(loop, inherited | arguments))

    def _push(self, loop: Loop, context: dict[str, str]) -> None:
        self._stack.append(Frame.starting(loop, context).entry)
        self._emit("loop_start")

    def _leave_state(self, result: Result) -> None:
        frame = self._frame
        state = frame.state
        if state.capture:
            frame.captured[state.capture] = result.captured
        destination = state.route(result.outcome)
        if destination is None:
            self._end_loop(result.outcome, {}, f"the outcome was {result.outcome}, and there is no route for that")
        else:
            self._emit("route", outcome=result.outcome, to=destination)
            frame.move_to(destination)

    def _end_loop(self, outcome: str, output: dict[str, str], reason: str | None = None) -> None:
        self._emit("loop_complete", success=outcome == YES, reason=reason)
        last_state = self._frame.state.name
        if len(self._stack) == 1:
            status = DONE if outcome == YES else FAILED
            self._run.checkpoint.update(status=status, state=last_state, output=output, reason=reason)
        else:
            self._stack.pop()
            self._leave_state(Result(outcome, {"output": "", **output, "state": last_state}))

    def _handle_error(self, reason: str, captured: dict[str, Any]) -> None:
        """The nearest `on_error` takes it. With none the run stops where it is, and `resume` tries that state again."""
        self._emit("state_error", reason=reason)
        for depth in reversed(range(len(self._stack))):
            if Frame(self._stack[depth]).state.route(ERROR) is not None:
                del self._stack[depth + 1 :]
                self._leave_state(Result(ERROR, {"output": reason, **captured, "error": reason}))
                return
        self._run.checkpoint.update(status=BROKEN, state=self._frame.state.name, reason=reason)

    def _emit(self, event: str, **fields: object) -> None:
        frame = self._frame
        self._run.emit(event, loop=frame.loop_name, state=frame.state.name, depth=len(self._stack) - 1, **fields)


def _outcome_of_terminal(state: State) -> str:
    if not state.failure:
        return YES
    if state.name == BLOCKED:
        return BLOCKED
    return NO
