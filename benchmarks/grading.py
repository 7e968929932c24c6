"""How rightly `apiproof record` grades the frozen, model-labelled proofs in grading/. Exits 1 on a missed limit."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

from measure import CACHE, ENV, LAUNCHER, virtualenv
from toolbox import NPM_INSTALL, run

CORPUS = Path(__file__).resolve().with_suffix("")
LANGUAGES = ("python", "javascript")
WORKERS = 2
FALSE_PASS_LIMIT = 0
SOUND_PERCENT_LIMIT = 95


class Result(Enum):
    PASS = "pass"
    FAIL = "fail"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Case:
    file: str
    package: str
    care: str
    claim: bool
    sound: bool
    plain_run_passes: bool

    @property
    def language(self) -> str:
        return Path(self.file).parent.name

    @property
    def truth(self) -> Result:
        return Result.PASS if self.claim else Result.FAIL


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    def __str__(self) -> str:
        return f"{self.count} of {self.total} ({self.count / self.total:.1%})"


def read_cases() -> list[Case]:
    return [Case(**json.loads(line)) for line in (CORPUS / "labels.jsonl").read_text().splitlines()]


def install_python() -> Path:
    pins = CORPUS / "python.txt"
    checksum = zlib.crc32(sys.version.encode() + pins.read_bytes())
    return virtualenv(f"grading/python-{checksum}", "-r", str(pins))


def install_javascript() -> Path:
    pins = CORPUS / "javascript.txt"
    folder = CACHE / f"grading/javascript-{zlib.crc32(pins.read_bytes())}"
    if not (folder / "ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text("{}")
        run(*NPM_INSTALL, *pins.read_text().split(), cwd=folder)
        (folder / "ready").touch()
    return folder


def prepare(launcher: Path) -> None:
    """Install everything, apiproof's private environment too, before the workers can race to do so."""
    install_python()
    install_javascript()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([launcher, "doctor"], cwd=folder, env=ENV, capture_output=True)


def make_project(root: Path, language: str) -> None:
    run("git", "init", "-q", root)
    if language == "python":
        (root / ".venv").symlink_to(install_python())
        shutil.copy(CORPUS / "python.txt", root / "requirements.txt")
    else:
        installed = install_javascript()
        # A link would put the packages' real paths outside the project, unlike in a user's.
        shutil.copytree(installed / "node_modules", root / "node_modules", symlinks=True)
        shutil.copy(installed / "package.json", root)


def grade(launcher: Path, case: Case) -> Result:
    with tempfile.TemporaryDirectory(prefix="apiproof-grading-") as folder:
        root = Path(folder)
        make_project(root, case.language)
        proof = Path(shutil.copy(CORPUS / case.file, root))
        command = [launcher, "record", proof.stem, "--proof", proof.name, "--package", case.package]
        done = subprocess.run(command, cwd=root, env=ENV, text=True, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode == 2:
        return Result.UNTESTED
    try:
        (assertion,) = json.loads(done.stdout)["assertions"]
        return Result(assertion["result"])
    except (ValueError, KeyError):
        sys.exit(f"{case.file}: expected one graded claim, got exit {done.returncode}:\n{done.stdout}{done.stderr}")


def share(results: dict[Case, Result], cases: list[Case], wanted: Result) -> Share:
    return Share(sum(results[case] is wanted for case in cases), len(cases))


def report(title: str, cases: list[Case], results: dict[Case, Result]) -> bool:
    """Print the figures of these cases, and return whether they are within the limits."""
    false_passes = share(results, [case for case in cases if not case.claim], Result.PASS)
    true_failures = share(results, [case for case in cases if case.claim], Result.FAIL)
    left_untested = share(results, [case for case in cases if not case.sound], Result.UNTESTED)
    sound = [case for case in cases if case.sound]
    decided = Share(sum(results[case] is case.truth for case in sound), len(sound))
    print(f"{title}: {len(cases)} proofs")
    print(f"  false claims that pass       {false_passes}, limit {FALSE_PASS_LIMIT}")
    print(f"  true claims that fail        {true_failures}")
    print(f"  sound tests decided rightly  {decided}, limit {SOUND_PERCENT_LIMIT}%")
    print(f"  unsound tests left untested  {left_untested}")
    return false_passes.count <= FALSE_PASS_LIMIT and 100 * decided.count >= SOUND_PERCENT_LIMIT * decided.total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launcher", type=Path, default=LAUNCHER, metavar="PATH", help="another checkout's apiproof")
    parser.add_argument("--verbose", action="store_true", help="name each case, with its labels and its result")
    arguments = parser.parse_args()
    launcher = arguments.launcher.absolute()
    if not shutil.which(launcher):
        parser.error(f"{launcher} is not a program")

    cases = read_cases()
    prepare(launcher)
    start = time.perf_counter()
    with ThreadPoolExecutor(WORKERS) as pool:
        results = dict(zip(cases, pool.map(partial(grade, launcher), cases), strict=True))

    if arguments.verbose:
        for case, result in results.items():
            print(f"{case.file:36} {case.care:8} claim={case.claim!s:6} sound={case.sound!s:6} {result.value}")
    for language in LANGUAGES:
        report(language, [case for case in cases if case.language == language], results)
    within_limits = report("total", cases, results)
    print(f"The labels are model-labelled. Grading took {time.perf_counter() - start:.0f} s.")
    return 0 if within_limits else 1


if __name__ == "__main__":
    sys.exit(main())
