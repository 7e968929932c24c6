"""Asks one side's packages themselves, in a subprocess: does this module load, and does it have this name?"""

from __future__ import annotations

import json
import os
import signal
import tempfile
from dataclasses import asdict, dataclass, field
from enum import Enum
from typing import Any

from apiproof.calls import quirks
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.protocol import Environment
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.proofs.commands import link_module_folders
from apiproof.proofs.secrets import Secrets
from apiproof.support import files, home, process
from apiproof.support.errors import Undecided

DRIVERS = os.path.join(home.PACKAGE, "impact", "drivers")
TIMEOUT = 60  # seconds, for one import


class State(Enum):
    PRESENT = "present"
    MISSING = "missing"  # the name or the keyword
    BROKEN = "broken"  # the module cannot be loaded
    UNKNOWN = "unknown"
    STUCK = "stuck"  # it hung, or the machine ended it


@dataclass(frozen=True)
class Question:
    module: str
    names: tuple[str, ...] = ()
    keyword: str = ""
    loader: str = ""
    usage: str = ""
    has_tool: bool = False  # a bundler or compiler, more forgiving than Node, may be what loads it
    arguments: str = ""  # of a declaration with the keyword, with which the function may really be called
    decorated: str = ""  # the parameters of the project's function that it decorates, for which an empty one stands in
    condition: str = ""  # Python statements, which fail on a side where the use would not be reached

    @property
    def about_module(self) -> Question:
        return Question(self.module, loader=self.loader, has_tool=self.has_tool)


@dataclass(frozen=True)
class Reply:
    state: State
    error: str = ""
    depth: int = 0  # how many of the names exist
    place: str = ""  # in an installed package, where the error was raised
    others: list[str] = field(default_factory=list)  # the names that there are instead
    warning: str = ""  # what follows its name in a note, such as that it is deprecated


def ask(environment: Environment, questions: list[Question], scratch: str, timeout: float) -> dict[Question, Reply]:
    """One process answers all that it can. Where it dies or hangs, the next goes on."""
    folder = tempfile.mkdtemp(dir=scratch)
    command = _command(environment, folder)
    replies: dict[Question, Reply] = {}
    waiting = sorted(dict.fromkeys(questions), key=lambda question: bool(question.names or question.usage))
    while waiting:
        answered, finished = _run(command, waiting, folder, timeout)
        replies.update(zip(waiting, answered, strict=False))
        if not answered:  # only one that was first in its process is surely to blame
            replies.update(_blame(waiting, finished))
        waiting = [question for question in waiting if question not in replies]
    return replies


def _command(environment: Environment, folder: str) -> list[str]:
    if isinstance(environment, PythonEnvironment):
        return [environment.interpreter(), "-B", f"{DRIVERS}/probe.py"]
    assert isinstance(environment, NodeEnvironment)
    node = process.find("node")
    if node is None:
        raise Undecided("node was not found on PATH")
    driver = f"{link_module_folders(environment.module_folders, folder)}/probe.mjs"
    files.write(driver, files.peek(f"{DRIVERS}/probe.mjs").encode(), durable=False)
    return [node, driver]


def _run(
    command: list[str], questions: list[Question], folder: str, timeout: float
) -> tuple[list[Reply], process.Finished]:
    questions_file, replies_file = f"{folder}/questions.json", f"{folder}/replies.jsonl"
    files.write(questions_file, json.dumps([asdict(question) for question in questions]).encode(), durable=False)
    files.remove(replies_file)
    env = process.steady({**Secrets().environment(), "TMPDIR": folder, "NODE_OPTIONS": ""})
    finished = process.run([*command, questions_file, replies_file], cwd=folder, timeout=timeout, env=env)
    if not os.path.exists(replies_file):
        raise Undecided(f"{command[0]} could not be asked about its packages: {finished.cause()}")
    rows = [json.loads(line) for line in files.peek(replies_file).split("\n")[:-1]]
    return [_reply_in(row) for row in rows], finished


def _reply_in(row: dict[str, Any]) -> Reply:
    if advice := quirks.ADVICE_BY_MODULE_OF_REMOVED_NAMES.get(row.pop("stand_in_from", "")):
        return Reply(State.MISSING, advice, row["depth"])
    return Reply(**{**row, "state": State(row["state"])})


def _blame(waiting: list[Question], finished: process.Finished) -> dict[Question, Reply]:
    """The replies to the question that its process did not survive, and to those that would end the same way."""
    culprit = waiting[0]
    if finished.code is None:
        reply = Reply(State.STUCK, "it did not finish in time")
    elif finished.code == -signal.SIGKILL:
        reply = Reply(State.STUCK, "it was killed")
    else:
        reply = Reply(State.BROKEN, f"it ends the process ({finished.cause()})")
    if culprit != culprit.about_module:
        return {culprit: Reply(State.UNKNOWN)}
    return {question: reply for question in waiting if question.about_module == culprit}
