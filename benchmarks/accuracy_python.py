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
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from measure import CHECKOUT, ENV, LAUNCHER, RIVAL, sdist, virtualenv

sys.path.insert(0, str(CHECKOUT / "src"))

from apiproof.source.imports import Import
from apiproof.source.python import imports as python
from apiproof.source.python import tolerant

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
SCANNERS = {"ast": python.scan, "tolerant": tolerant.scan}
MEASURES = (*SCANNERS, "kind")


class Statement(NamedTuple):
    path: str
    line: int
    module: str

    @property
    def top_level(self) -> str:
        return self.module.partition(".")[0]


def ask_oracle(venv: Path, question: str, subject: object) -> dict:
    command = [venv / "bin/python", "-I", ORACLE, question]
    return json.loads(subprocess.run(command, input=json.dumps(subject), text=True, stdout=subprocess.PIPE).stdout)


def score(name: str, actual: Counter[tuple], expected: Counter[tuple]) -> dict[str, int]:
    return {f"{name} right": (actual & expected).total(), f"{name} found": actual.total(), name: expected.total()}


def print_differences(name: str, actual: Counter[tuple], expected: Counter[tuple]) -> None:
    for label, statements in (("missed", expected - actual), ("invented", actual - expected)):
        for statement in statements:
            print(name, label, *statement, file=sys.stderr)


def files_and_packages(statements: Iterable[Statement]) -> Counter[tuple]:
    return Counter({(statement.path, statement.top_level) for statement in statements})


def scan_files(scan: Callable[[str], list[Import]], paths: list[str]) -> Counter[Statement]:
    statements: Counter[Statement] = Counter()
    for path in paths:
        imports = scan(Path(path).read_text("utf-8-sig", "replace"))
        statements.update(Statement(path, statement.line, statement.module) for statement in imports)
    return statements


def third_party_by_apiproof(root: Path) -> set[Statement]:
    rows = json.loads(subprocess.check_output([LAUNCHER, "imports", "--json"], cwd=root, env=ENV))
    third_party = [row for row in rows if row["kind"] == "third_party"]
    return {Statement(os.path.join(root, row["file"]), row["line"], row["module"]) for row in third_party}


def third_party_by_rival(paths: list[str], undecided_names: set[str]) -> list[Statement]:
    statements = []
    for path, names in ask_oracle(virtualenv(*RIVAL), "flagged", paths).items():
        statements += [Statement(path, 0, name) for name in names if name not in undecided_names]
    return statements


def measure_kinds(spec: str, root: Path, paths: list[str], statements: set[Statement]) -> Counter[str]:
    names = sorted({statement.top_level for statement in statements})
    subject = {"project": spec.partition("=")[0], "root": str(root), "names": names}
    is_third_party = ask_oracle(virtualenv(spec, spec), "third-party", subject)
    undecided_names = {name for name, answer in is_third_party.items() if answer is None}
    decided = {statement for statement in statements if statement.top_level not in undecided_names}
    expected = Counter(statement for statement in decided if is_third_party[statement.top_level])
    actual = Counter(third_party_by_apiproof(root) & decided)
    print_differences("kind", actual, expected)

    counts = Counter(undecided=len(statements - decided))
    counts.update(score("kind", actual, expected))
    for name, flagged in (("apiproof", actual), ("little-loops", third_party_by_rival(paths, undecided_names))):
        counts.update(score(name, files_and_packages(flagged), files_and_packages(expected)))
    return counts


def measure(spec: str) -> Counter[str]:
    root = sdist(spec)
    parser = virtualenv("tree-sitter", "tree-sitter==0.24.0", "tree-sitter-python==0.23.6")
    sources = [str(path) for path in root.rglob("*") if path.suffix in (".py", ".pyi") and path.is_file()]
    parsed = ask_oracle(parser, "statements", sources)
    expected: Counter[Statement] = Counter()
    for path, imports in parsed.items():
        expected.update(Statement(path, line, module) for line, module in imports)

    counts = Counter(files=len(parsed))
    for name, scan in SCANNERS.items():
        actual = scan_files(scan, list(parsed))
        print_differences(name, actual, expected)
        counts.update(score(name, actual, expected))
    counts.update(measure_kinds(spec, root, list(parsed), set(expected)))
    return counts


def rates(counts: Counter[str], name: str) -> tuple[float, float]:
    """Precision and recall."""
    return counts[f"{name} right"] / counts[f"{name} found"], counts[f"{name} right"] / counts[name]


def table_row(label: str, counts: Counter[str]) -> str:
    by_ast, by_tolerant, kinds = ("{:.2%} {:.2%}".format(*rates(counts, name)) for name in MEASURES)
    cells = (counts["files"], counts["ast"], by_ast, by_tolerant, counts["kind"], kinds, counts["undecided"])
    return ROW.format(label, *cells)


def main() -> int:
    print("Each pair is precision and recall.")
    print(ROW.format("", "files", "imports", "ast", "tolerant", "3rd", "is third-party", "undecided"))
    total: Counter[str] = Counter()
    for spec in sys.argv[1:] or PROJECTS:
        counts = measure(spec)
        print(table_row(spec, counts), flush=True)
        total += counts
    print(table_row("total", total))
    for name in ("apiproof", "little-loops"):
        print("{}, of {} pairs of a file and a package: {:.2%} {:.2%}".format(name, total[name], *rates(total, name)))
    worst = min(min(rates(total, name)) for name in MEASURES)
    return 1 if worst < FLOOR else 0


if __name__ == "__main__":
    sys.exit(main())
