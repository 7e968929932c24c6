"""Whether an installed npm package exports or has a subpath."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from apiproof.calls.verdict import MISSING, PRESENT, UNKNOWN, Verdict, near
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import read_json, string, table


def verdict(folder: str, name: str, subpath: str) -> Verdict:
    """Bundlers add extensions and ignore `exports` as they like, so any file that starts with the name will do."""
    manifest = read_json(Inputs(), f"{folder}/package.json")
    exports = {key: value for key, value in table(manifest.get("exports")).items() if key.startswith("./")}
    if f"./{subpath}" in exports and exports[f"./{subpath}"] is not None:
        return Verdict(PRESENT)
    if any(_has(folder, path) for path in (subpath, *_through_patterns(exports, f"./{subpath}"))):
        return Verdict(PRESENT)
    first = subpath.partition("/")[0]
    is_remapped = any(first in key for field in ("browser", "react-native") for key in table(manifest.get(field)))
    if not manifest or is_remapped or _is_declared(folder, manifest, f"{name}/{first}") or not _is_plain(subpath):
        return Verdict(UNKNOWN)
    folders = map(os.path.dirname, (subpath, *_through_patterns(exports, f"./{subpath}")))
    beside = {file.partition(".")[0] for inner in folders for file in files.names_in(f"{folder}/{inner}")}
    listed = [key[2:] for key, value in exports.items() if value and key != "./package.json"]
    is_free = not exports or any(_through_patterns(exports, f"./{subpath}"))
    advice = near(os.path.basename(subpath), beside) if is_free else near(subpath, listed)
    if not advice and manifest.get("exports"):
        advice = f"It exports only {', '.join([name, *(f'{name}/{each}' for each in listed)])}." * (len(listed) < 9)
    return Verdict(MISSING, f"it neither exports nor has {name}/{subpath}", advice, 1000)


def _has(folder: str, path: str) -> bool:
    inner, file = os.path.split(os.path.normpath(f"{folder}/{path}"))
    stem = re.sub(r"\.[cm]?[jt]sx?$", "", file)
    return any(it == file or it.lstrip("_").startswith(f"{stem}.") for it in files.names_in(inner)) or os.path.exists(
        f"{inner}/{file}"
    )


def _through_patterns(exports: dict[str, object], wanted: str) -> Iterator[str]:
    for key, value in exports.items():
        before, star, after = (f"{key}*" if key.endswith("/") else key).partition("*")
        if star and wanted.startswith(before) and wanted[len(before) :].endswith(after):
            middle = wanted[len(before) : len(wanted) - len(after)]
            yield from (
                it.replace("*", middle) if "*" in it else it + middle * it.endswith("/") for it in _targets(value)
            )


def _targets(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _targets(inner)


def _is_declared(folder: str, manifest: dict[str, object], start: str) -> bool:
    """A build plugin's virtual module has no file, but its types say `declare module`."""
    typings = [name for name in files.names_in(folder) if name.endswith(".d.ts")][:20]
    texts = (files.peek(f"{folder}/{name}", 4 * files.MB) for name in [string(manifest.get("types")), *typings])
    return any(f"module '{start}" in text or f'module "{start}' in text for text in texts)


def _is_plain(subpath: str) -> bool:
    """Not a glob, a way out of the package, what a generator has yet to write, or a bundler's own."""
    return not re.search(r"[*#\0]|\.\.|(?:^|/)\.|generated|^auto\b|virtual|^modulepreload-polyfill", subpath)
