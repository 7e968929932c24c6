"""The hook's time and memory, with 1,000 records, against the least that any Python hook could cost.

The floor is `python -I -S` loading the same payload and parsing the same 440 lines. A write that calls a package needs
the checker, and may take as long as bare ty on that file plus 2.5 floors. Exits 1 if a limit is missed.
"""

from __future__ import annotations

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

from measure import ENV, LAUNCHER, PYTHON, RIVAL, Subject, in_turn, virtualenv

RECORDS = 1000
EVENTS, RULES = 100_000, 200
LINES = 440
MOST_TIMES_THE_FLOOR = 1.8
MOST_WITH_A_NAME = 2.5
MOST_BEYOND_THE_CHECKER = 2.5
MOST_MEGABYTES = 30
CHECK_TIMES_FASTER = 5
FLOOR = "import ast, json, sys; ast.parse(json.load(sys.stdin)['tool_input']['content'])"
PYTHON_HEAD = "import json\nimport os\nfrom pathlib import Path\n\nimport httpx\nimport yaml\n\nfrom shop import cart\n"
PYTHON_BLOCK = '''

def fetch_{n}(client: httpx.Client, name: str, retries: int = 3) -> dict:
    """Fetch one item, and keep a copy."""
    for attempt in range(retries):
        response = client.get(f"/items/{{name}}", params={{"attempt": attempt}})
        if response.status_code == 200:
            Path(os.environ["COPIES"], name).write_text(json.dumps(response.json()))
            return cart.add(yaml.safe_load(response.text))
    raise LookupError(name)
'''
# It names the packages' classes and calls only the standard library, so reading settles all of it.
PLAIN_BLOCK = '''

def keep_{n}(client: httpx.Client, name: str, retries: int = 3) -> dict:
    """Keep a copy of one item."""
    for attempt in range(retries):
        path = Path(os.environ["COPIES"], f"{{name}}-{{attempt}}")
        if os.path.exists(path):
            print(json.dumps([name, str(client)]))
            return {{"loader": yaml.SafeLoader, "error": httpx.HTTPError, "cart": cart}}
    raise LookupError(name)
'''
TSX_HEAD = "import { useState } from 'react'\nimport { z } from 'zod'\nimport { cart } from '@/cart'\n"
TSX_BLOCK = """
export function Item{n}({{ name }}: {{ name: string }}) {{
  const [count, setCount] = useState<number>(0)
  const label = `${{z.string().parse(name)}}: ${{count / 2}}`
  return <button onClick={{() => setCount(cart.add(name))}}>Don't add {{label}}</button>
}}
"""


def source(head: str, block: str) -> str:
    blocks = (LINES - head.count("\n")) // block.count("\n")
    return head + "".join(block.format(n=n) for n in range(blocks))


def record(target: str, extra: str = "") -> str:
    claim = "- claim: call {} returns the documented shape, and raises on bad input\n  result: pass\n"
    claims = "".join(map(claim.format, range(5)))
    return f"---\ntarget: {target}\ndate: '{date.today()}'\nstatus: proven\nassertions:\n{claims}{extra}---\n"


def lay_out(root: Path, mode: str) -> None:
    settings = {"learning_tests": {"enabled": True, "discoverability": {"mode": mode}}}
    files = {
        ".ll/ll-config.json": json.dumps(settings),
        ".ll/learning-tests/httpx.md": record("httpx", "proven_package: httpx\nproven_version: 0.28.1\n"),
        **{f".ll/learning-tests/{name}.md": record(name) for name in ("pyyaml", "react", "zod")},
        **{f".ll/learning-tests/package-{n}.md": record(f"package-{n}") for n in range(RECORDS - 4)},
        **{f"node_modules/{name}/package.json": '{"version": "1.0.0"}' for name in ("react", "zod")},
        "package.json": '{"dependencies": {"react": "1", "zod": "1"}}',
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["web/*"]}}}',
        "pyproject.toml": '[project]\nname = "shop"\n',
        "src/shop/__init__.py": "",
        "src/shop/items.py": source(PYTHON_HEAD, PYTHON_BLOCK),
        "web/items.tsx": source(TSX_HEAD, TSX_BLOCK),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / ".venv").symlink_to(virtualenv("project", "httpx==0.28.1", "PyYAML==6.0.2"))
    subprocess.run(["git", "init", "-q", root], check=True)


def add_lessons(root: Path) -> None:
    """Ten rules about httpx, ten about commands, and the rest about other packages."""
    subprocess.run([LAUNCHER, "init", "--lessons"], cwd=root, env=ENV, check=True, capture_output=True)
    event = {"ts": "2026-01-01T00:00:00Z", "kind": "failure", "source": "tool", "text": "TypeError: " + "x" * 80}
    lines = (json.dumps({"id": f"e-{n}", **event}) + "\n" for n in range(EVENTS))
    (root / ".ll/lessons/events.jsonl").write_text("".join(lines))
    (root / ".ll/lessons/revisions").mkdir()
    for n in range(RULES):
        package = "httpx" if n < 20 else f"package-{n}"
        name = {"prefix": f"pip install-{n}"} if 10 <= n < 20 else {"name": "httpx.Client.get", "keyword": f"old{n}"}
        example = f"pip install-{n}" if "prefix" in name else f"import httpx\nc = httpx.Client()\nc.get(old{n}=1)"
        rule = {"id": f"rule-{n}", "trigger": "a call", "steps": ["Use the new one"], "packages": [package]}
        rule |= {"check": {**name, "flag": example, "pass": "uv"}, "successes": list("abc"), "base": 0.9}
        (root / f".ll/lessons/revisions/rule-{n}.json").write_text(json.dumps(rule))
    subprocess.run([LAUNCHER, "lessons", "verify"], cwd=root, env=ENV, check=True, capture_output=True)


