"""Compare the Python scanners and the resolver with independent judges, on the source of pinned PyPI projects.

Statements are compared with tree-sitter's parse, for the `ast` scanner and for the tolerant one alone.
What counts as third-party is compared with an interpreter that has the project and its dependencies installed;
apiproof sees the bare source, with no environment. Exits 1 if a total is under 99.5%.
little-loops names packages and not lines, so the two are compared on pairs of a file and a top-level name.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from measure import CHECKOUT, ENV, LAUNCHER, RIVAL, sdist, virtualenv

sys.path.insert(0, str(CHECKOUT / "src"))

from apiproof.source.python import imports as python
from apiproof.source.python import tolerant as python_tolerant

PROJECTS = [
    "django==5.2.1",
    "celery==5.5.2",
    "fastapi==0.115.12",
    "scrapy==2.13.0",
    "sphinx==8.1.3",
    "poetry==2.1.3",
    "httpx==0.28.1",
    "sentry-sdk==2.29.1",
    "alembic==1.16.1",
    "dvc==3.59.2",
]
FLOOR = 0.995
ROW = "{:22}{:>7}{:>9}{:>19}{:>19}{:>9}{:>19}{:>10}"
ORACLE = str(Path(__file__).with_name("oracle.py"))


def ask(venv: Path, question: str, subject: object) -> dict:
    command = [venv / "bin/python", "-I", ORACLE, question]
    return json.loads(subprocess.run(command, input=json.dumps(subject), text=True, stdout=subprocess.PIPE).stdout)


def score(name: str, ours: Counter[tuple], theirs: Counter[tuple]) -> dict[str, int]:
    return {f"{name} right": (ours & theirs).total(), f"{name} found": ours.total(), name: theirs.total()}


def by_file(entries: Iterable[tuple]) -> Counter[tuple]:
    return Counter({(path, module.partition(".")[0]) for path, _, module in entries})


def tally(counts: Counter[str], name: str, ours: Counter[tuple], theirs: Counter[tuple]) -> None:
    counts.update(score(name, ours, theirs))
    for label, entries in (("missed", theirs - ours), ("invented", ours - theirs)):
        for entry in entries:
            print(name, label, *entry, file=sys.stderr)


def measure(spec: str) -> Counter[str]:
    root = sdist(spec)
    parser = virtualenv("tree-sitter", "tree-sitter==0.24.0", "tree-sitter-python==0.23.6")
    paths = [str(path) for path in root.rglob("*") if path.suffix in (".py", ".pyi") and path.is_file()]
    parsed = ask(parser, "statements", paths)
    theirs = Counter((path, line, module) for path, found in parsed.items() for line, module in found)
    counts = Counter(files=len(parsed))
    for name, scan in (("ast", python.scan), ("tolerant", python_tolerant.scan)):
        texts = ((path, Path(path).read_text("utf-8-sig", "replace")) for path in parsed)
        tally(counts, name, Counter((path, it.line, it.module) for path, text in texts for it in scan(text)), theirs)

    tops = sorted({module.partition(".")[0] for _, _, module in theirs})
    question = {"project": spec.partition("=")[0], "root": str(root), "names": tops}
    third_party = ask(virtualenv(spec, spec), "third-party", question)
    decided = {entry for entry in theirs if third_party[entry[2].partition(".")[0]] is not None}
    counts["undecided"] = len(theirs.keys() - decided)
    rows = json.loads(subprocess.check_output([LAUNCHER, "imports", "--json"], cwd=root, env=ENV))
    ours = {(os.path.join(root, it["file"]), it["line"], it["module"]) for it in rows if it["kind"] == "third_party"}
    expected = {entry for entry in decided if third_party[entry[2].partition(".")[0]]}
    tally(counts, "kind", Counter(ours & decided), Counter(expected))

    flagged = ask(virtualenv(*RIVAL), "flagged", list(parsed))
    rivals = {(path, 0, name) for path in flagged for name in flagged[path] if third_party.get(name, False) is not None}
    for name, found in (("apiproof", ours & decided), ("little-loops", rivals)):
        counts.update(score(name, by_file(found), by_file(expected)))
    return counts


def rates(counts: Counter[str], name: str) -> tuple[float, float]:
    return counts[f"{name} right"] / counts[f"{name} found"], counts[f"{name} right"] / counts[name]


def row(label: str, counts: Counter[str]) -> str:
    ast, tolerant, kind = ("{:.2%} {:.2%}".format(*rates(counts, name)) for name in ("ast", "tolerant", "kind"))
    return ROW.format(label, counts["files"], counts["ast"], ast, tolerant, counts["kind"], kind, counts["undecided"])


def main() -> int:
    print("Each pair is precision and recall.")
    print(ROW.format("", "files", "imports", "ast", "tolerant", "3rd", "is third-party", "undecided"))
    total: Counter[str] = Counter()
    for spec in sys.argv[1:] or PROJECTS:
        counts = measure(spec)
        print(row(spec, counts), flush=True)
        total += counts
    print(row("total", total))
    for name in ("apiproof", "little-loops"):
        print("{}, of {} pairs of a file and a package: {:.2%} {:.2%}".format(name, total[name], *rates(total, name)))
    return int(min(rate for name in ("ast", "tolerant", "kind") for rate in rates(total, name)) < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
