"""A conversation about httpx 0.28, as the hooks see it. Commands are really run."""

import json
import os
import pty
import subprocess
import time

from apiproof.lessons import revisions
from apiproof.lessons.lesson import Lesson
from apiproof.project.project import Project
from tests.helpers.proofs import PACKAGES

WRONG = "import httpx\n\nclient = httpx.Client(proxies=None)\n"
RIGHT = "import httpx\n\nclient = httpx.Client(proxy=None)\n"
PROPOSAL = {
    "decision": "create",
    "trigger": "giving httpx.Client a proxy",
    "scope": {"packages": ["httpx"], "versions": ">=0.28"},
    "steps": ["Pass proxy=, not proxies="],
    "verification": {"name": "httpx.Client", "keyword": "proxies", "flag": WRONG, "pass": RIGHT},
    "exception": None,
}


def switch_on(box, mode="warn"):
    box.use_python(*PACKAGES)
    box.git("config", "user.email", "author@example.invalid")
    box.configure(mode, ours={"baseline": ["httpx"], "check_names": False})
    assert "sentences of yours" in box.run("init", "--lessons").stdout


def shell(box, command, session="one"):
    """Run the command, tell the hook how it ended, and return the hook's reply."""
    done = subprocess.run(["sh", "-c", f"{command} 2>&1"], cwd=box.root, env=box.env, capture_output=True, text=True)
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "session_id": session}
    if done.returncode:
        return box.hook("PostToolUseFailure", error=f"Exit code {done.returncode}\n{done.stdout}", **call)
    return box.hook("PostToolUse", tool_response={"stdout": done.stdout}, **call)


def write_and_run(box, code, session="one", file="app.py"):
    reply = box.write(file, code, session_id=session)
    box.add({file: code})
    return reply, shell(box, f".venv/bin/python {file}", session)


def log(box, *kinds):
    """The logged events of these kinds, or all of them."""
    path = box.root / ".ll/lessons/events.jsonl"
    if not path.exists():
        return []
    events = [json.loads(line) for line in path.read_text().splitlines()]
    return [event for event in events if not kinds or event["kind"] in kinds]


def propose(box, code=0, **changes):
    evidence = [event["id"] for event in log(box, "failure", "fix")[-2:]]
    box.add({".ll/lessons/drafts/p.json": {**PROPOSAL, "evidence": evidence, **changes}})
    return box.json("lessons", "propose", ".ll/lessons/drafts/p.json", "--json", code=code)


def learn(box, **changes):
    """Make the mistake, mend it, and propose and verify a lesson about it. Returns the lesson's id."""
    for code in (WRONG, RIGHT):
        write_and_run(box, code)
    name = propose(box, **changes)["lesson"]["id"]
    box.json("lessons", "verify", name, "--json")
    return name


def outcome(box, name, session, reason="the client was built with proxy and it ran"):
    return box.json("lessons", "outcome", name, "--reason", reason, "--json", CLAUDE_CODE_SESSION_ID=session)


def make_a_rule(box):
    name = learn(box)
    for session in "abc":
        write_and_run(box, RIGHT, session, f"{session}.py")
        outcome(box, name, session)
    return name


def plant(box, name="planted", days=0, **fields):
    """Save a ready-made rule that was last validated so many days ago."""
    lesson = Lesson(name, "lesson", "when", ["do this"], "", ["httpx"], "", [], {}, []).replace(**fields)
    track_record = {"successes": list("abc"), "base": 0.9, "validated": time.time() - days * 86400}
    revisions.save(Project(str(box.root)), lesson.replace(receipt={"": lesson.digest}, **track_record))


def at_a_terminal(box, *arguments, typed="y"):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{typed}\n".encode())
    try:
        command = [box.launcher, "lessons", *arguments]
        return subprocess.run(command, cwd=box.root, env=box.env, stdin=terminal, capture_output=True, text=True)
    finally:
        os.close(keyboard)
        os.close(terminal)


def lessons(box):
    return box.json("lessons", "list", "--json")
