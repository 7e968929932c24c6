"""Runs apiproof's own pip in the project's Python, on the sources that the project's own tool would use."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from packaging.requirements import Requirement

from apiproof.packages.package import canonical
from apiproof.packages.python.drivers.pip_driver import JOB_VARIABLE, pack
from apiproof.packages.python.interpreter import is_before_3_10
from apiproof.packages.python.requirements_file import parse_requirement
from apiproof.packages.python.sources.model import Sources
from apiproof.support import build, files, libraries, process
from apiproof.support.errors import Undecided

DRIVERS = os.path.join(os.path.dirname(__file__), "drivers")
_INSTALL_OPTIONS = (
    *("--upgrade", "--upgrade-strategy", "only-if-needed", "--retries", "2", "--no-compile"),
    *("--quiet", "--no-warn-conflicts", "--no-warn-script-location", "--disable-pip-version-check"),
)
# A cached page may lack the wanted release. The older pip always refreshes, and would refuse that as a flag.
_SETTINGS = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_REFRESH_PACKAGE": ":all:", "PIP_NO_INPUT": "1"}
_VAGUE_ERRORS = re.compile(rb"ERROR: (?:ResolutionImpossible|Exception:).*")  # another line says more
_FAILED = "pip failed: it needs Python 3.8 or later, settings that it can read, and a well-formed index"


def pip_for(python: str, folder: str) -> str:
    """The folder of the bundled pip that runs on this Python."""
    if is_before_3_10(python, folder):
        return build.build(libraries.OLD_PIP)
    return build.build(libraries.PIP)


@dataclass(frozen=True)
class Pip:
    bundle: str  # from `pip_for`
    python: str
    folder: str  # where it runs
    sources: Sources

    def releases(self, name: str, timeout: float) -> dict[str, Any] | None:
        """The driver's report, or None if the time ran out."""
        arguments = ["releases", *self._options(), "--no-cache-dir", "--retries", "1", "--", name]
        done = self._run(arguments, self._job(), timeout)
        if done.code is None:
            return None
        if done.code != 0:
            raise Undecided(_FAILED)
        report: dict[str, Any] = json.loads(done.text.strip().rpartition("\n")[2])
        if "error" in report:
            raise Undecided(report["error"])
        return report

    def install(self, specs: Sequence[str], scratch: str, installed: Sequence[str] = ()) -> dict[str, str]:
        """Into this Python's environment, leaving out what the `installed` folders have. Returns the new versions."""
        names = {canonical(Requirement(spec).name) for spec in specs}
        overrides, constraints = _not_about(names, self.sources.overrides), _not_about(names, self.sources.constraints)
        freed = replace(self, sources=replace(self.sources, overrides=overrides, constraints=constraints))
        return freed.install_as_given(specs, scratch, installed)

    def install_as_given(
        self, specs: Sequence[str], scratch: str, installed: Sequence[str] = (), *, is_complete: bool = False
    ) -> dict[str, str]:
        """The same, with every constraint and override. If the specs are complete, no dependency is added."""
        if not specs:
            return {}
        constraints = f"{scratch}/constraints.txt"
        files.write(constraints, "\n".join(self.sources.constraints).encode(), durable=False)
        job = self._job(specs=specs, installed=installed, constraints_files=[constraints], is_complete=is_complete)
        report = f"{scratch}/report.json"
        arguments = ["install", *self._options(), *_INSTALL_OPTIONS, "--report", report, "--", *specs]
        done = self._run(arguments, job, process.INSTALL_TIMEOUT)
        if done.code != 0:
            raise Undecided(_cause_of(done))
        releases = [release["metadata"] for release in json.loads(files.peek(report))["install"]]
        files.remove(report)  # it holds addresses
        return {canonical(release["name"]): release["version"] for release in releases}

    def _options(self) -> list[str]:
        options = [f"--only-binary={name.strip()}" for name in self.sources.only_binary]
        options += [f"--trusted-host={host}" for host in self.sources.trusted_hosts]
        if self.sources.certificate:
            options.append(f"--cert={self.sources.certificate}")
        if self.sources.client_certificate:
            options.append(f"--client-cert={self.sources.client_certificate}")
        if self.sources.uses_keyring:
            options.append("--keyring-provider=subprocess")
        return options

    def _job(self, **fields: object) -> str:
        return pack({"pip": self.bundle, "sources": asdict(self.sources), "specs": [], "installed": [], **fields})

    def _run(self, arguments: list[str], job: str, timeout: float) -> process.Finished:
        env = process.steady({**os.environ, **_SETTINGS, JOB_VARIABLE: job})
        command = [self.python, "-B", f"{DRIVERS}/pip_driver.py", *arguments]
        return process.run(command, cwd=self.folder, timeout=timeout, env=env, errors=arguments[0] == "install")


def _cause_of(failure: process.Finished) -> str:
    cause = failure.replace(output=_VAGUE_ERRORS.sub(b"", failure.output)).cause().removeprefix("ERROR: ")
    if "subprocess-exited-with-error" in failure.text:
        return f"a package has no wheel for this Python, and building it from source failed ({cause})"
    return cause


def _not_about(names: set[str], requirements: list[str]) -> list[str]:
    """A limit on a package that is asked for would have to go in a real upgrade too."""
    kept = []
    for text in requirements:
        requirement = parse_requirement(text)
        if requirement and canonical(requirement.name) not in names:
            kept.append(text)
    return kept
