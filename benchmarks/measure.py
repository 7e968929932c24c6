"""What the speed benchmarks share: commands timed in turn, so that a noisy machine slows them all alike."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
LAUNCHER = str(CHECKOUT / "bin/apiproof")
PYTHON = os.path.realpath(sys.executable)
RIVAL = ("little-loops", "little-loops==1.167.0")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "apiproof-benchmarks"
ENV = {
    **{k: v for k, v in os.environ.items() if not k.startswith(("CLAUDE", "ANTHROPIC", "APIPROOF", "PYTHON", "VIRT"))},
    "APIPROOF_HOME": str(CACHE / "home"),
    "APIPROOF_CLAUDE": "no-client",
}
# A child's peak memory starts at its parent's, so a parent that is smaller than any child measures it.
_PEAK = "import os,sys;print(os.wait4(os.posix_spawnp(sys.argv[1],sys.argv[1:],os.environ),0)[2].ru_maxrss)"


@dataclass
class Subject:
    name: str
    command: list[str]
    cwd: Path
    stdin: str = ""
    expect: str = ""  # in its output, so that a command that did nothing is not timed
    before: Callable[[], object] = lambda: None
    seconds: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def times(self, other: Subject) -> float:
        """The median of the ratios within each round, where they ran in the same rounds."""
        if len(self.seconds) != len(other.seconds):
            return self.median / other.median
        return statistics.median(ours / theirs for ours, theirs in zip(self.seconds, other.seconds, strict=True))

    def run(self, *wrapper: str) -> tuple[float, str]:
        self.before()
        with tempfile.TemporaryFile("w+") as stdin:
            stdin.write(self.stdin)
            stdin.seek(0)
            env = {**ENV, "CLAUDE_PROJECT_DIR": str(self.cwd)}
            start = time.perf_counter()
            done = subprocess.run([*wrapper, *self.command], cwd=self.cwd, env=env, stdin=stdin, capture_output=True)
            seconds = time.perf_counter() - start
        output = (done.stderr + done.stdout).decode()
        if self.expect not in output:
            sys.exit(f"{self.name}: expected {self.expect!r}, got {output!r}")
        return seconds, output

    def megabytes(self) -> float:
        peak = int(self.run(PYTHON, "-I", "-S", "-c", _PEAK)[1].split()[-1])
        return peak / (1024 * 1024 if sys.platform == "darwin" else 1024)


def in_turn(subjects: list[Subject], rounds: int, warm_up: int = 2) -> None:
    for number in range(warm_up + rounds):
        for subject in subjects:
            seconds, _ = subject.run()
            if number >= warm_up:
                subject.seconds.append(seconds)


def sdist(spec: str) -> Path:
    folder = CACHE / "sdists" / spec
    if not folder.exists():
        name = spec.partition("=")[0]
        download = [PYTHON, "-m", "pip", "download", "--no-deps", "--no-binary", name, "-d", folder, spec]
        subprocess.run(download, check=True, capture_output=True)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
    return next(path for path in folder.iterdir() if path.is_dir())


def virtualenv(name: str, *specs: str) -> Path:
    folder = CACHE / name
    if not (folder / "ready").exists():
        subprocess.run([PYTHON, "-m", "venv", "--clear", "--without-pip", folder], check=True)
        pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
        subprocess.run([*pip, *specs], check=True, capture_output=True)
        (folder / "ready").touch()
    return folder


def libraries() -> str:
    """A folder with apiproof's own dependencies, for a script that imports more than the hook's warm path."""
    pins = CHECKOUT / "src/apiproof/requirements/library.txt"
    venv = virtualenv(f"library-{zlib.crc32(sys.version.encode() + pins.read_bytes())}", "-r", str(pins))
    return str(next(venv.glob("lib/*/site-packages")))
