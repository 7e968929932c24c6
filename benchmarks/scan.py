"""`status`, `orphans` and `gate` on Django's source against a bare `ast.parse` of it, and how the Stop check scales.

Django's own dependencies are installed. Exits 1 if a limit is missed.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hook import record
from measure import ENV, LAUNCHER, PYTHON, Subject, in_turn, sdist, virtualenv

COLD = {"status --json": 1.5, "orphans": 1.5, "gate": 3, "status": 3}  # `gate` and plain `status` also check calls
WARM = 0.2
TENFOLD = 12
GROWN = ("status --json", "orphans")  # checking calls in ten copies takes over six minutes and 8 GB each time
EXPECTED = {"status --json": "asgiref", "orphans": "stripe", "gate": "missing", "status": "asgiref"}
PARSE = """
import ast, pathlib
for path in pathlib.Path().rglob("*.py"):
    try:
        ast.parse(path.read_bytes())
    except SyntaxError:
        pass
"""


def lay_out(root: Path, copies: int) -> Path:
    def others(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not name.endswith((".py", ".toml")) and Path(folder, name).is_file()]

    for number in range(copies):
        shutil.copytree(sdist("django==5.2.1"), root / (f"copy{number}" if copies > 1 else ""), ignore=others)
    (root / ".venv").symlink_to(
        virtualenv("django-needs", "asgiref", "sqlparse", "jinja2", "PyYAML", "numpy", "Pillow")
    )
    (root / ".ll/learning-tests").mkdir(parents=True)
    (root / ".ll/learning-tests/stripe.md").write_text(record("stripe"))
    identity = "-c user.name=test -c user.email=test@example.invalid -c gc.auto=0"
    subprocess.run(f"git init -q && git add -A && git {identity} commit -qm all", shell=True, cwd=root, check=True)
    return root


def command(name: str, root: Path, *, cold: bool) -> Subject:
    subject = Subject(name, [LAUNCHER, *name.split()], root, expect=EXPECTED[name])
    if cold:
        subject.before = lambda: shutil.rmtree(Path(ENV["APIPROOF_HOME"], "cache"), ignore_errors=True)
    return subject


def stop(root: Path, changed: int) -> tuple[Subject, Subject]:
    def event(name: str) -> str:
        return json.dumps({"session_id": str(root), "cwd": str(root), "hook_event_name": name, "prompt": ""})

    def turn() -> None:
        subprocess.run(["git", "checkout", "-q", "."], cwd=root, check=True)
        prompt.seconds.append(prompt.run()[0])
        for path in sorted(root.glob("**/django/db/**/*.py"))[:changed]:
            path.write_text(f"{path.read_text()}import unproven{len(prompt.seconds)}\n")

    prompt = Subject("", [LAUNCHER, "hook"], root, event("UserPromptSubmit"))
    return prompt, Subject("", [LAUNCHER, "hook"], root, event("Stop"), "unproven" * bool(changed), turn)


def main() -> int:
    holds = []
    with tempfile.TemporaryDirectory() as folder:
        one, ten = (lay_out(Path(folder, str(copies)).resolve(), copies) for copies in (1, 10))
        parse = Subject("parse", [PYTHON, "-I", "-S", "-W", "ignore", "-c", PARSE], one)
        cold, warm = ({name: command(name, one, cold=is_cold) for name in COLD} for is_cold in (True, False))
        in_turn([parse, *(each[name] for name in COLD for each in (cold, warm))], 3, warm_up=0)
        print(f"ast.parse of {len(list(one.rglob('*.py')))} files: {parse.median:.2f} s")
        for name, limit in COLD.items():
            ratios = cold[name].median / parse.median, warm[name].median / parse.median
            print(f"{name:14} cold {ratios[0]:.2f}, unchanged {ratios[1]:.2f}")
            holds += [ratios[0] <= limit, ratios[1] <= WARM]
        for name in GROWN:
            single, tenfold = (command(name, root, cold=True) for root in (one, ten))
            in_turn([single, tenfold], 3, warm_up=0)
            growth = tenfold.times(single)
            print(f"{name:14} ten times the files {growth:.1f}")
            holds.append(growth <= TENFOLD)
        for root, changed in ((one, 0), (one, 1), (one, 10), (one, 100), (ten, 1)):
            prompt, stopping = stop(root, changed)
            in_turn([stopping], 5, warm_up=1)
            times = f"prompt {prompt.median / parse.median:.3f}, Stop {stopping.median / parse.median:.3f}"
            print(f"{root.name:>2} x Django, {changed:3} changed: {times} ({stopping.median * 1000:.0f} ms)")
    return int(not all(holds))


if __name__ == "__main__":
    sys.exit(main())
