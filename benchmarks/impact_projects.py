"""The projects of impact_cases.toml: installed as their developers would, and really upgraded."""

from __future__ import annotations

import json
import shutil
import tarfile
import tempfile
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

import tomllib
from measure import CACHE, PYTHON, sdist
from toolbox import NPM_INSTALL, name_and_range, run, uv

CASES = Path(__file__).with_name("impact_cases.toml")
FOLDER = CACHE / "impact"
NOT_COMMITTED = ".venv\nnode_modules\n__pycache__\n.pytest_cache\n"


@dataclass(frozen=True)
class Case(ABC):
    release: str
    day: str
    upgrade: str
    needs: list[str]
    test: str

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def install(self) -> None: ...

    @abstractmethod
    def install_upgrade(self) -> None: ...

    @abstractmethod
    def dependency_version(self) -> str:
        """The installed version of the package that is upgraded."""

    @property
    def root(self) -> Path:
        return FOLDER / "projects" / self.name

    def reset(self) -> None:
        """Put the project at `root` as it was before the upgrade. It is installed again when its pins change."""
        pristine = FOLDER / "pristine" / self.name
        stamp, wanted = pristine.parent / f"{self.name}.ready", f"{self.release} {self.day} {self.needs}"
        shutil.rmtree(self.root, ignore_errors=True)
        if stamp.exists() and stamp.read_text() == wanted:
            run("cp", "-a", pristine, self.root)
            return
        stamp.unlink(missing_ok=True)
        shutil.rmtree(pristine, ignore_errors=True)
        for folder in (self.root.parent, pristine.parent):
            folder.mkdir(parents=True, exist_ok=True)
        self.install()
        self._commit()
        run("cp", "-a", self.root, pristine)
        stamp.write_text(wanted)

    def _commit(self) -> None:
        run("git", "init", "-q", self.root)
        (self.root / ".git/info/exclude").write_text(NOT_COMMITTED)
        run("git", "add", "-A", cwd=self.root)
        run("git", "-c", "user.name=benchmark", "-c", "user.email=", "commit", "-qm", self.release, cwd=self.root)


class PythonCase(Case):
    @property
    def name(self) -> str:
        return self.release.partition("==")[0]

    def install(self) -> None:
        shutil.copytree(sdist(self.release), self.root, symlinks=True)
        run(uv(), "venv", "--no-project", "--no-config", "--python", PYTHON, self.root / ".venv")
        self._pip("install", "--exclude-newer", self.day, "--editable", ".", *self.needs)

    def install_upgrade(self) -> None:
        self._pip("install", self.upgrade)

    def dependency_version(self) -> str:
        shown = self._pip("show", self.upgrade.partition("==")[0])
        return shown.partition("Version: ")[2].split()[0]

    def _pip(self, *arguments: str) -> str:
        return run(uv(), "pip", *arguments, "--no-config", "--python", self.root / ".venv/bin/python", cwd=self.root)


class NpmCase(Case):
    @property
    def name(self) -> str:
        return name_and_range(self.release)[0].lstrip("@").replace("/", "-")

    def install(self) -> None:
        """Of its development tools, only those that the tests need are kept."""
        self._unpack()
        manifest = json.loads((self.root / "package.json").read_text())
        declared = manifest.get("devDependencies", {})
        manifest["devDependencies"] = {name: declared.get(name, "*") for name in self.needs}
        (self.root / "package.json").write_text(json.dumps(manifest, indent=2))
        run(*NPM_INSTALL, "--package-lock", "--before", self.day, cwd=self.root)

    def install_upgrade(self) -> None:
        run(*NPM_INSTALL, "--package-lock", "--prefer-offline", self.upgrade, cwd=self.root)

    def dependency_version(self) -> str:
        manifest = self.root / "node_modules" / name_and_range(self.upgrade)[0] / "package.json"
        return str(json.loads(manifest.read_text())["version"])

    def _unpack(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            run("npm", "pack", "--ignore-scripts", self.release, cwd=folder)
            with tarfile.open(next(folder.glob("*.tgz"))) as archive:
                archive.extractall(folder, filter="data")
            shutil.move(folder / "package", self.root)


def all_cases() -> list[Case]:
    cases: list[Case] = []
    for fields in tomllib.loads(CASES.read_text())["case"]:
        if "==" in fields["release"]:
            cases.append(PythonCase(**fields))
        else:
            cases.append(NpmCase(**fields))
    return cases
