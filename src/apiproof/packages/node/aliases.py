"""Path aliases in tsconfig.json, jsconfig.json and bundlers' configs. None of them is run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_json, string, strings, table

_BUNDLERS = ("vite", "vitest", "webpack", "rspack", "rsbuild", "rollup", "svelte", "astro", "nuxt", "next", "vue")
_TOOLS = (*_BUNDLERS, "babel", "babelrc", "craco", "metro", "jest", "electron", "quasar", "module-federation")
_CONFIG_FOLDERS = ("config", "webpack")
_TABLE = r"""\b(?:alias(?:es)?|moduleNameMapper|remotes)['"]?\s*(?:[:=(]|:[\w\s<>,[\]]{1,60}=)"""
_TABLE += r"\s*(?:\{\s*entries:\s*)?[{[]"
_DEEPEST_EXTENDS = 8
_LONGEST_TABLE = 6000


def typescript_paths(inputs: Inputs, folder: str, names: list[str]) -> list[tuple[str, list[str]]]:
    """Each pattern with the absolute paths that it stands for. A baseUrl is the pattern `*`."""
    found: list[tuple[str, list[str]]] = []
    for name in names:
        if name.startswith(("tsconfig", "jsconfig")) and name.endswith(".json"):
            base, home, paths = _options(inputs, f"{folder}/{name}", set())
            for pattern, targets in paths.items():
                targets = [target.replace("${configDir}", folder) for target in strings(targets)]
                found.append((pattern, [os.path.join(base or home, target) for target in targets]))
            found += [("*", [f"{base}/*"])] if base else []
    return found


def _options(inputs: Inputs, path: str, seen: set[str]) -> tuple[str, str, dict[str, object]]:
    """baseUrl, the folder of the file that sets `paths`, and `paths`, after following `extends`."""
    seen.add(path)
    folder = os.path.dirname(path)
    document = read_json(inputs, path)
    base, home, paths = "", folder, table(None)
    for name in strings(document.get("extends")):
        parent = _extended(inputs, folder, name)
        if parent and parent not in seen and len(seen) < _DEEPEST_EXTENDS:
            inherited = _options(inputs, parent, seen)
            base = inherited[0] or base
            home, paths = inherited[1:] if inherited[2] else (home, paths)
    if own_base := string(at(document, "compilerOptions", "baseUrl")):
        base = os.path.normpath(os.path.join(folder, own_base))
    if own_paths := table(at(document, "compilerOptions", "paths")):
        home, paths = folder, own_paths
    return base, home, paths


def _extended(inputs: Inputs, folder: str, name: str) -> str | None:
    homes = [folder] if name.startswith((".", "/")) else [f"{place}/node_modules" for place in files.upward(folder)]
    for home in homes:
        for suffix in ("", ".json", "/tsconfig.json"):
            path = os.path.normpath(os.path.join(home, name + suffix))
            if inputs.watch(path) and os.path.isfile(path):
                return os.path.realpath(path)
    return None


def bundler_configs(inputs: Inputs, folder: str, names: list[str]) -> list[str]:
    inner = [f"{it}/{name}" for it in _CONFIG_FOLDERS if it in names for name in inputs.names(f"{folder}/{it}")]
    chosen = (it for it in names + inner if os.path.basename(it).lstrip(".").partition(".")[0] in _TOOLS)
    return [inputs.text(f"{folder}/{name}")[: files.MB] for name in chosen]


def bundler_roots(configs: list[str], folder: str) -> list[tuple[str, list[str]]]:
    """webpack's `modules`, Babel's `root` and Jest's `moduleDirectories`, as TypeScript's pattern `*`."""
    lists = re.findall(r"""\b(?:modules|root|moduleDirectories)['"]?\s*:\s*\[([^\]]{0,500})""", "\n".join(configs))
    roots = re.findall(r"""['"]([\w./-]+)['"]""", " ".join(lists))
    return [("*", [os.path.normpath(os.path.join(folder, root, "*"))]) for root in roots if "node_modules" not in root]


def bundler_aliases(configs: list[str]) -> list[str]:
    """The keys of every `alias`, `moduleNameMapper` or `remotes` table."""
    found = []
    for text in configs:
        for start, _ in zip(re.finditer(_TABLE, text), range(20), strict=False):
            found += _keys(text[start.end() : start.end() + _LONGEST_TABLE])
        found += re.findall(r"""\balias(?:\.set\(|\[)\s*['"]([^'"\n]+)""", text)
    return starts_of(found)


def starts_of(keys: Iterable[str]) -> list[str]:
    """The literal start of each key, which may be a regular expression: `^@(lib|app)/(.*)` gives two."""
    starts = []
    for key in (it.lstrip("^").replace("\\", "") for it in keys):
        choice = re.match(r"([^(*]*)\((?:\?:)?([\w@|-]+)\)(.*)", key)
        spelt = [choice[1] + word + choice[3] for word in choice[2].split("|")] if choice else [key]
        starts += [re.split(r"[(*]|\.[*+]", each)[0].rstrip("/$") for each in spelt]
    return list(filter(None, starts))


def _keys(text: str) -> list[str]:
    keys, depth = [], 0
    token = r"""\bfind\s*:\s*['"/]((?<=/)(?:[^/\\\n]|\\.)*|[^'"\n]*)['"/]"""
    token += r"""|(?:['"]([^'"\n]*)['"]|([\w$]+))(\s*:)?|//.*|([{[(])|([}\])])"""
    for found, quoted, word, colon, opens, closes in re.findall(token, text):
        depth += len(opens) - len(closes)
        if depth < 0:
            break
        if found or (colon and depth == 0):
            keys.append(found or quoted or word)
    return keys