def payload(root: Path, path: str, **arguments: str) -> str:
    tool = "Write" if "content" in arguments else "Edit"
    call = {"tool_name": tool, "tool_input": {"file_path": str(root / path), **arguments}}
    return json.dumps({"session_id": str(root), "cwd": str(root), "hook_event_name": "PreToolUse", **call})


def report(root: Path, rounds: int) -> bool:
    text, calling = source(PYTHON_HEAD, PLAIN_BLOCK), source(PYTHON_HEAD, PYTHON_BLOCK)
    write = payload(root, "src/shop/new.py", content=text)
    rival = virtualenv(*RIVAL) / "bin"
    touches = itertools.count()

    def hook(name: str, stdin: str, expect: str = "") -> Subject:
        return Subject(name, [LAUNCHER, "hook"], root, stdin, expect)

    def shell(event: str) -> str:
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "tool_response": {"stdout": "1 passed"}}
        return json.dumps({"session_id": str(root), "cwd": str(root), "hook_event_name": event, **call})

    def edit(path: str, old: str, new: str) -> str:
        return payload(root, path, old_string=old, new_string=new)

    floor = Subject("floor", [PYTHON, "-I", "-S", "-c", FLOOR], root, write)
    warm = [
        hook("Write, all proven", write),
        hook("Write, denied", payload(root, "src/shop/new.py", content="import stripe\n" + text), "deny"),
        hook("Edit, no new import", edit("src/shop/items.py", "def fetch_7(", "def get_7(")),
        hook("Edit, denied", edit("src/shop/items.py", "import os\n", "import os\nimport stripe\n"), "deny"),
        hook("Write of TSX, all proven", payload(root, "web/new.tsx", content=source(TSX_HEAD, TSX_BLOCK))),
        hook("Edit of TSX, denied", edit("web/items.tsx", "import { z }", "import 'got'\nimport { z }"), "deny"),
        hook("Before a shell command", shell("PreToolUse")),
        hook("After a shell command", shell("PostToolUse")),
    ]
    no_name = hook("Write, no such name", payload(root, "src/shop/new.py", content=text + "httpx.Clent\n"), "has no")
    ty = next(Path(ENV["APIPROOF_HOME"], "env").glob("ty-*/bin/ty"))
    bare = Subject("bare ty", [str(ty), "check", "--exit-zero", "src/shop/items.py"], root)
    wrong_member = calling + "httpx.Client().gett\n"
    checked = [
        hook("Write with calls", payload(root, "src/shop/new.py", content=calling)),
        hook("Edit of a call", edit("src/shop/items.py", "import cart\n", "import cart\n\nhttpx.Client().get('/')\n")),
        hook("Write, no such member", payload(root, "src/shop/new.py", content=wrong_member), "has no gett"),
    ]
    theirs = [str(rival / "python"), "-m", "little_loops.hooks", "pre_tool_use"]
    others = [
        Subject("little-loops' hook", theirs, root, payload(root, "src/shop/new.py", content="import stripe\n" + text))
    ]
    check = Subject("check", [LAUNCHER, "check", "httpx"], root, expect="0.28.1")
    their_check = Subject(
        "little-loops' check", [str(rival / "ll-learning-tests"), "check", "httpx"], root, "", "0.28.1"
    )
    in_turn([floor, *warm, no_name, bare, *checked, *others, check, their_check], rounds)

    changed, cold = hook("Write, one record changed", write), hook("Write, no index", write)
    changed.before = lambda: (root / ".ll/learning-tests/zod.md").write_text(record("zod", f"n: {next(touches)}\n"))
    cold.before = lambda: shutil.rmtree(Path(ENV["APIPROOF_HOME"], "cache"))
    peaks = {
        subject.name: subject.megabytes()
        for subject in (floor, *warm, no_name, bare, *checked, *others, check, their_check)
    }
    in_turn([changed, cold], 5, warm_up=0)
    peaks |= {subject.name: subject.megabytes() for subject in (changed, cold)}

    print(f"{'':28}{'ms':>8}{'x floor':>9}{'MB':>6}")
    for subject in (floor, *warm, no_name, bare, *checked, changed, cold, *others, check, their_check):
        ratio = subject.times(floor)
        print(f"{subject.name:28}{subject.median * 1000:8.1f}{ratio:9.2f}{peaks[subject.name]:6.0f}")
    print(f"check is {their_check.median / check.median:.1f} times as fast as little-loops'")
    if no_name.times(floor) > MOST_WITH_A_NAME:
        return False
    if any(subject.times(floor) > bare.times(floor) + MOST_BEYOND_THE_CHECKER for subject in checked):
        return False
    return their_check.median >= CHECK_TIMES_FASTER * check.median and all(
        subject.times(floor) <= MOST_TIMES_THE_FLOOR and peaks[subject.name] <= MOST_MEGABYTES for subject in warm
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--lessons", action="store_true", help=f"also with {EVENTS:,} events and {RULES} rules")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        lay_out(root, "block")
        subprocess.run([LAUNCHER, "doctor"], cwd=root, env=ENV, check=True, capture_output=True)
        if options.lessons:
            add_lessons(root)
        return 0 if report(root, options.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
