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
_OUTPUT_LIMIT = 1024 * files.MB
_TIMEOUT = 120
HOOKS_TIMEOUT = 3  # for each call, on a limited budget


def git(folder: str, *arguments: str, budget: Budget = UNLIMITED) -> str | None:
    """Its output, or None if git is missing, fails or takes too long."""
    output = _run(folder, arguments, budget)
    return None if output is None else os.fsdecode(output)


class Repository:
    """A checkout, and the budget that every git call about it runs on."""

    def __init__(self, top: str, budget: Budget) -> None:
        self.top = top
        self._budget = budget

    def git(self, *arguments: str) -> str | None:
        return git(self.top, *arguments, budget=self._budget)

    def output(self, *arguments: str) -> str:
        """For questions where a failure of git means the same as an empty answer."""
        return self.git(*arguments) or ""

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names."""
        output = self.output("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return output.strip() or None

    def options_without_filters(self) -> list[str]:
        """Options that keep `git status` from running clean filters, which may be the project's own code."""
        keys = self.output("config", "--name-only", "--get-regexp", r"^filter\.").splitlines()
        options = []
        for section in dict.fromkeys(key.rpartition(".")[0] for key in keys):
            for setting in ("clean=", "process=", "required=false"):
                options += ["-c", f"{section}.{setting}"]
        return options

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each `REVISION:PATH` that is a file."""
        batch = []
        contents = {}
        for name in dict.fromkeys(names):
            if "\n" not in name and not name.endswith("\r"):  # a batch has one name on each line
                batch.append(name)
            elif (content := _run(self.top, ("cat-file", "blob", name), self._budget)) is not None:
                contents[name] = content
        return self._batch_of_blobs(batch) | contents

    def _batch_of_blobs(self, names: list[str]) -> dict[str, bytes]:
        if not names:
            return {}
        output = _run(self.top, ("cat-file", "--batch"), self._budget, os.fsencode("\n".join(names) + "\n"))
        if not output:
            return {}
        contents = {}
        position = 0
        for name in names:
            # Each answer is a line "ID KIND SIZE" and the content, or only a line "NAME missing".
            header_end = output.index(b"\n", position)
            *_, kind, size = output[position:header_end].split(b" ")
            position = header_end + 1
            if size.isdigit():
                if kind == b"blob":
                    contents[name] = output[position : position + int(size)]
                position += int(size) + 1
        return contents


def _run(folder: str, arguments: Iterable[str], budget: Budget, stdin: bytes = b"") -> bytes | None:
    program = process.find("git")
    if program is None:
        return None
    timeout = _TIMEOUT
    env = None
    if budget.is_limited:
        timeout = HOOKS_TIMEOUT
        env = {**os.environ, "GIT_NO_LAZY_FETCH": "1"}  # a partial clone would fetch what it lacks
    command = [program, *_HARMLESS, *_NOT_EMBEDDED, "--no-optional-locks", *arguments]
    result = process.run(command, cwd=folder, timeout=timeout, env=env, errors=False, limit=_OUTPUT_LIMIT, stdin=stdin)
    return result.output if result.code == 0 else None
