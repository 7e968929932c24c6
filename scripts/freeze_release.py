#!/usr/bin/env python3
"""Adds a folder to tests/releases/, by really running a checkout: what it stores, and what it offers to programs."""

import argparse
import json
import os
import pty
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.helpers import tools
from tests.releases import observe
from tests.releases.workspace import CONFIG, RELEASES, Release, Workspace

PACKAGES = {"pypi": ["httpx==0.28.1", "PyYAML==6.0.2", "pydantic==2.10.6"], "npm": ["js-yaml@4.1.0"]}
# Wording may improve, and confidence decays by the day.
UNSTABLE_KEYS = {"reason", "confidence", "needs_review"}

PYTHON_PROOF = '''import httpx


def test_list():
    """a list repeats its key"""
    assert str(httpx.QueryParams({"a": [1, 2]})) == "a=1&a=2"


def test_merge():
    """params= is merged into the query already in the URL"""
    assert httpx.Request("GET", "https://example.invalid/?a=1", params={"b": 2}).url.query == b"a=1&b=2"
'''
JAVASCRIPT_PROOF = """import assert from "node:assert/strict";
import test from "node:test";
import yaml from "js-yaml";

test("load reads an unquoted no as text", () => {
  assert.equal(yaml.load("no"), "no");
});
"""
LOOP = """name: two-steps
description: Stops with an error until the file `ready` is there
initial: first
context: {word: default}
states:
  first: {action: "echo first >> visits.txt; printf kept", capture: first, next: second}
  second: {action: "test -f ready || exit 3", next: done}
  done: {terminal: true, output: "${captured.first.output} ${context.word}"}
"""
SOURCES = {
    ".gitignore": ".venv\nnode_modules\n",
    "requirements.txt": "\n".join(PACKAGES["pypi"]) + "\n",
    "package.json": {"private": True, "dependencies": {"js-yaml": "4.1.0"}},
    "src/app.py": "import json\n\nimport httpx\nimport pydantic\nimport yaml\n",
    "src/app.mjs": 'import yaml from "js-yaml";\n',
    "manual/index.md": "# httpx\n\nHow this project uses it.\n",
    ".issues/features/P2-FEAT-1-client.md": "---\nstatus: done\n---\n# Add a client\n",
    ".issues/features/P2-FEAT-2-search.md": (
        "---\nblocked_by: [FEAT-1]\nlearning_tests_required: [httpx query params]\n---\n# Search\n\n- [ ] It finds\n"
    ),
    ".sprints/next.yaml": "issues: [FEAT-2]\n",
    ".loops/two-steps.yaml": LOOP,
    ".loops/tests/two-steps.yaml": "files: {ready: ''}\n",
}

CLIENT = "import httpx\n\nclient = httpx.Client({}=None)\n"
SETTINGS = {
    "learning_tests.enabled": True,
    "learning_tests.discoverability.mode": "warn",
    "learning_tests.discoverability.skip_packages": ["@acme/*"],
    "learning_tests.stale_after_days": 60,
    "learning_tests.version_aware_staleness": False,
    "learning_tests.version_match_backstop_multiplier": 6,
    "learning_tests.scan_dirs": ["src"],
    "learning_tests.release_gate": "block",
    "learning_tests.auto_prove": False,
    "apiproof.environment": ".venv",
    "apiproof.baseline": ["Django"],
    "apiproof.require_receipt": True,
    "apiproof.check_names": False,
    "apiproof.require_signed_lessons": True,
    "apiproof.lesson_trust": {"example": 0.8},
    "apiproof.skip_reasons": {"@acme/*": "our own"},
}


