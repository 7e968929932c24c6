"""Looks through a package's text for a name that seems to be missing: is it patched in, or has it moved?"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from apiproof.project.names.modules import Late, Module, Modules
from apiproof.support.cache import Inputs, cached

_MOST_FILES = 3000
_MOST_HOMES = 20
_NOT_THE_LIBRARY = ("__pycache__", "tests", "test", "_vendor", "vendor")


def search(modules: Modules, top: Module, name: str) -> tuple[bool, list[str], str]:
    """Whether code sets it on some object, the modules that may have one so named, and what the package advises."""

    def compute(inputs: Inputs) -> tuple[bool, list[str], str]:
        word = re.escape(name).encode()
        patch = re.compile(rb"""(?<!\bself)\.%s *(?::[^=\n]+)?=(?!=)|setattr\([^,()]+, *['"]%s['"]""" % (word, word))
        definition = re.compile(rb"(?m)^(?:(?:async def|def|class) %s\b|%s *[:=])" % (word, word))
        imported = re.compile(rb"(?m)^from (\w[\w.]*) import (?:\w+, )*%s\b" % word)
        note = re.compile(rb"""['"]%s['"]:\s*"(Use [^"\n]{1,100} instead\.)\"""" % word)
        is_patched, homes, notes = False, [], []
        for number, (module, path) in enumerate(_sources(top, inputs)):
            if number > _MOST_FILES or not _has_time(modules, inputs):
                break
            inputs.watch(path)
            source = modules.text(path)
            if name.encode() in source:
                is_patched |= bool(patch.search(source))
                homes += [module] * bool(definition.search(source)) + [it.decode() for it in imported.findall(source)]
                notes += note.findall(source)
            homes += [module.rpartition(".")[0]] * module.endswith(f".{name}")
        return is_patched, list(dict.fromkeys(homes))[:_MOST_HOMES], b"".join(notes[:1]).decode(errors="replace")

    return cached("name-search", f"{top.folder or top.source}\0{name}", compute)


def _has_time(modules: Modules, inputs: Inputs) -> bool:
    """A package that is too large to search in one call is judged on the part that was reached."""
    try:
        modules.check_time()
    except Late:
        inputs.lasting = False
        return False
    return True


def _sources(top: Module, inputs: Inputs) -> Iterator[tuple[str, str]]:
    """The shallowest first."""
    folders = [(top.name, top.folder)] if top.folder else []
    if not folders and top.source:
        yield top.name, top.source
    for module, folder in folders:
        for file in inputs.names(folder):
            path = f"{folder}/{file}"
            if file.endswith(".py"):
                yield module if file == "__init__.py" else f"{module}.{file[:-3]}", path
            elif file.isidentifier() and file not in _NOT_THE_LIBRARY and not os.path.islink(path):
                folders.append((f"{module}.{file}", path))
