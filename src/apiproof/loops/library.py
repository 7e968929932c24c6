"""Finds loops by name or path, and checks each with the loops that it calls."""

from __future__ import annotations

import os

from apiproof.loops import template
from apiproof.loops.definition import BUILT_IN_CONTEXT, SUB_LOOP, Loop, State
from apiproof.support import files, libraries
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

LOOPS = ".loops"
BUILT_IN = os.path.join(os.path.dirname(__file__), "builtin")
SUFFIXES = (".yaml", ".yml")


class Library:
    """The built-in loops and the user's. The user's loop of a name takes the place of a built-in one."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.paths = _loops_in(BUILT_IN) | _loops_in(f"{root}/{LOOPS}")

    def path_of(self, name: str, folder: str = ".") -> str:
        """`name` is a loop's name, or a file's path from the folder or from the root."""
        if name in self.paths:
            return self.paths[name]
        for start in (folder, self.root):
            path = os.path.join(start, name)
            if os.path.isfile(path):
                return os.path.realpath(path)
        raise Undecided(f"there is no loop {name!r}. See: apiproof loop list")

    def load(self, path: str) -> Loop:
        """A loop that is fit to run, as are all that it calls."""
        problems = self.problems(path)
        if not problems:
            return self.read(path)
        first, *others = problems
        if others:
            raise Undecided(f"{first} ({len(others)} more: see apiproof loop validate)")
        raise Undecided(first)

    def read(self, path: str) -> Loop:
        """The loop, valid or not."""
        loop, _ = self.read_with_problems(path)
        return loop

    def read_with_problems(self, path: str) -> tuple[Loop, list[str]]:
        """The loop, and the problems of that one file."""
        plain, problems = cached("loop", path, lambda inputs: _parse_file(inputs, path))
        return Loop.from_plain(plain), problems

    def problems(self, path: str) -> list[str]:
        """Those of the loop and of all that it calls. Each starts with the file that it is in."""
        return list(dict.fromkeys(self._problems_from([path], set())))

    def display_path(self, path: str) -> str:
        return path.removeprefix(f"{self.root}/")

    def sub_loop_path(self, state: State, loop: Loop) -> str | None:
        """None if the state calls no loop, or one whose name is known only at run time."""
        if state.kind != SUB_LOOP or template.references(state.action):
            return None
        return self.path_of(state.action, os.path.dirname(loop.path))

    def _problems_from(self, call_chain: list[str], checked: set[str]) -> Iterator[str]:
        loop, problems = self.read_with_problems(call_chain[-1])
        for problem in problems:
            yield f"{self.display_path(loop.path)}: {problem}"
        for state in loop.states.values():
            yield from self._problems_of_call(state, loop, call_chain, checked)
        checked.add(loop.path)

    def _problems_of_call(self, state: State, loop: Loop, call_chain: list[str], checked: set[str]) -> Iterator[str]:
        place = f"{self.display_path(loop.path)}: state {state.name}"
        try:
            path = self.sub_loop_path(state, loop)
        except Undecided as error:
            yield f"{place}: {error}"
            return
        if path is None:
            return
        if path in call_chain:
            cycle = [*call_chain[call_chain.index(path) :], path]
            names = " -> ".join(self.read(member).name for member in cycle)
            yield f"{place}: sub-loops call each other in a cycle: {names}"
            return
        for problem in _argument_problems(state.passes or {}, self.read(path)):
            yield f"{place}: {problem}"
        if path not in checked:
            yield from self._problems_from([*call_chain, path], checked)


def is_built_in(path: str) -> bool:
    return path.startswith(BUILT_IN)


def _loops_in(folder: str) -> dict[str, str]:
    paths = {}
    for name in files.names_in(folder):
        if name.lower().endswith(SUFFIXES) and not name.startswith("."):
            paths[os.path.splitext(name)[0]] = f"{folder}/{name}"
    return paths


def _argument_problems(arguments: dict[str, str], sub_loop: Loop) -> Iterator[str]:
    if sub_loop.states:  # an unreadable loop has no context either, and is reported by itself
        for name in arguments:
            if name not in sub_loop.context and name not in BUILT_IN_CONTEXT:
                yield f"`with` sets {name}, an unknown context name in {sub_loop.name}"
    for name in sub_loop.required_inputs:
        if not arguments.get(name) and not sub_loop.context[name]:
            yield f"`with` lacks {name}, which {sub_loop.name} requires"


def _parse_file(inputs: Inputs, path: str) -> tuple[dict[str, Any], list[str]]:
    """Runs only on a cache miss, so that a usual run does not pay for importing the YAML parser."""
    libraries.load()
    from apiproof.loops import document, parsing

    inputs.watch(path)
    try:
        loop, problems = parsing.parse(document.read(path), path)
    except Undecided as error:
        loop, _ = parsing.parse({}, path)
        problems = [f"it {error}"]
    return loop.to_plain(), problems
