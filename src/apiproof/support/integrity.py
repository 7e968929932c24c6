"""Whether apiproof's own files are all there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from apiproof.support import files, home

_PLUGIN_FILES = (".claude-plugin/plugin.json", "hooks/hooks.json", "bin/apiproof")
_IMPORT = r"(?m)^ *from apiproof\.([\w.]+) import (\w+(?:, \w+)*)"


def missing_files(commands: Iterable[str]) -> list[str]:
    """Of the plugin's manifests, the commands' modules, and every module that another imports."""
    paths = [f"{home.plugin_dir()}/{name}" for name in _PLUGIN_FILES]
    for module in sorted({*_imported_modules(), *(f"cli/{name.replace('-', '_')}" for name in commands)}):
        if not os.path.isdir(f"{home.PACKAGE}/{module}"):
            paths.append(f"{home.PACKAGE}/{module}.py")
    return [path for path in paths if not os.path.isfile(path)]


def _imported_modules() -> Iterator[str]:
    for source in Path(home.PACKAGE).rglob("*.py"):
        for module, names in re.findall(_IMPORT, files.peek(str(source))):
            path = module.replace(".", "/")
            yield path
            if os.path.isdir(f"{home.PACKAGE}/{path}"):  # our folders hold modules, and define no names
                yield from (f"{path}/{name}" for name in names.split(", "))