def store_records(workspace):
    workspace.add(SOURCES)
    workspace.install(PACKAGES)
    workspace.output("skip", "pydantic", "--reason", "its models are covered by our own tests")
    workspace.output("init", "--mode", "block", "--lessons")
    # With these, a record does not age, and is proven only while its receipt is understood.
    workspace.configure({"learning_tests.stale_after_days": 36500, "apiproof.require_receipt": True})
    python_proof = workspace.folder / "proof.py"
    python_proof.write_text(PYTHON_PROOF)
    assumption = "the server accepts a query of 8 KB"
    workspace.output("record", "httpx query params", "--proof", python_proof, "--assume", assumption)
    javascript_proof = workspace.folder / "proof.mjs"
    javascript_proof.write_text(JAVASCRIPT_PROOF)
    workspace.output("record", "js-yaml booleans", "--proof", javascript_proof)


def write_and_run(workspace, name, code, session):
    """As an agent would, with the hooks looking on."""
    workspace.before_write(name, code, session)
    workspace.add({name: code})
    process = workspace.start([".venv/bin/python", name])
    call = {"tool_name": "Bash", "tool_input": {"command": f".venv/bin/python {name}"}}
    if process.returncode:
        workspace.hook("PostToolUseFailure", session, error=f"Exit code 1\n{process.stderr}", **call)
    else:
        workspace.hook("PostToolUse", session, tool_response={"stdout": process.stdout}, **call)


def propose(workspace, proposal, event_kinds):
    events = map(json.loads, (workspace.root / ".ll/lessons/events.jsonl").read_text().splitlines())
    evidence = [event["id"] for event in events if event["kind"] in event_kinds]
    draft = ".ll/lessons/drafts/proposal.json"
    workspace.add({draft: {**proposal, "evidence": evidence[-len(event_kinds) :]}})
    return workspace.json("lessons", "propose", draft, "--json")["lesson"]["id"]


