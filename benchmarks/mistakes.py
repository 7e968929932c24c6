"""Programs that a model wrote from memory, judged by running them on new and on mid-2023 releases.

Each run is sent to the hook as a Write, and to bare ty or tsc. Caught: of all the runs that fail, whatever the cause,
those with an objection at the failing statement. False: of the runs that pass, those with any objection.
Exits 1 on a false alarm of apiproof's.

The programs are held out. None is changed, added or removed. docs/benchmarks.md keeps their first scores.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from measure import ENV, LAUNCHER
from mistakes_corpus import Environment, Outcome, environments
from mistakes_judge import judge
from toolbox import TSC_OPTIONS, build_apiproof, hook_payload, tsc, ty

CORPUS = Path(__file__).resolve().with_name("mistakes")
# Only what says that a name or an argument is wrong counts, since neither checker claims that the rest will fail.
TY_RULES = (
    "import-not-found",
    "missing-module-member",
    "missing-attribute",
    "missing-argument",
    "unknown-argument",
    "too-many-positional-arguments",
)
TSC_CODES = (
    *(2307, 2305, 2724, 2614, 1192, 2613, 2459, 2460),  # no such module or export
    *(2339, 2551),  # no such member
    *(2353, 2561),  # no such option
    *(2349, 2351, 2348),  # cannot be called, or not in that way
    *(2554, 2555, 2769),  # the arguments fit no signature
)
NO_LINE = 0

Tool = Callable[[Path, Environment], set[int]]  # gives the lines that it objects to


def denied_by_hook(program: Path, environment: Environment) -> set[int]:
    root = environment.root
    payload = hook_payload(root, root / program.name, content=program.read_text())
    env = {**ENV, "CLAUDE_PROJECT_DIR": str(root)}
    done = subprocess.run([LAUNCHER, "hook"], cwd=root, env=env, input=payload, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"The hook failed: {done.stderr}")
    answer = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    if answer.get("permissionDecision") != "deny":
        return set()
    lines = re.findall(r"\(line (\d+)\)", answer["permissionDecisionReason"])
    return set(map(int, lines)) or {NO_LINE}


def flagged_by_ty(program: Path, environment: Environment) -> set[int]:
    command = [ty(), "check", "--python", environment.interpreter(), "--output-format", "concise"]
    output = _check_alone(command, program, environment)
    pattern = rf"^{re.escape(program.name)}:(\d+):\d+: \w+\[([\w-]+)\]"
    return {int(line) for line, rule in re.findall(pattern, output, re.MULTILINE) if rule in TY_RULES}


def flagged_by_tsc(program: Path, environment: Environment) -> set[int]:
    output = _check_alone([tsc(), *TSC_OPTIONS, "--module", "nodenext", "--types", "node"], program, environment)
    pattern = rf"^{re.escape(program.name)}\((\d+),\d+\): error TS(\d+)"
    return {int(line) for line, code in re.findall(pattern, output, re.MULTILINE) if int(code) in TSC_CODES}


def _check_alone(command: list[str | Path], program: Path, environment: Environment) -> str:
    with tempfile.TemporaryDirectory(dir=environment.root) as folder:
        shutil.copy(program, folder)
        done = subprocess.run([*command, program.name], cwd=folder, env=ENV, text=True, capture_output=True)
    if done.returncode and not done.stdout:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def grade(outcome: Outcome, objections: set[int]) -> str:
    if outcome.passed:
        return "false" if objections else "silent"
    if outcome.lines is None:
        return "missed"
    first, last = outcome.lines
    return "caught" if any(first <= line <= last for line in objections) else "missed"


def score(name: str, tool: Tool, environment: Environment, verbose: bool) -> Counter[str]:
    truth = environment.read_truth()
    grades: Counter[str] = Counter()
    for program in environment.programs():
        outcome, objections = truth[program.name], tool(program, environment)
        result = grade(outcome, objections)
        grades[result] += 1
        if verbose and result == "false":
            print(f"{name}: false alarm on {program.name}:{sorted(objections)} in {environment.name}", file=sys.stderr)
    return grades


def show(tool: str, where: str, grades: Counter[str]) -> None:
    failing, passing = grades["caught"] + grades["missed"], grades["false"] + grades["silent"]
    caught = f"{grades['caught']:>5}/{failing:<4}{grades['caught'] / max(failing, 1):5.0%}"
    print(f"{tool:10}{where:16}{caught}{grades['false']:>10}/{passing}", flush=True)


def compare(chosen: list[Environment], *, with_hook: bool, verbose: bool) -> int:
    if with_hook:
        build_apiproof(chosen[0].root)
    print(f"{'':26}{'caught':>10}{'false alarms':>19}")
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for environment in chosen:
        tools: dict[str, Tool] = {"apiproof": denied_by_hook} if with_hook else {}
        tools |= {"ty": flagged_by_ty} if environment.is_python else {"tsc": flagged_by_tsc}
        for name, tool in tools.items():
            grades = score(name, tool, environment, verbose)
            show(name, environment.name, grades)
            totals[name, environment.language].update(grades)
    print()
    for (name, language), grades in totals.items():
        show(name, language, grades)
    return 1 if any(grades["false"] for (name, _), grades in totals.items() if name == "apiproof") else 0


def store_truth(environment: Environment) -> None:
    outcomes = {program.name: judge(program, environment) for program in environment.programs()}
    environment.write_truth(outcomes)
    failures = sum(not outcome.passed for outcome in outcomes.values())
    print(f"{environment.name}: {failures} of {len(outcomes)} fail, {len(environment.dropped)} dropped", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="?", default="", help="a language, or an environment such as python-old")
    parser.add_argument("--judge", action="store_true", help="run the programs instead, and store what happens")
    parser.add_argument("--bare", action="store_true", help="only ty and tsc")
    parser.add_argument("--verbose", action="store_true", help="name each false alarm")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="another folder that is laid out like mistakes/")
    options = parser.parse_args()
    chosen = [place for place in environments(options.corpus.resolve()) if place.name.startswith(options.only)]
    if not chosen:
        parser.error(f"there is no environment {options.only}")
    for environment in chosen:
        environment.install()
    if not options.judge:
        return compare(chosen, with_hook=not options.bare, verbose=options.verbose)
    for environment in chosen:
        store_truth(environment)
    return 0


if __name__ == "__main__":
    sys.exit(main())
