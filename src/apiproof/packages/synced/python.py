"""Makes a virtualenv outside the project, with what a folder or a script has locked or else declares."""

from __future__ import annotations

import os
from dataclasses import replace

from apiproof.packages.package import canonical
from apiproof.packages.python import requirements_file
from apiproof.packages.python.dependencies import applies, declared_in, for_pip
from apiproof.packages.python.layout import BUILD_FILES
from apiproof.packages.python.overlay import make_virtualenv
from apiproof.packages.python.pip import Pip, pip_for
from apiproof.packages.python.sources import uv
from apiproof.packages.python.sources.choice import sources_for, sources_for_script
from apiproof.packages.python.sources.model import Sources
from apiproof.packages.synced import python_pins, pythons
from apiproof.packages.synced.store import Outcome
from apiproof.packages.synced_state import script_header
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support import files
from apiproof.support.documents import at, string, strings
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import parse_toml, read_text, read_toml

LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")
_SIGNS_OF_A_FAILING_INDEX = ("the index at ", "it took too long")


class PythonJob:
    ecosystem = PYPI

    def __init__(self, project: Project, home: str) -> None:
        self.subject = home
        self.members = uv.members(home)[1:]
        self._project = project
        self._lock = next((f"{home}/{name}" for name in LOCK_FILES if os.path.isfile(f"{home}/{name}")), None)

    def inputs(self) -> list[str]:
        paths = [f"{self.subject}/{name}" for name in (*LOCK_FILES, *pythons.VERSION_FILES)]
        if not self._lock:
            for folder in [self.subject, *self.members]:
                paths += [folder, *(f"{folder}/{name}" for name in ("requirements", *sorted(BUILD_FILES)))]
                for content in requirements_file.read_all(folder):
                    paths += content.paths
        return paths

    def install(self, build: str) -> Outcome:
        outcome = Outcome()
        manifest = read_toml(f"{self.subject}/pyproject.toml")
        required = at(manifest, "project", "requires-python") or at(
            manifest, "tool", "poetry", "dependencies", "python"
        )
        python = _make_empty(self._project, self.subject, string(required), build, outcome)
        sources = sources_for(self._project, self.subject, build, None)
        installer = _Installer(build, sources, outcome)
        if self._lock:
            installer.install_locked(self._lock, python)
        else:
            installer.install(self._declared(python, sources), is_complete=False)
        outcome.origin = f"{os.path.basename(self._lock or 'the declared versions')}, on Python {python}"
        return outcome

    def _declared(self, python: str, sources: Sources) -> dict[str, list[str]]:
        """The first file that names a package decides, since requirements-old.txt may contradict requirements.txt."""
        specs: dict[str, list[str]] = {}
        own_names = set()
        for folder in [self.subject, *self.members]:
            own_names.add(canonical(string(at(read_toml(f"{folder}/pyproject.toml"), "project", "name"))))
            contents = sorted(requirements_file.read_all(folder), key=lambda content: content.paths[0].endswith(".in"))
            for content in contents:
                specs = _listed_in(content, python, sources) | specs
            read_files = {path for content in contents for path in content.paths}
            in_manifests: dict[str, list[str]] = {}
            for dependency in declared_in(folder, python):
                if dependency.file not in read_files:
                    spec = f"{dependency.name}[{','.join(dependency.extras)}]{for_pip(dependency.range)}"
                    in_manifests.setdefault(dependency.name, []).append(spec)
            specs |= {name: texts for name, texts in in_manifests.items() if name not in specs}
        return {name: texts for name, texts in specs.items() if name not in own_names}


