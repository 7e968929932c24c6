"""The commands: what each is for, an example of it, and the job that it belongs to."""

from __future__ import annotations

from apiproof.support.struct import Struct


class Command(Struct):
    summary: str
    example: str = ""  # what is typed after the command's name


JOBS = {
    "Check code": {
        "status": Command("show wrong calls, the state of each package, and a next step"),
        "gate": Command("check files or a diff, as the hook checks a write", "--only calls"),
        "about": Command("show what an installed package has, and what is recorded", "httpx.Client"),
        "imports": Command("list imports, and where each comes from", "src"),
    },
    "Prove behaviour": {
        "record": Command("run a proof that you wrote, and record its claims", "yaml --proof proof.py"),
        "verify": Command("replay recorded proofs, and show which claims have changed"),
        "prove": Command("replay a target's proof, or have Claude Code write one", '"yaml booleans"'),
        "check": Command("print one record and its state as JSON, and run nothing", "yaml"),
        "list": Command("print every record and its state as JSON"),
        "mark-stale": Command("mark a record as needing a new proof", "yaml"),
        "orphans": Command("list records of packages that nothing imports"),
        "release-gate": Command("list the stale and refuted records of imported packages", "--mode block"),
        "scrape-docs": Command("copy documentation into the project, as Markdown", "../httpx/docs"),
    },
    "Upgrade": {
        "impact": Command("show which lines another version of a package would break", "httpx==0.28.1"),
        "audit": Command("list the records whose packages have newer releases", "--replay"),
    },
    "Issues": {"issue": Command("check that an issue rests on nothing unproven", "check FEAT-1")},
    "Loops": {"loop": Command("run unattended workflows that prove their assumptions first", "list")},
    "Lessons": {"lessons": Command("turn mended mistakes into rules", "review")},
    "Set up": {
        "init": Command("set this project up, and choose the mode: warn or block", "--mode block"),
        "skip": Command("excuse a package from needing a proof", 'boto3 --reason "needs an account"'),
        "sync": Command("install packages that are not on this disk, as with Docker"),
        "doctor": Command("check the installation, and say which environment is used"),
        "plugin-dir": Command("print where the plugin's files are"),
        "hook": Command("answer one Claude Code event, read from stdin", "< event.json"),
    },
}
MOST_NEEDED = {
    "status": "what is wrong here, and what next",
    "gate": "every call that would fail",
    "impact": "the lines that an upgrade breaks",
    "record": "prove how a package behaves",
    "verify": "replay the proofs",
}

COMMANDS: dict[str, Command] = {}
for _commands in JOBS.values():
    COMMANDS.update(_commands)


def example_of(name: str) -> str:
    return f"apiproof {name} {COMMANDS[name].example}".rstrip()
