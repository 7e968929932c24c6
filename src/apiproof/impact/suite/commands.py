"""Runs a command with one side's packages, in a copy of the project."""

from __future__ import annotations

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from apiproof.impact.sides import Side, Sides
from apiproof.impact.suite.copies import copy_project
from apiproof.impact.suite.copy_node import make_node_modules
from apiproof.impact.suite.copy_python import make_virtualenv_in_copy
from apiproof.impact.suite.failures import Failure, Results, place_in, read_results, whole_run
from apiproof.packages.environments import environments_of
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.source.code import NPM, PYPI
from apiproof.support import files, process, strays
from apiproof.support.errors import Undecided

# Keep the tools that run a command from first putting the locked versions back.
_NO_INSTALLS = {"UV_NO_SYNC": "1", "npm_config_verify_deps_before_run": "false", "NO_COLOR": "1"}


@dataclass(frozen=True)
class Run:
    has_passed: bool
    results: Results
    whole: Failure  # for a failure that is no one test's


class Bench:
    """One side's copy of the project, ready for the command."""

    def __init__(self, side: Side, sides: Sides) -> None:
        self._side = side
        self._copy = copy_project(sides.project, sides.scratch)
        self._outside = os.path.dirname(self._copy.top)
        self._folder = os.path.realpath(".")
        if not files.is_within(self._folder, sides.project.top):
            self._folder = sides.project.root
        self._working_folder = self._copy.place_of(self._folder)
        self._env = {**os.environ, **_NO_INSTALLS, "PYTHONDONTWRITEBYTECODE": "1", "PWD": self._working_folder}
        self._env["TMPDIR"] = tempfile.mkdtemp(dir=sides.scratch, prefix="")
        self._env[strays.VARIABLE] = sides.scratch
        if search_path := os.environ.get("PYTHONPATH"):
            self._env["PYTHONPATH"] = os.pathsep.join(map(self._copy.place_of, search_path.split(os.pathsep)))
        self._add_python(sides)
        self._links = self._add_node(sides)

    def _add_python(self, sides: Sides) -> None:
        """Each virtualenv is at its place in the copy, so that `.venv/bin/pytest` works. The last is the active one."""
        tried = [environment.scope for environment in sides.environments if environment.ecosystem == PYPI]
        folders = [*map(os.path.dirname, self._copy.virtualenvs), *tried, self._folder]
        for folder in folders:
            environment = self._side.at(PYPI, folder)
            assert isinstance(environment, PythonEnvironment)
            installed = environment.without_overlay().prefix
            if not installed and folder not in tried:
                continue
            prefix = self._place_for_virtualenv(installed)
            if not os.path.exists(prefix):
                make_virtualenv_in_copy(environment, prefix, self._copy)
            self._env |= {"VIRTUAL_ENV": prefix, "UV_PROJECT_ENVIRONMENT": prefix}
            self._put_on_path(f"{prefix}/bin")

    def _place_for_virtualenv(self, installed: str | None) -> str:
        for original in self._copy.virtualenvs:
            if installed and os.path.samefile(original, installed):
                return self._copy.place_of(original)
        return f"{self._outside}/virtualenv{(installed or '').replace('/', '-')[-100:]}"

    def _add_node(self, sides: Sides) -> dict[str, str]:
        links: dict[str, str] = {}
        for folder in dict.fromkeys([sides.project.root, *self._copy.node_folders]):
            environment, installed = self._side.at(NPM, folder), environments_of(sides.project).at(NPM, folder)
            assert isinstance(environment, NodeEnvironment)
            assert isinstance(installed, NodeEnvironment)
            if environment.module_folders:
                links |= make_node_modules(environment, installed, self._copy)
        for folder in reversed(list(files.upward(self._working_folder, self._copy.top))):
            self._put_on_path(f"{folder}/node_modules/.bin")
        return links

    def _put_on_path(self, folder: str) -> None:
        self._env["PATH"] = os.pathsep.join([folder, self._env.get("PATH", os.defpath)])

    def run(self, command: str, timeout: float, versions: str) -> Run:
        rows = f"{self._outside}/results.jsonl"
        files.remove(rows)
        in_copy = re.sub(rf"{re.escape(self._copy.original)}(?![\w.-])", lambda _: self._copy.top, command)
        env = {**self._env, "APIPROOF_TEST_RESULTS": rows}
        done = process.run(["/bin/sh", "-c", in_copy], cwd=self._working_folder, timeout=timeout, env=env)
        if done.code is None:
            raise Undecided(
                f"the tests did not finish in {timeout:g} seconds with the {versions} versions (see --timeout)"
            )
        if any(os.path.realpath(link) != os.path.realpath(target) for link, target in self._links.items()):
            raise Undecided("the test command installs packages of its own: give one that only runs the tests")
        output = self._as_in_project(done.text)
        results = read_results(output, self._as_in_project(files.peek(rows)))
        return Run(done.code == 0, results, whole_run(command, output))

    def _as_in_project(self, text: str) -> str:
        """With relative paths, so that the two copies say the same."""
        way_up = "../" * self._working_folder.removeprefix(self._copy.top).count("/")
        return text.replace(f"{Path(self._copy.top).as_uri()}/", way_up).replace(f"{self._copy.top}/", way_up)

    def place_of(self, failure: Failure) -> tuple[str | None, int | None]:
        place = place_in(failure.trace, self._copy.top, self._working_folder)
        if place is None:
            return None, None
        return self._side.project.relative(f"{self._copy.original}/{place[0]}"), place[1]
