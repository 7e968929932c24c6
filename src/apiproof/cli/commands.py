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
SUBCOMMANDS = {
    "issue": {
        "check": "check issues' targets, calls, claims, blockers and citations",
        "targets": "list what an issue needs proven",
        "context": "print what is proven about an issue, for an agent",
        "show": "print an issue's text",
        "list": "list issues, the most urgent open one first",
        "history": "say whether the files that fixed an issue have changed since",
        "ready": "run the ready-issue skill headless",
        "go-no-go": "run the go-no-go skill headless",
    },
    "loop": {
        "run": "run a loop",
        "resume": "go on with a run that crashed or met an error",
        "list": "list the loops, or their runs",
        "show": "print a loop as a Mermaid graph",
        "validate": "name what is wrong in a loop",
        "test": "run loops in a scratch copy, with scripted answers in place of the model",
    },
    "lessons": {
        "list": "list lessons, with their stage and confidence",
        "candidates": "show what has happened that nothing was learned from yet",
        "extract": "add the events of this project's past conversations to the log",
        "note": "add an event to the log",
        "propose": "judge a proposal against the log, and keep it if it holds",
        "verify": "run lessons' checks",
        "outcome": "say how a lesson bore on this conversation's result",
        "review": "show what awaits a person, with its evidence and an assessment",
        "approve": "approve one revision of a lesson, or a distilled skill",
        "dismiss": "turn down a candidate or a distilled skill",
        "retire": "take a lesson or a skill out of use",
        "distill": "write lessons as a skill, into a holding folder",
        "export": "write approved lessons to a file for another project",
        "import": "take in exported lessons, as pending",
        "report": "count mistakes, violations, saves and rules by week, compare work, and name anomalies",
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
