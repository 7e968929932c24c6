"""What the benchmarks of the call check share: pinned installers and checkers, and calls to the real hook."""

from __future__ import annotations

import json
import subprocess
import sys
import uuid
from functools import cache
from pathlib import Path

from measure import CACHE, ENV, LAUNCHER, virtualenv

UV, TY, TYPESCRIPT = "uv==0.13.15", "ty==1.5.0", "typescript@7.1.2"
NPM_INSTALL = ("npm", "install", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--save-exact")
SOURCE_SUFFIXES = ("py", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts")
TSC_OPTIONS = (
    *("--ignoreConfig", "--noEmit", "--pretty", "false", "--allowJs", "--checkJs", "--skipLibCheck"),
    *("--target", "esnext", "--jsx", "preserve", "--strict", "false"),
)
# Block mode, with no package in need of a proof, so that only a wrong call is denied.
ONLY_CALLS = {
    "learning_tests": {"enabled": True, "discoverability": {"mode": "block"}},
    "apiproof": {"baseline": ["*"]},
}


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """The output of a command that has to succeed."""
    done = subprocess.run(command, cwd=cwd, env=ENV, text=True, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return done.stdout


@cache
def uv() -> Path:
    return virtualenv(UV, UV) / "bin/uv"


@cache
def ty() -> Path:
    return virtualenv(TY, TY) / "bin/ty"


@cache
def tsc() -> Path:
    """The native compiler itself: the `tsc` script would add the start of Node to its time."""
    return next(npm_tool(TYPESCRIPT).glob("@typescript/*/lib/tsc"))


def name_and_range(spec: str) -> tuple[str, str]:
    """Of an npm package, such as `@types/node@20`."""
    name, _, wanted = spec[1:].partition("@")
    return spec[0] + name, wanted or "*"


def npm_tool(spec: str, *flags: str) -> Path:
    """A node_modules folder with that package."""
    folder = CACHE / "npm-tools" / spec
    if not (folder / "ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text("{}")
        run(*NPM_INSTALL, *flags, spec, cwd=folder)
        (folder / "ready").touch()
    return folder / "node_modules"


def check_only_calls(root: Path) -> None:
    """Make the folder a project in which apiproof checks calls and nothing else."""
    (root / ".ll").mkdir(exist_ok=True)
    (root / ".ll/ll-config.json").write_text(json.dumps(ONLY_CALLS))
    run("git", "init", "-q", root)


def build_apiproof(root: Path) -> None:
    """Have the private environment built now, so that no measured call finds a part of it missing."""
    subprocess.run([LAUNCHER, "doctor"], cwd=root, env=ENV, capture_output=True)


def sources_of(root: Path) -> list[Path]:
    """The project's own Python, JavaScript and TypeScript files, less those that git ignores."""
    patterns = [f"*.{suffix}" for suffix in SOURCE_SUFFIXES]
    listed = run(
        "git", "ls-files", "-zco", "--exclude-standard", "-x", ".venv", "-x", "node_modules", *patterns, cwd=root
    )
    return [root / name for name in listed.split("\0") if name]


def hook_payload(root: Path, file: Path, **arguments: str) -> str:
    """A Write or an Edit, in a conversation of its own."""
    tool = "Write" if "content" in arguments else "Edit"
    call = {"tool_name": tool, "tool_input": {"file_path": str(file), **arguments}}
    return json.dumps({"session_id": uuid.uuid4().hex, "cwd": str(root), "hook_event_name": "PreToolUse", **call})
