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
    return longer[:-1] == imports and [found.module for found in longer[-1:]] == ["end"]


def compare(path: Path, expected: list[tuple[int, str, bool]]) -> Counter[str]:
    """Count what agrees in one file, and name on stderr what does not."""
    theirs = Counter((line, module, type_only) for line, module, type_only in expected)
    imports = scan(path)
    ours = Counter((found.line, found.module, found.type_only) for found in imports)
    if not (whole := reads_to_the_end(path, imports)):
        print(f"{path}: lost before the end", file=sys.stderr)
    for label, entries in (("missed", theirs - ours), ("invented", ours - theirs)):
        for line, module, type_only in entries:
            print(f"{path}:{line}: {label} {module!r}, type_only={type_only}", file=sys.stderr)
    places = Counter(entry[:2] for entry in theirs.elements()) & Counter(entry[:2] for entry in ours.elements())
    return Counter(
        files=1,
        whole=int(whole),
        expected=theirs.total(),
        found=ours.total(),
        right=places.total(),
        typed=(theirs & ours).total(),
    )


def compare_kinds(root: Path, answers: dict[str, list[tuple[int, str, bool]] | None]) -> Counter[str]:
    """Judge `apiproof imports` by Node's own list of built-ins, and by what the package says that it depends on."""
    manifest = json.loads((root / "package.json").read_text())
    declared = {name for key, names in manifest.items() if key.lower().endswith("dependencies") for name in names or ()}
    built_in = run(["node", "-p", "require('module').builtinModules.join(' ')"], root).split()

    def is_third_party(module: str) -> bool | None:
        name = "/".join(module.split("/")[: 1 + module.startswith("@")])
        if module in built_in or module.startswith((".", "#", "node:")) or name == manifest["name"]:
            return False
        return True if name in declared else None

    judged = {
        (path, line, module): is_third_party(module)
        for path, found in answers.items()
        for line, module, _ in (found if found and not path.endswith(".flow") and "/node_modules/" not in path else ())
    }
    rows = json.loads(subprocess.check_output([LAUNCHER, "imports", "--json"], cwd=root, env=ENV))
    ours = {(str(root / row["file"]), row["line"], row["module"]) for row in rows if row["kind"] == "third_party"}
    flagged = {entry for entry in ours if judged.get(entry) is not None}
    theirs = {entry for entry, verdict in judged.items() if verdict}
    for entry in flagged ^ theirs:
        print(*entry, "is" if entry in theirs else "is not", "third-party", file=sys.stderr)
    undecided = sum(verdict is None for verdict in judged.values())
    return Counter(third=len(theirs), flagged=len(flagged), agreed=len(flagged & theirs), undecided=undecided)


def measure(folder: Path, parsers: Path) -> Counter[str]:
    paths = sorted(str(path) for path in folder.rglob("*") if path.is_file() and path.suffix in SUFFIXES)
    answers = json.loads(
        run(["node", str(CHECKOUT / "benchmarks/oracle.mjs"), str(parsers)], folder, json.dumps(paths))
    )
    counts = compare_kinds(next(folder.iterdir()), answers)
    for path, expected in answers.items():
        counts += Counter(unparsed=1) if expected is None else compare(Path(path), expected)
    return counts


def rates(counts: Counter[str]) -> list[float]:
    """Precision, recall, type_only on the imports that both sides found, files read to the end, and the kinds."""
    pairs = [("right", "found"), ("right", "expected"), ("typed", "right"), ("whole", "files")]
    pairs += [("agreed", "flagged"), ("agreed", "third")]
    return [
        counts[part] / counts[whole] if counts[whole] else float(not counts[part] and whole in ("flagged", "third"))
        for part, whole in pairs
    ]


def report(name: str, counts: Counter[str]) -> None:
    percentages = [f"{rate:.3%}" for rate in rates(counts)]
    print(
        ROW.format(
            name,
            counts["files"],
            counts["unparsed"],
            counts["expected"],
            *percentages,
            counts["third"],
            counts["undecided"],
        ),
        flush=True,
    )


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
    for spec in SETS[options.set] if options.set else [spec for specs in SETS.values() for spec in specs]:
        counts = measure(fetch(spec, cache), parsers)
        report(spec, counts)
        total += counts
    report("total", total)
    return 0 if min(rates(total)) >= FLOOR else 1


if __name__ == "__main__":
    sys.exit(main())
