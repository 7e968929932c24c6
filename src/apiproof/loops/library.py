"""Finds loops by name or path, and checks each with the loops that it calls."""

from __future__ import annotations

import os

from apiproof.loops import template
from apiproof.loops.definition import GIVEN, SUB_LOOP, Loop, State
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
    """The user's loop of a name takes the place of a built-in one."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.paths = {
            os.path.splitext(name)[0]: f"{folder}/{name}"
            for folder in (BUILT_IN, f"{root}/{LOOPS}")
            for name in files.names_in(folder)
            if name.lower().endswith(SUFFIXES) and not name.startswith(".")
        }

    def path_of(self, name: str, folder: str = ".") -> str:
        """A name, or a file's path from the folder or the root."""
        if name in self.paths:
            return self.paths[name]
        for path in filter(os.path.isfile, (os.path.join(start, name) for start in (folder, self.root))):
            return os.path.realpath(path)
        raise Undecided(f"there is no loop {name!r}. See: apiproof loop list")

    def load(self, path: str) -> Loop:
        if problems := self.problems(path):
            more = f" ({len(problems) - 1} more: see apiproof loop validate)" if problems[1:] else ""
            raise Undecided(problems[0] + more)
        return self.read(path)[0]

    def read(self, path: str) -> tuple[Loop, list[str]]:
        plain, problems = cached("loop", path, lambda inputs: _compile(inputs, path))
        return Loop.from_plain(plain), problems

    def problems(self, path: str) -> list[str]:
        """Each starts with the file that it is in."""
        return list(dict.fromkeys(self._problems([path], set())))

    def shown(self, path: str) -> str:
        return path.removeprefix(f"{self.root}/")

    def called_by(self, state: State, loop: Loop) -> str | None:
        """The sub-loop's file. None if its name is known only at run time."""
        if state.kind != SUB_LOOP or template.references(state.action):
            return None
        return self.path_of(state.action, os.path.dirname(loop.path))

    def _problems(self, trail: list[str], done: set[str]) -> Iterator[str]:
        loop, own = self.read(trail[-1])
        yield from (f"{self.shown(loop.path)}: {problem}" for problem in own)
        for state in loop.states.values():
            place = f"{self.shown(loop.path)}: state {state.name}"
            try:
                path = self.called_by(state, loop)
            except Undecided as error:
                yield f"{place}: {error}"
                continue
            if path in trail:
                names = [self.read(each)[0].name for each in (*trail[trail.index(path) :], path)]
                yield f"{place}: sub-loops call each other in a cycle: {' -> '.join(names)}"
            elif path:
                yield from (f"{place}: {problem}" for problem in _misfits(state, self.read(path)[0]))
                yield from () if path in done else self._problems([*trail, path], done)
        done.add(loop.path)


def _misfits(state: State, called: Loop) -> Iterator[str]:
    given = state.passes or {}
    for name in (name for name in given if name not in (*called.context, *GIVEN) and called.states):
        yield f"`with` sets {name}, an unknown context name in {called.name}"
    for name in (name for name in called.required_inputs if not given.get(name) and not called.context[name]):
        yield f"`with` lacks {name}, which {called.name} requires"


def _compile(inputs: Inputs, path: str) -> tuple[dict[str, Any], list[str]]:
    libraries.load()
    from apiproof.loops import document, parsing

    inputs.watch(path)
    try:
        loop, problems = parsing.parse(document.read(path), path)
    except Undecided as error:
        loop, problems = parsing.parse({}, path)[0], [f"it {error}"]
    return loop.plain(), problems