def agree_at_a_terminal(workspace, *arguments):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    process = workspace.start([workspace.checkout / "bin/apiproof", *arguments], stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0, process.stdout + process.stderr


def learn_rule(workspace, old_keyword, new_keyword):
    """Takes a mistake as far as a rule that awaits approval. Returns its id, and code that breaks and keeps it."""
    breaks, keeps = CLIENT.format(old_keyword), CLIENT.format(new_keyword)
    write_and_run(workspace, f"src/with_{new_keyword}.py", breaks, old_keyword)
    write_and_run(workspace, f"src/with_{new_keyword}.py", keeps, old_keyword)
    proposal = {
        "decision": "create",
        "trigger": f"giving httpx.Client a {new_keyword}",
        "scope": {"packages": ["httpx"], "versions": ">=0.28"},
        "steps": [f"Pass {new_keyword}=, not {old_keyword}="],
        "verification": {"name": "httpx.Client", "keyword": old_keyword, "flag": breaks, "pass": keeps},
        "exception": None,
    }
    rule = propose(workspace, proposal, ["failure", "fix"])
    workspace.output("lessons", "verify", rule)
    for session in (f"{new_keyword}_{number}" for number in range(3)):
        write_and_run(workspace, f"src/{session}.py", keeps, session)
        workspace.output("lessons", "outcome", rule, "--reason", f"the client was built with {new_keyword} and it ran")
        (workspace.root / f"src/{session}.py").unlink()
    return {"id": rule, "breaks": breaks, "keeps": keeps}


def store_lessons(workspace):
    """Leaves an approved rule, its export, a piloted rule, a private memory and a note. Returns both rules."""
    rule = learn_rule(workspace, "proxies", "proxy")
    agree_at_a_terminal(workspace, "lessons", "approve", rule["id"])
    agree_at_a_terminal(workspace, "lessons", "export", "lessons-export.json", "--source", "example")
    pilot = learn_rule(workspace, "app", "transport")
    agree_at_a_terminal(workspace, "lessons", "approve", "--pilot", pilot["id"])

    preference = "I prefer short commit subjects."
    workspace.hook("UserPromptSubmit", "four", prompt=preference)
    propose(workspace, {"decision": "memory", "trigger": "commit subjects", "steps": [preference]}, ["preference"])
    workspace.output("lessons", "note", "timeouts default to five seconds", "--package", "httpx")
    return rule, pilot


def stable(value):
    if isinstance(value, list):
        return [stable(element) for element in value]
    if isinstance(value, dict):
        return {key: stable(member) for key, member in value.items() if key not in UNSTABLE_KEYS}
    return value


def read_back(workspace, stranger, rule, pilot):
    """What the release makes of its own project. This resumes the run, so the project must be frozen first."""
    stranger.output("init", "--lessons")
    stranger.output("lessons", "import", workspace.root / "lessons-export.json")
    stored = {
        "packages": PACKAGES,
        "records": workspace.json("list"),
        "waivers": {row["package"]: row["waiver"] for row in workspace.json("status", "--json")},
        "lessons": workspace.json("lessons", "list", "--all", "--json"),
        "candidates": workspace.json("lessons", "candidates", "--json"),
        "rule": rule,
        "pilot": pilot,
        "export": "lessons-export.json",
        "imported": stranger.json("lessons", "list", "--json"),
        "issues": workspace.json("issue", "list", "--finished", "--json"),
        "runs": workspace.json("loop", "list", "--runs", "--json"),
        "readers": [
            ["list"],
            ["status"],
            ["gate"],
            ["audit", "--offline"],
            ["issue", "check", "--sprint", "next"],
            ["lessons", "list"],
            ["lessons", "review"],
            ["lessons", "report"],
            ["loop", "list", "--runs"],
        ],
    }
    workspace.add({"ready": ""})
    stored["resumed"] = workspace.json("loop", "resume", "--json")
    return stable(stored)


def handwritten_record(package, version):
    head = f"target: {package}\ndate: '2020-01-01'\nstatus: proven\nproven_package: {package}"
    text = f"---\n{head}\nproven_version: {version}\nassertions:\n- {{claim: it loads, result: pass}}\n---\n"
    return {".ll/learning-tests/by-hand.md": text}


def plain_calls(rule):
    """Calls that need nothing but the stored project."""
    return [
        "--version",
        "no-such-command",
        "status --json",
        "init --mode warn --no-lessons",
        "init --team https://example.invalid/apiproof.git",
        "check 'httpx query params' --stale-aware",
        "check missing",
        "list",
        "audit --offline --json",
        "scrape-docs manual --json",
        "gate --json",
        "mark-stale 'js-yaml booleans'",
        "mark-stale missing",
        "skip stripe --reason later",
        "skip stripe",
        "imports --json",
        "doctor --json",
        "plugin-dir",
        "prove missing",
        "issue check --sprint next --json",
        "issue targets FEAT-2 --json",
        "issue context FEAT-2",
        "issue show FEAT-2 --json",
        "issue list --json",
        "loop run two-steps --json",
        "loop run ready-to-implement-gate --context 'targets=httpx query params' --json",
        "loop run ready-to-implement-gate --context targets=missing --no-prove --json",
        "loop list --json",
        "loop list --runs --json",
        "loop show two-steps",
        "loop validate two-steps --json",
        "loop test two-steps --layer 2 --json",
        "lessons list --json",
        "lessons candidates --json",
        "lessons extract manual/index.md --json",
        "lessons note 'retries are off' --package httpx --json",
        "lessons propose .ll/lessons/drafts/proposal.json --json",
        f"lessons verify {rule} --json",
        f"lessons outcome {rule} --reason 'the client was built with proxy' --json",
        f"lessons review {rule} --json",
        f"lessons approve {rule}",
        f"lessons dismiss {rule}",
        f"lessons retire {rule}",
        f"lessons distill {rule}",
        "lessons export out.json --dry-run",
        "lessons import lessons-export.json --json",
        "lessons report --json",
    ]


def prepared_calls():
    """Calls that first need a file, a setting or an answer from the model."""
    unproven = {"other/pay.py": "import stripe\n"}
    old_record = handwritten_record("httpx", "0.28.1")
    write = {
        "hook_event_name": "PreToolUse",
        "session_id": "today",
        "cwd": "@PROJECT_ROOT@",
        "tool_name": "Write",
        "tool_input": {"file_path": "@PROJECT_ROOT@/pay.py", "content": "import stripe\n"},
    }
    check_by_hand = "check by-hand --stale-aware"
    no_receipts = {"apiproof.require_receipt": False}
    return {
        "a denied write": {"command": "hook", "stdin": json.dumps(write)},
        "a finding": {"command": "gate --format json", "files": unproven},
        "a broken config": {"command": "gate", "files": {CONFIG: "{"}},
        "a broken loop": {"command": "loop validate bad --json", "files": {".loops/bad.yaml": "name: bad\n"}},
        "a resumed run": {"command": "loop resume --json", "files": {"ready": ""}},
        "an orphan": {"command": "orphans --json", "files": handwritten_record("stripe", "1.0.0")},
        "an unready issue": {
            "command": "issue check - --json",
            "stdin": "---\nlearning_tests_required: [stripe]\n---\n# Pay\n",
        },
        "a finished issue": {"command": "issue history FEAT-1 --json", "committed": True},
        "a ready issue": {
            "command": "issue ready FEAT-2 --check --json",
            "model_answers": {"verdict": "READY", "report": "Fine."},
        },
        "a no-go": {"command": "issue go-no-go FEAT-2 --json", "model_answers": {"verdict": "NO-GO", "report": "No."}},
        "a comment that cites no record": {
            "command": "audit --offline --json",
            "files": {"src/cites.py": "# Verified shape: .ll/learning-tests/gone.md\n"},
        },
        "release_gate": {
            "command": "release-gate --json",
            "files": handwritten_record("PyYAML", "6.0.2"),
            "config": {"learning_tests.release_gate": "block"},
        },
        "scan_dirs": {"command": "gate --json", "files": unproven, "config": {"learning_tests.scan_dirs": ["src"]}},
        "require_receipt on": {"command": check_by_hand, "files": old_record},
        "require_receipt off": {"command": check_by_hand, "files": old_record, "config": no_receipts},
        "stale_after_days": {
            "command": check_by_hand,
            "files": old_record,
            "config": {**no_receipts, "learning_tests.stale_after_days": 1},
        },
    }


def calls_with_packages():
    false_proof = {"proof.py": 'import yaml\n\n\ndef test_no():\n    assert yaml.safe_load("no") == "no"\n'}
    true_proof = {"proof.py": 'import yaml\n\n\ndef test_no():\n    assert yaml.safe_load("no") is False\n'}
    return {
        "about": {"command": "about 'httpx query params' --json"},
        "status of what is installed": {"command": "status --json"},
        "a proven record": {
            "command": "record 'yaml booleans' --proof proof.py --assume one --assume two",
            "files": true_proof,
        },
        "a refuted record": {"command": "record 'yaml booleans' --proof proof.py", "files": false_proof},
        "a replay": {"command": "verify 'httpx query params' --json"},
        "a changed claim": {
            "command": "verify 'js-yaml booleans' --json",
            "files": {
                ".ll/learning-tests/proofs/js-yaml-booleans.proof.mjs": JAVASCRIPT_PROOF.replace('"no");', "1);")
            },
        },
        "sync": {"command": "sync"},
        "a wrong call": {"command": "gate --only calls --json", "files": {"bad.py": CLIENT.format("proxies")}},
        "no wrong call": {"command": "gate --only calls --deprecated"},
        "an upgrade that breaks": {
            "command": "impact httpx==0.25.2 --json",
            "files": {"src/proxied.py": CLIENT.format("proxy")},
            "needs_index": True,
        },
        "prove": {"command": "prove 'js-yaml booleans'"},
        "a name that does not exist": {"command": "gate --json", "files": {"bad.py": "from httpx import Proxies\n"}},
    }


def all_calls(rule):
    calls = prepared_calls()
    for command in plain_calls(rule):
        calls[command] = {"command": command}
    for name, call in calls_with_packages().items():
        calls[name] = {**call, "needs_packages": True}
    return calls


def all_commands(workspace, name=""):
    commands = {name: observe.command(workspace, name)}
    for subcommand in commands[name]["subcommands"]:
        commands.update(all_commands(workspace, f"{name} {subcommand}".strip()))
    return commands


def config_keys(workspace):
    """The keys that the release documents, each with a value that it accepts."""
    page = (workspace.checkout / "docs/config.md").read_text()
    settings = {}
    for key in re.findall(r"^\| `(\w+\.[\w.]+)`", page, re.MULTILINE):
        if key not in SETTINGS:
            sys.exit(f"Add a value for {key} to SETTINGS.")
        settings[key] = SETTINGS[key]
    workspace.configure(settings)
    assert settings
    assert observe.unread_config_keys(workspace, settings) == []
    return settings


def require_a_call_for_every_command(commands, calls):
    for name, command in commands.items():
        is_called = any(f"{call['command']} ".startswith(f"{name} ") for call in calls.values())
        if not is_called and not command["subcommands"]:
            sys.exit(f"Add a call of `apiproof {name}`.")


def require_nothing_of_this_machine(release, places):
    for path in release.folder.rglob("*"):
        for place in places:
            if path.is_file() and bytes(place) + b"/" in path.read_bytes():
                sys.exit(f"{path.relative_to(release.folder)} names {place}, so nothing was frozen.")


def build_environment(checkout, home):
    """The release's own libraries, at its own pins."""
    home.mkdir()
    env = {name: value for name, value in tools.OUTSIDE.items() if not name.startswith("APIPROOF")}
    env.update(APIPROOF_HOME=str(home), APIPROOF_PYTHON=tools.PYTHON, APIPROOF_CLAUDE=str(home / "no-client"))
    tools.sh(checkout / "bin/apiproof", "doctor", cwd=home, env=env)
    return home / "env"


def freeze(checkout, scratch):
    release = Release(scratch / "release")
    environment = build_environment(checkout, scratch / "home")

    def new_workspace():
        return Workspace(Path(tempfile.mkdtemp(dir=scratch)), checkout, environment)

    workspace = new_workspace()
    store_records(workspace)
    rule, pilot = store_lessons(workspace)
    workspace.output("loop", "run", "two-steps", "--context", "word=given", code=2)
    workspace.freeze(release)
    write_json(release.folder / "stored.json", read_back(workspace, new_workspace(), rule, pilot))

    commands = all_commands(workspace)
    calls = all_calls(rule["id"])
    require_a_call_for_every_command(commands, calls)
    for name, call in calls.items():
        observed, _ = observe.invocation(new_workspace(), release, call)
        call.update(observed)
        print(f"exit {call['exit']}, {len(call['types']):3} JSON paths: {name}")
    interface = {
        "launchers": sorted(os.listdir(checkout / "bin")),
        "commands": commands,
        "config": config_keys(workspace),
        "python": workspace.python(observe.DESCRIBE_API),
        "calls": calls,
    }
    write_json(release.folder / "interface.json", interface)
    require_nothing_of_this_machine(release, [scratch, checkout, tools.CACHE, Path.home(), Path(sys.base_prefix)])
    return release


def write_json(path, value):
    path.write_text(json.dumps(value, indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a clean checkout of the release")
    parser.add_argument("--name", help="of the new folder (default: the checkout's commit)")
    options = parser.parse_args()
    checkout = options.checkout.resolve()
    name = options.name or tools.sh("git", "rev-parse", "--short=7", "HEAD", cwd=checkout).strip()
    destination = RELEASES / name
    if destination.exists():
        sys.exit(f"{destination} exists, and a frozen release is never changed.")
    with tempfile.TemporaryDirectory() as scratch:
        release = freeze(checkout, Path(scratch).resolve())
        shutil.copytree(release.folder, destination)
    print(f"Commit {destination}")


if __name__ == "__main__":
    main()
