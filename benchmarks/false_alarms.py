"""`apiproof gate` over the source and tests of real projects, each in an environment with what it needs.

A finding is a false alarm unless that environment's interpreter confirms it. Exits 1 on one, and 2 if the gate could
not check every call. With --speed, it times the gate and the hook beside bare ty and tsc. Exits 1 on a missed limit.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from false_alarms_projects import Project, all_projects, installed
from false_alarms_speed import TIMED_PROJECTS, is_fast_enough
from measure import ENV, LAUNCHER
from names import ask_oracle
from toolbox import build_apiproof, sources_of

from apiproof.gate.finding import BAD_ARGUMENTS, NO_SUCH_NAME
from apiproof.source.code import PYPI, read_code
from apiproof.source.reference import INSTANCE

GAP_NOTE = "only partly checked"


class Finding(NamedTuple):
    file: str
    line: int
    code: str
    message: str

    def mentions(self, name: str) -> bool:
        """Whether the description has the name as a word. The advice that follows it does not count."""
        description = self.message.partition(". ")[0].partition(": ")[2]
        return name in "".join(letter if letter.isalnum() or letter == "_" else " " for letter in description).split()


class Confirmed(NamedTuple):
    """A true finding that the oracle cannot be asked about."""

    project: str
    file: str
    lines: tuple[int, ...]
    name: str
    command: str  # which showed it, run in the project's folder


_FIT_PARAMS = "python -c 'from sklearn.model_selection import cross_val_predict as f; f(None, [], fit_params=1)'"
_TIMEOUT = "python -c 'import elasticsearch; elasticsearch.Elasticsearch(timeout=1)'"
CONFIRMED = [
    Confirmed("mlxtend", "mlxtend/classifier/stacking_cv_classification.py", (276,), "fit_params", _FIT_PARAMS),
    Confirmed("mlxtend", "mlxtend/regressor/stacking_cv_regression.py", (224,), "fit_params", _FIT_PARAMS),
    Confirmed("celery", "celery/backends/elasticsearch.py", (275,), "timeout", _TIMEOUT),
]


def run_gate(root: Path) -> tuple[list[Finding], list[str]]:
    """The findings about calls, and the notes about calls that were not checked."""
    done = subprocess.run([LAUNCHER, "gate", "--json"], cwd=root, env=ENV, text=True, capture_output=True)
    if not done.stdout:
        sys.exit(f"The gate failed in {root.name}: {done.stderr}")
    findings = [Finding(row["file"], row["line"], row["code"], row["message"]) for row in json.loads(done.stdout)]
    gaps = [note for note in done.stderr.splitlines() if GAP_NOTE in note]
    return [finding for finding in findings if finding.code in (NO_SUCH_NAME, BAD_ARGUMENTS)], gaps


def questions_about(finding: Finding, root: Path) -> list[list[object]]:
    """The importable names on the finding's line that it speaks of, as the oracle takes them.

    A member of an instance is never asked about: that its class lacks it proves nothing.
    """
    code = read_code(str(root / finding.file))
    if code is None or code.ecosystem != PYPI or finding.code != NO_SUCH_NAME:
        return []
    questions: list[list[object]] = []
    for use in code.references():
        if use.line != finding.line or INSTANCE in use.names:
            continue
        if use.keyword and finding.mentions(use.keyword):
            questions.append([use.module, use.names, use.keyword])
        elif any(finding.mentions(word) for word in use.dotted.split(".")[1:]):
            questions.append([use.module, use.names, ""])
    return questions


def confirmation(finding: Finding, project: Project, root: Path) -> str:
    """What shows that the finding is true. It is empty if nothing does."""
    for known in CONFIRMED:
        is_same_place = (known.project, known.file) == (project.name, finding.file) and finding.line in known.lines
        if is_same_place and finding.mentions(known.name):
            return known.command
    questions = questions_about(finding, root)
    if questions and False in ask_oracle(root / ".venv", questions):
        return "the interpreter"
    return ""


def check(project: Project, root: Path) -> Counter[str]:
    findings, gaps = run_gate(root)
    counts = Counter(files=len(sources_of(root)), findings=len(findings), gaps=len(gaps))
    details = []
    for finding in findings:
        evidence = confirmation(finding, project, root)
        counts["confirmed" if evidence else "unconfirmed"] += 1
        verdict = f"confirmed by {evidence}" if evidence else "NOT CONFIRMED"
        details.append(f"{finding.file}:{finding.line} {finding.message.partition('. ')[0]}: {verdict}")
    show(project.name, counts)
    for detail in details + gaps:
        print(f"    {detail}", flush=True)
    return counts


def show(name: str, counts: Counter[str]) -> None:
    print(f"{name:26}{counts['files']:7}{counts['findings']:10}{counts['confirmed']:11}{counts['unconfirmed']:7}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PROJECT", help="only these")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--rounds", type=int, default=3, help="of the gate, with --speed")
    parser.add_argument("--edits", type=int, default=30, help="in each project, with --speed")
    options = parser.parse_args()
    projects = {project.name: project for project in all_projects()}
    names = options.names or list(TIMED_PROJECTS if options.speed else projects)
    if unknown := set(names) - set(projects):
        parser.error(f"no such project: {', '.join(sorted(unknown))}. There are: {', '.join(projects)}")
    roots = {name: installed(projects[name]) for name in names}
    build_apiproof(roots[names[0]])
    if options.speed:
        verdicts = [is_fast_enough(root, options.rounds, options.edits) for root in roots.values()]
        return 0 if all(verdicts) else 1

    print(f"{'':26}{'files':>7}{'findings':>10}{'confirmed':>11}{'not':>7}")
    total: Counter[str] = Counter()
    for name, root in roots.items():
        total.update(check(projects[name], root))
    show("total", total)
    if total["unconfirmed"]:
        return 1
    return 2 if total["gaps"] else 0


if __name__ == "__main__":
    sys.exit(main())
