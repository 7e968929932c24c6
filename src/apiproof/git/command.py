"""The one way to ask git something."""

from __future__ import annotations

import os
from collections.abc import Iterable

from apiproof.support import files, process
from apiproof.support.budget import UNLIMITED, Budget

# These name programs, and a repository's own config can set them.
_HARMLESS = ("-c", "core.fsmonitor=", "-c", "log.showSignature=false", "--no-pager", "--literal-pathspecs")
# A clone can bring a folder that is laid out as a repository, with a config of its author's.
_NOT_EMBEDDED = ("-c", "safe.bareRepository=explicit")
_TIMEOUT = 120
HOOKS_TIMEOUT = 3  # for each call, on a limited budget


def git(folder: str, *arguments: str, budget: Budget = UNLIMITED) -> str | None:
    """Its output, or None if git is missing, fails or takes too long."""
    output = _run(folder, arguments, budget)
    return None if output is None else os.fsdecode(output)


def without_filters(folder: str) -> list[str]:
    """Options that keep `git status` from running clean filters, which may be the project's own code."""
    keys = (git(folder, "config", "--name-only", "--get-regexp", r"^filter\.") or "").splitlines()
    names = dict.fromkeys(key.rpartition(".")[0] for key in keys)
    return [it for name in names for key in ("clean=", "process=", "required=false") for it in ("-c", f"{name}.{key}")]


def commit(folder: str, revision: str) -> str | None:
    found = git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return found.strip() if found else None


def blobs(folder: str, names: Iterable[str]) -> dict[str, bytes]:
    """The content of each `REVISION:PATH` that is a file."""
    wanted = list(dict.fromkeys(names))
    plain = [name for name in wanted if "\n" not in name and not name.endswith("\r")]
    output = plain and _run(folder, ("cat-file", "--batch"), UNLIMITED, os.fsencode("\n".join(plain) + "\n"))
    found, start = {}, 0
    for name in plain if output else ():
        assert output
        end = output.index(b"\n", start)
        *_, kind, size = output[start:end].split(b" ")
        start = end + 1
        if size.isdigit():
            if kind == b"blob":
                found[name] = output[start : start + int(size)]
            start += int(size) + 1
    for name in set(wanted) - set(plain):
        if (content := _run(folder, ("cat-file", "blob", name), UNLIMITED)) is not None:
            found[name] = content
    return found


def _run(folder: str, arguments: Iterable[str], budget: Budget, stdin: bytes = b"") -> bytes | None:
    program = process.find("git")
    if program is None:
        return None
    done = process.run(
        [program, *_HARMLESS, *_NOT_EMBEDDED, "--no-optional-locks", *arguments],
        cwd=folder,
        timeout=HOOKS_TIMEOUT if budget.is_limited else _TIMEOUT,
        env={**os.environ, "GIT_NO_LAZY_FETCH": "1"} if budget.is_limited else None,
        errors=False,
        limit=1024 * files.MB,
        stdin=stdin,
    )
    return done.output if done.code == 0 else None
