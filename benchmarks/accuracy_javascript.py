"""Compare the JavaScript and component scanners with real parsers, on the source of pinned npm packages.

Needs node and npm. No code of the measured packages is run. Exits 1 if a total is under 99.5%.

The scanner stops after a file's last import, which is usually near the top. So each file is scanned a second time
with an import added at its end, and `to the end` is the share that then give the same imports plus that one.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from measure import CACHE, CHECKOUT, ENV, LAUNCHER

sys.path.insert(0, str(CHECKOUT / "src"))

from apiproof.source.imports import Import
from apiproof.source.javascript import components
from apiproof.source.javascript import imports as javascript

PARSERS = [
    "typescript@5.9.3",
    "hermes-parser@0.25.1",
    "@vue/compiler-sfc@3.5.13",
    "svelte@5.63.0",
    "@astrojs/compiler@2.13.1",
]
SETS = {
    "tuning": [
        "rxjs@7.8.2",
        "react-native@0.76.9",
        "ra-ui-materialui@5.15.7",
        "react-native-paper@5.15.4",
        "tldraw@3.15.6",
        "@docusaurus/theme-classic@3.10.2",
        "webpack@5.97.1",
        "pdfjs-dist@4.10.38",
        "@excalidraw/excalidraw@0.17.6",
        "primevue@4.5.5",
        "vitepress@1.6.4",
        "bits-ui@2.22.0",
        "flowbite-svelte@1.33.1",
        "@astrojs/starlight@0.43.1",
        "astro@5.18.2",
    ],
    "held-out": [
        "effect@3.12.0",
        "@tanstack/react-router@1.95.0",
        "@blueprintjs/core@5.16.0",
        "react-native-gesture-handler@2.21.2",
        "@react-spectrum/table@3.15.0",
        "draft-js@0.11.7",
        "react-relay@18.2.0",
        "react-select@3.2.0",
        "eslint@9.17.0",
        "prettier@3.4.2",
        "vite@6.0.7",
        "@sveltejs/kit@2.15.1",
        "element-ui@2.15.14",
        "@nuxt/ui@2.20.0",
        "@slidev/client@0.50.0",
        "carbon-components-svelte@0.86.1",
        "svelte-ux@0.76.0",
        "starlight-blog@0.16.1",
        "accessible-astro-components@4.1.1",
        "starlight-openapi@0.9.0",
    ],
}
TYPESCRIPT = {".ts", ".mts", ".cts"}
COMPONENTS = {".vue", ".svelte", ".astro"}
SUFFIXES = {".js", ".mjs", ".cjs", ".jsx", ".tsx", ".flow", *TYPESCRIPT, *COMPONENTS}
FLOOR = 0.995
ROW = "{:40} {:>7} {:>8} {:>8} {:>10} {:>9} {:>10} {:>11} {:>13} {:>10} {:>6} {:>10}"


class Statement(NamedTuple):
    line: int
    module: str
    type_only: bool


def run(command: list[str], folder: Path, stdin: str = "") -> str:
    return subprocess.run(command, cwd=folder, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def install_parsers(cache: Path) -> Path:
    folder = cache / "parsers"
    folder.mkdir(parents=True, exist_ok=True)
    run(["npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "--loglevel=error", *PARSERS], folder)
    return folder


def fetch(spec: str, cache: Path) -> Path:
    folder = cache / spec.replace("/", "+")
    if folder.exists():
        return folder
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        run(["npm", "pack", "--ignore-scripts", "--loglevel=error", spec], Path(scratch))
        unpacked = Path(scratch, "unpacked")
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            wanted = {*SUFFIXES, ".json"}
            sources = [member for member in archive if member.isfile() and Path(member.name).suffix in wanted]
            archive.extractall(unpacked, sources, filter="data")
        unpacked.rename(folder)
    return folder


def scan(path: Path, extra: str = "") -> list[Import]:
    text = path.read_text(encoding="utf-8-sig", errors="replace") + extra
    if path.suffix in COMPONENTS:
        return components.scan(text, path.suffix[1:])
    return javascript.scan(text, jsx=path.suffix not in TYPESCRIPT)


def reads_to_the_end(path: Path, imports: list[Import]) -> bool:
    longer = scan(path, "\n<script>import 'end'</script>" if path.suffix in COMPONENTS else "\n;import 'end'")
    return bool(longer) and longer[:-1] == imports and longer[-1].module == "end"


def places(statements: Counter[Statement]) -> Counter[tuple[int, str]]:
    return Counter((statement.line, statement.module) for statement in statements.elements())


def compare(path: Path, statements: list[Statement]) -> Counter[str]:
    """Count what agrees in one file, and name on stderr what does not."""
    imports = scan(path)
    expected = Counter(statements)
    actual = Counter(Statement(statement.line, statement.module, statement.type_only) for statement in imports)
    counts = Counter(
        files=1,
        expected=expected.total(),
        found=actual.total(),
        right=(places(expected) & places(actual)).total(),
        typed=(expected & actual).total(),
    )
    if reads_to_the_end(path, imports):
        counts["whole"] = 1
    else:
        print(f"{path}: lost before the end", file=sys.stderr)
    for label, differences in (("missed", expected - actual), ("invented", actual - expected)):
        for line, module, type_only in differences:
            print(f"{path}:{line}: {label} {module!r}, type_only={type_only}", file=sys.stderr)
    return counts


class KindOracle:
    """Knows what is third-party from Node's own list of built-ins, and from what the package says it depends on."""

    def __init__(self, root: Path) -> None:
        manifest = json.loads((root / "package.json").read_text())
        self._own_name = manifest["name"]
        self._built_in = run(["node", "-p", "require('module').builtinModules.join(' ')"], root).split()
        self._declared: set[str] = set()
        for key, names in manifest.items():
            if key.lower().endswith("dependencies") and names:
                self._declared.update(names)

    def is_third_party(self, module: str) -> bool | None:
        parts_in_name = 2 if module.startswith("@") else 1
        name = "/".join(module.split("/")[:parts_in_name])
        if module in self._built_in or module.startswith((".", "#", "node:")) or name == self._own_name:
            return False
        return True if name in self._declared else None


