"""The folder that mistakes.py works on: programs, their environments, and what happened when they ran."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from measure import CACHE
from toolbox import NPM_INSTALL, check_only_calls, name_and_range, npm_tool, run, uv


@dataclass(frozen=True)
class Outcome:
    """Of one program in one environment."""

    passed: bool
    lines: list[int] | None = None  # the first and last of the failing statement, if the error points to one
    error: str = ""


@dataclass(frozen=True)
class Environment:
    corpus: Path
    language: str
    age: str
    runtime: str  # the version of Python or Node
    day: str  # npm's pins name only direct dependencies; the rest are the newest at this time
    dropped: dict[str, str]  # programs that cannot be run here, each with the reason

    @property
    def name(self) -> str:
        return f"{self.language}-{self.age}"

    @property
    def is_python(self) -> bool:
        return self.language == "python"

    @property
    def pins(self) -> str:
        return (self.corpus / "environments" / f"{self.name}.txt").read_text()

    @property
    def root(self) -> Path:
        """A project with the pins installed."""
        checksum = zlib.crc32(f"{self.runtime} {self.day} {self.pins}".encode())
        return CACHE / "mistakes" / f"{self.name}-{checksum}"

    def programs(self) -> list[Path]:
        paths = sorted((self.corpus / self.language).iterdir())
        return [path for path in paths if path.is_file() and path.name not in self.dropped]

    def interpreter(self) -> Path:
        if self.is_python:
            return self.root / ".venv/bin/python"
        return npm_tool(f"node@{self.runtime}", "--no-ignore-scripts") / "node/bin/node"  # its script fetches the build

    def install(self) -> None:
        if (self.root / ".ll").exists():
            return
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir(parents=True)
        if self.is_python:
            self._install_from_pypi()
        else:
            self._install_from_npm()
        check_only_calls(self.root)

    def read_truth(self) -> dict[str, Outcome]:
        rows = json.loads(self._truth_file.read_text())
        return {name: Outcome(**row) for name, row in rows.items()}

    def write_truth(self, outcomes: dict[str, Outcome]) -> None:
        rows = []
        for name, outcome in outcomes.items():
            fields = {"passed": True} if outcome.passed else asdict(outcome)
            rows.append(f"  {json.dumps(name)}: {json.dumps(fields)}")
        self._truth_file.parent.mkdir(exist_ok=True)
        self._truth_file.write_text("{\n" + ",\n".join(rows) + "\n}\n")

    @property
    def _truth_file(self) -> Path:
        return self.corpus / "truth" / f"{self.name}.json"

    def _install_from_pypi(self) -> None:
        requirements = self.root / "requirements.txt"
        requirements.write_text(self.pins)
        run(uv(), "venv", "--no-project", "--python", _find_python(self.runtime), self.root / ".venv")
        run(uv(), "pip", "install", "--no-deps", "--python", self.interpreter(), "-r", requirements, cwd=self.root)

    def _install_from_npm(self) -> None:
        manifest = {"type": "module", "dependencies": dict(map(name_and_range, self.pins.split()))}
        (self.root / "package.json").write_text(json.dumps(manifest, indent=2))
        run(*NPM_INSTALL, "--before", self.day, cwd=self.root)


def environments(corpus: Path) -> list[Environment]:
    return [Environment(corpus, **fields) for fields in json.loads((corpus / "environments.json").read_text())]


def _find_python(version: str) -> str:
    """uv does not see a version that pyenv has but has not made active."""
    if subprocess.run([uv(), "python", "find", "--no-project", version], capture_output=True).returncode == 0:
        return version
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return str(next(pyenv.glob(f"versions/{version}.*/bin/python"), version))
