"""Real programs and packages that the tests need, installed once into a folder outside the checkout."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
CLIENT_VERSION = "2.1.358"
CACHE = Path(os.environ.get("APIPROOF_CHECKS_CACHE") or Path.home() / ".cache/apiproof-checks")
# Taken before any test changes it: installers need the user's proxies, certificates and mirrors.
OUTSIDE = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "ANTHROPIC"))}
IS_QUICK = bool(OUTSIDE.get("APIPROOF_CHECKS_QUICK"))
PYTHON = os.path.realpath(sys.executable)
UV = str(Path(sys.executable).with_name("uv"))


def needs_download():
    """Whatever downloads calls this first, so that `scripts/test --quick` leaves the test out."""
    if IS_QUICK:
        pytest.skip("needs a download")


def sh(*command, cwd=None, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env or OUTSIDE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def with_the_users_installers(env):
    """Variables that let pip and npm reach the package index as the user's own would, with apiproof's from `env`."""
    return {**OUTSIDE, **{name: value for name, value in env.items() if name.startswith("APIPROOF")}}


def veil_python(folder, path):
    """That PATH, with its Python behind a script, so that this machine's packages are not taken for a project's."""
    folder.mkdir()
    if python := shutil.which("python3", path=path):
        (folder / "python3").write_text(f'#!/bin/sh\nexec {shlex.quote(python)} "$@"\n')
        (folder / "python3").chmod(0o755)
    return f"{folder}:{path}"


def copy_of_release(folder):
    listed = sh("git", "ls-files", "-co", "--exclude-standard", cwd=CHECKOUT).splitlines()
    for name in (name for name in listed if (CHECKOUT / name).exists()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(CHECKOUT / name, folder / name)
    return folder


def once(name, make, *inputs):
    """A folder that `make` has filled, shared by all workers and later runs."""
    needs_download()
    folder = CACHE / f"{name}-{hashlib.sha256(repr((PYTHON, inputs)).encode()).hexdigest()[:10]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not Path(f"{folder}.ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            Path(f"{folder}.ready").touch()
    return folder


def node_modules(*specs):
    def install(folder):
        sh("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, *specs)

    return once("npm", install, specs) / "node_modules"


def client():
    """The pinned Claude Code: the only one that a test may start."""
    packages = node_modules(f"@anthropic-ai/claude-code@{CLIENT_VERSION}") / "@anthropic-ai"
    return min(packages.glob("claude-code-*/claude"))


def virtualenv(*specs):
    """A real one, with these packages and no pip. Tests link to it, and must not change it."""

    def install(folder):
        sh(PYTHON, "-m", "venv", "--without-pip", folder)
        if specs:
            pip_install(folder, *specs)

    return once("venv", install, specs)


def pip_install(venv, *specs):
    needs_download()
    sh(sys.executable, "-m", "pip", "--python", f"{venv}/bin/python", "install", "--quiet", *specs)


def _requirements():
    return sorted((CHECKOUT / "src/apiproof/requirements").glob("*.txt"))


def offline():
    """Variables that let pip and uv build apiproof's environment with no network, on the Python that the wheels fit."""

    def download(folder):
        for pins in _requirements():
            sh(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:", "-d", folder, "-r", pins)

    wheels = str(once("wheels", download, [pins.read_text() for pins in _requirements()]))
    local = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels, "UV_OFFLINE": "1", "UV_FIND_LINKS": wheels}
    return {**local, "APIPROOF_PYTHON": PYTHON}


def built_environment():
    """`$APIPROOF_HOME/env`, as apiproof itself builds it."""

    def build(folder):
        env = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "APIPROOF_HOME": str(folder)}
        sh(CHECKOUT / "bin/apiproof", "doctor", "--build", cwd=folder, env={**env, **offline()})
        names = ("pytest-for-3.8", "pip", "pip-for-3.8", "typescript", "ty", "tsc")
        the_rest = f"from apiproof.support.build import build\nfor name in {names}: build(name)"
        sh(sys.executable, "-c", the_rest, cwd=CHECKOUT / "src", env={**OUTSIDE, "APIPROOF_HOME": str(folder)})

    pins = sorted((CHECKOUT / "src/apiproof/requirements").iterdir())
    return once("home", build, [each.read_text() for each in pins]) / "env"