def compare_kinds(root: Path, parsed: dict[str, list[Statement]]) -> Counter[str]:
    """Judge what `apiproof imports` calls third-party."""
    oracle = KindOracle(root)
    verdicts = {}
    for path, statements in parsed.items():
        if not path.endswith(".flow") and "/node_modules/" not in path:
            for statement in statements:
                verdicts[path, statement.line, statement.module] = oracle.is_third_party(statement.module)
    decided = {place for place, verdict in verdicts.items() if verdict is not None}
    expected = {place for place in decided if verdicts[place]}

    rows = json.loads(subprocess.check_output([LAUNCHER, "imports", "--json"], cwd=root, env=ENV))
    flagged = {(str(root / row["file"]), row["line"], row["module"]) for row in rows if row["kind"] == "third_party"}
    flagged &= decided
    for place in flagged ^ expected:
        print(*place, "is" if place in expected else "is not", "third-party", file=sys.stderr)
    undecided = len(verdicts) - len(decided)
    return Counter(third=len(expected), flagged=len(flagged), agreed=len(flagged & expected), undecided=undecided)


def measure(folder: Path, parsers: Path) -> Counter[str]:
    paths = sorted(str(path) for path in folder.rglob("*") if path.is_file() and path.suffix in SUFFIXES)
    oracle = ["node", str(CHECKOUT / "benchmarks/oracle.mjs"), str(parsers)]
    counts: Counter[str] = Counter()
    parsed = {}
    for path, answer in json.loads(run(oracle, folder, json.dumps(paths))).items():
        if answer is None:
            counts["unparsed"] += 1
        else:
            parsed[path] = [Statement(*fields) for fields in answer]
    counts += compare_kinds(next(folder.iterdir()), parsed)
    for path, statements in parsed.items():
        counts += compare(Path(path), statements)
    return counts


def rates(counts: Counter[str]) -> list[float]:
    """Precision, recall, type_only on the imports that both sides found, files read to the end, and the kinds."""

    def share(part: str, whole: str, if_none: float) -> float:
        return counts[part] / counts[whole] if counts[whole] else if_none

    return [
        share("right", "found", if_none=0),
        share("right", "expected", if_none=0),
        share("typed", "right", if_none=0),
        share("whole", "files", if_none=0),
        share("agreed", "flagged", if_none=1),  # a package may well have no dependencies
        share("agreed", "third", if_none=1),
    ]


def report(name: str, counts: Counter[str]) -> None:
    sizes = (counts["files"], counts["unparsed"], counts["expected"])
    percentages = [f"{rate:.3%}" for rate in rates(counts)]
    print(ROW.format(name, *sizes, *percentages, counts["third"], counts["undecided"]), flush=True)


def chosen_packages(chosen_set: str | None) -> list[str]:
    specs = []
    for name, packages in SETS.items():
        if chosen_set in (None, name):
            specs += packages
    return specs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE / "npm")
    parser.add_argument("--set", choices=SETS, help="measure one set of packages (default: both)")
    options = parser.parse_args()

    cache = options.cache.resolve()
    parsers = install_parsers(cache)
    scanner = ("files", "unparsed", "imports", "precision", "recall", "type_only", "to the end")
    print(ROW.format("package", *scanner, "3rd precision", "3rd recall", "3rd", "undecided"))
    total: Counter[str] = Counter()
    for spec in chosen_packages(options.set):
        counts = measure(fetch(spec, cache), parsers)
        report(spec, counts)
        total += counts
    report("total", total)
    return 0 if min(rates(total)) >= FLOOR else 1


if __name__ == "__main__":
    sys.exit(main())