class ScriptJob:
    ecosystem = PYPI
    members = ()

    def __init__(self, project: Project, script: str) -> None:
        self.subject = script
        self._project = project
        self._lock = f"{script}.lock"  # as `uv lock --script` writes it

    def inputs(self) -> list[str]:
        return [self.subject, self._lock]

    def install(self, build: str) -> Outcome:
        outcome = Outcome()
        header = parse_toml(script_header(read_text(self.subject)), "its header")
        folder = os.path.dirname(self.subject)
        python = _make_empty(self._project, folder, string(header.get("requires-python")), build, outcome)
        sources = sources_for_script(self._project, self.subject, build)
        specs: dict[str, list[str]] = {}
        for text in strings(header.get("dependencies")):
            requirement = requirements_file.parse_requirement(text)
            if requirement is None:
                raise Undecided(f"its header has {text!r}, which is not a requirement such as httpx>=0.28")
            if applies(requirement.marker, python):
                specs.setdefault(canonical(requirement.name), []).append(text)
        installer = _Installer(build, sources, outcome)
        if python_pins.is_lock_of(self._lock, specs):
            installer.install_locked(self._lock, python)
            outcome.origin = f"{os.path.basename(self._lock)}, on Python {python}"
        else:
            installer.install(specs, is_complete=False)
            outcome.origin = f"its header, on Python {python}"
        return outcome


def _make_empty(project: Project, folder: str, required: str, build: str, outcome: Outcome) -> str:
    """Returns the version of its Python."""
    release, file = pythons.named_release(project.folders_above(folder))
    python = pythons.choose(project, release, required, build)
    if release and not python.version.startswith(f"{release}."):
        outcome.notes.append(f"{file} names Python {release}, but none that fits was found on this machine")
    make_virtualenv(build, python.path, build)
    return python.version


def _listed_in(content: requirements_file.RequirementsFile, python: str, sources: Sources) -> dict[str, list[str]]:
    """The lines of a file of constraints are added to the sources, since they install nothing."""
    specs: dict[str, list[str]] = {}
    for line in content.lines:
        requirement = line.requirement
        if line.file in content.constraint_paths:
            sources.constraints.append(str(requirement))
        elif applies(requirement.marker, python):
            specs.setdefault(canonical(requirement.name), []).append(str(requirement))
    return specs


class _Installer:
    """One package that cannot be built here, such as a database's driver, must not keep all the others out."""

    def __init__(self, build: str, sources: Sources, outcome: Outcome) -> None:
        self._build = build
        self._sources = sources
        self._outcome = outcome
        self._specs: dict[str, list[str]] = {}
        self._is_complete = False

    def install_locked(self, lock: str, python: str) -> None:
        specs = {}
        for pin in python_pins.read(lock, python):
            specs[pin.name] = [f"{pin.name}=={pin.version}"]
            if pin.source:
                self._sources.refuse_unindexed(pin.name, lock)
            elif not requirements_file.parse_requirement(specs[pin.name][0]) or " " in specs[pin.name][0]:
                raise Undecided(f"{os.path.basename(lock)} has no valid version for {pin.name}")
        self._sources.overrides = self._sources.constraints = []  # the lock file has them worked in
        self.install(specs, is_complete=True)

    def install(self, specs: dict[str, list[str]], *, is_complete: bool) -> None:
        """`specs` are by canonical name. If they are complete, what the packages depend on is not looked at."""
        self._is_complete = is_complete
        for name, texts in specs.items():
            if name in self._sources.refusals:
                self._outcome.left_out.append(self._sources.refusals[name])
            else:
                self._specs[name] = texts
        self._install_what_can_be(list(self._specs))
        if self._outcome.failures and not self._outcome.count:
            raise Undecided(self._outcome.failures[0])
        files.remove(f"{self._build}/constraints.txt")

    def _install_what_can_be(self, names: list[str]) -> None:
        texts = [text for name in names for text in self._specs[name]]
        try:
            versions = self._pip_for(names).install_as_given(texts, self._build, is_complete=self._is_complete)
            self._outcome.count += len(versions)
        except Undecided as error:
            if any(sign in str(error) for sign in _SIGNS_OF_A_FAILING_INDEX):
                raise
            if len(names) == 1:
                self._outcome.failures.append(f"{names[0]} could not be installed: {error}")
                return
            middle = len(names) // 2
            self._install_what_can_be(names[:middle])
            self._install_what_can_be(names[middle:])

    def _pip_for(self, names: list[str]) -> Pip:
        """The other packages may come along as dependencies, and must then have their versions too."""
        limits = list(self._sources.constraints)
        for name in self._specs.keys() - names:
            for requirement in filter(None, map(requirements_file.parse_requirement, self._specs[name])):
                limits.append(f"{name}{requirement.specifier}")
        python = f"{self._build}/bin/python"
        return Pip(pip_for(python, self._build), python, self._build, replace(self._sources, constraints=limits))
