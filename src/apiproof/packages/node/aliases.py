"""Path aliases in tsconfig.json, jsconfig.json and bundlers' configs. None of them is run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import islice

from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_json, string, strings, table

PathPattern = tuple[str, list[str]]  # a pattern such as `lib/*`, and the absolute paths that it stands for

_BUNDLERS = ("vite", "vitest", "webpack", "rspack", "rsbuild", "rollup", "svelte", "astro", "nuxt", "next", "vue")
_TOOLS = (*_BUNDLERS, "babel", "babelrc", "craco", "metro", "jest", "electron", "quasar", "module-federation")
_CONFIG_FOLDERS = ("config", "webpack")
_MOST_EXTENDED = 8
_MOST_TABLES = 20
_LONGEST_TABLE = 6000

_TABLE_START = (
    r"""\b(?:alias(?:es)?|moduleNameMapper|remotes)['"]?\s*"""
    r"(?:[:=(]|:[\w\s<>,[\]]{1,60}=)"  # the second form has a type annotation
    r"\s*(?:\{\s*entries:\s*)?[{[]"
)
_TABLE_TOKEN = (
    r"""\bfind\s*:\s*['"/](?P<find>(?<=/)(?:[^/\\\n]|\\.)*|[^'"\n]*)['"/]"""  # Vite's {find: 'x'} or {find: /x/}
    r"""|(?:['"](?P<quoted>[^'"\n]*)['"]|(?P<word>[\w$]+))(?P<colon>\s*:)?"""
    r"|//.*"
    r"|(?P<opening>[{[(])"
    r"|(?P<closing>[}\])])"
)
_SINGLE_ALIAS = r"""\balias(?:\.set\(|\[)\s*['"]([^'"\n]+)"""
_ROOT_LIST = r"""\b(?:modules|root|moduleDirectories)['"]?\s*:\s*\[([^\]]{0,500})"""


class _CompilerOptions:
    """The options of one tsconfig.json that lead to files, after following `extends`."""

    def __init__(self, inputs: Inputs, path: str) -> None:
        self.base_url = ""
        self.paths: dict[str, object] = {}
        self.paths_folder = ""  # of the file that sets `paths`
        self._inputs = inputs
        self._seen: set[str] = set()
        self._apply(path)

    def _apply(self, path: str) -> None:
        """What a file extends is applied first, so that the file overrides it."""
        self._seen.add(path)
        folder = os.path.dirname(path)
        document = read_json(self._inputs, path)
        for name in strings(document.get("extends")):
            parent = _find_extended(self._inputs, folder, name)
            if parent and parent not in self._seen and len(self._seen) < _MOST_EXTENDED:
                self._apply(parent)
        if base_url := string(at(document, "compilerOptions", "baseUrl")):
            self.base_url = os.path.normpath(os.path.join(folder, base_url))
        if paths := table(at(document, "compilerOptions", "paths")):
            self.paths = paths
            self.paths_folder = folder


def typescript_paths(inputs: Inputs, folder: str, names: list[str]) -> list[PathPattern]:
    """From each tsconfig and jsconfig among the folder's names. A baseUrl is the pattern `*`."""
    patterns = []
    for name in names:
        if name.startswith(("tsconfig", "jsconfig")) and name.endswith(".json"):
            patterns += _patterns_of(_CompilerOptions(inputs, f"{folder}/{name}"), folder)
    return patterns


def _patterns_of(options: _CompilerOptions, config_folder: str) -> list[PathPattern]:
    base = options.base_url or options.paths_folder
    patterns = []
    for pattern, targets in options.paths.items():
        paths = [os.path.join(base, target.replace("${configDir}", config_folder)) for target in strings(targets)]
        patterns.append((pattern, paths))
    if options.base_url:
        patterns.append(("*", [f"{options.base_url}/*"]))
    return patterns


def _find_extended(inputs: Inputs, folder: str, name: str) -> str | None:
    """`extends` names a file or a package."""
    is_path = name.startswith((".", "/"))
    homes = [folder] if is_path else [f"{place}/node_modules" for place in files.upward(folder)]
    for home in homes:
        for suffix in ("", ".json", "/tsconfig.json"):
            path = os.path.normpath(os.path.join(home, name + suffix))
            if inputs.watch(path) and os.path.isfile(path):
                return os.path.realpath(path)
    return None


def bundler_configs(inputs: Inputs, folder: str, names: list[str]) -> list[str]:
    """The text of each config of a bundler or a test runner, such as vite.config.ts or config/webpack.dev.js."""
    paths = list(names)
    for subfolder in _CONFIG_FOLDERS:
        if subfolder in names:
            paths += [f"{subfolder}/{name}" for name in inputs.names(f"{folder}/{subfolder}")]
    texts = []
    for path in paths:
        tool = os.path.basename(path).lstrip(".").partition(".")[0]
        if tool in _TOOLS:
            texts.append(inputs.text(f"{folder}/{path}")[: files.MB])
    return texts


def bundler_roots(configs: list[str], folder: str) -> list[PathPattern]:
    """webpack's `modules`, Babel's `root` and Jest's `moduleDirectories`, as TypeScript's pattern `*`."""
    lists = re.findall(_ROOT_LIST, "\n".join(configs))
    patterns = []
    for root in re.findall(r"""['"]([\w./-]+)['"]""", " ".join(lists)):
        if "node_modules" not in root:
            patterns.append(("*", [os.path.normpath(os.path.join(folder, root, "*"))]))
    return patterns


def bundler_aliases(configs: list[str]) -> list[str]:
    """The keys of every `alias`, `moduleNameMapper` or `remotes` table."""
    keys = []
    for text in configs:
        for start in islice(re.finditer(_TABLE_START, text), _MOST_TABLES):
            keys += _table_keys(text[start.end() : start.end() + _LONGEST_TABLE])
        keys += re.findall(_SINGLE_ALIAS, text)
    return literal_prefixes(keys)


def literal_prefixes(keys: Iterable[str]) -> list[str]:
    """The literal start of each key, which may be a regular expression: `^@(lib|app)/(.*)` gives two."""
    prefixes = []
    for key in keys:
        for spelling in _spell_out_choice(key.lstrip("^").replace("\\", "")):
            if prefix := re.split(r"[(*]|\.[*+]", spelling)[0].rstrip("/$"):
                prefixes.append(prefix)
    return prefixes


def _spell_out_choice(key: str) -> list[str]:
    choice = re.match(r"([^(*]*)\((?:\?:)?([\w@|-]+)\)(.*)", key)
    if not choice:
        return [key]
    before, words, after = choice.groups()
    return [before + word + after for word in words.split("|")]


def _table_keys(text: str) -> list[str]:
    """The text starts just inside the table's opening bracket."""
    keys = []
    depth = 0
    for token in re.finditer(_TABLE_TOKEN, text):
        if token["opening"]:
            depth += 1
        elif token["closing"]:
            if depth == 0:
                break
            depth -= 1
        elif token["find"]:
            keys.append(token["find"])
        elif token["colon"] and depth == 0:
            keys.append(token["quoted"] or token["word"] or "")
    return keys
