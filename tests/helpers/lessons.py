"""A conversation about httpx 0.28, as the hooks see it. Commands are really run."""

import json
import os
import pty
import subprocess
import time

from apiproof.lessons import revisions as shelf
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
    path = box.root / ".ll/lessons/events.jsonl"
    events = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return [event for event in events if not kinds or event["kind"] in kinds]


def propose(box, code=0, **changes):
    evidence = [event["id"] for event in log(box, "failure", "fix")[-2:]]
    box.add({".ll/lessons/drafts/p.json": {**PROPOSAL, "evidence": evidence, **changes}})
    return box.json("lessons", "propose", ".ll/lessons/drafts/p.json", "--json", code=code)


def learn(box, **changes):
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
    lesson = Lesson(name, "lesson", "when", ["do this"], "", ["httpx"], "", [], {}, []).replace(**fields)
    standing = {"successes": list("abc"), "base": 0.9, "validated": time.time() - days * 86400}
    shelf.save(Project(str(box.root)), lesson.replace(receipt={"": lesson.digest}, **standing))


def at_a_terminal(box, *arguments, typed="y"):
    ours, theirs = pty.openpty()
    os.write(ours, f"{typed}\n".encode())
    try:
        command = [box.launcher, "lessons", *arguments]
        return subprocess.run(command, cwd=box.root, env=box.env, stdin=theirs, capture_output=True, text=True)
    finally:
        os.close(ours)
        os.close(theirs)


def lessons(box):
    return box.json("lessons", "list", "--json")
