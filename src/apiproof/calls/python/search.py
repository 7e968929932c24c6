"""Looks through a package for a name that seems to be missing: does other code supply it, or has it moved?"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from typing import Any

from apiproof.calls.python.lookup import is_spelt_in
from apiproof.calls.python.modules import Module, Modules
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct

_MOST_FILES = 3000
_MOST_HOMES = 20
_SECONDS = 0.12  # in a hook; a package that is too large for that is judged on the part that was reached
_NOT_THE_LIBRARY = ("__pycache__", "tests", "test", "_vendor", "vendor")


class Found(Struct):
    is_patched: bool  # code sets it on some object
    has_import_hook: bool
    binaries: list[str]  # that spell it
    homes: list[str]  # the modules that may have one so named
    note: str  # what the package itself advises


def search(modules: Modules, top: Module, name: str) -> Found:
    key = f"{top.folder or top.source}\0{name}\0{modules.budget.is_limited}"
    return Found(*cached("name-search", key, lambda inputs: _search(inputs, modules, top, name)))


def _search(inputs: Inputs, modules: Modules, top: Module, name: str) -> tuple[Any, ...]:
    word = re.escape(name).encode()
    patch = re.compile(rb"""(?<!\bself)\.%s *(?::[^=\n]+)?=(?!=)|setattr\([^,()]+, *['"]%s['"]""" % (word, word))
    definition = re.compile(rb"(?m)^(?:(?:async def|def|class) %s\b|%s *[:=])" % (word, word))
    imported = re.compile(rb"(?m)^from (\w[\w.]*) import (?:\w+, )*%s\b" % word)
    note = re.compile(rb"""['"]%s['"]:\s*"(Use [^"\n]{1,100} instead\.)\"""" % word)
    handed_on = re.compile(rb"""[(,] *sys\.modules\[['"]%s['"]\]""" % re.escape(top.name).encode())
    is_patched = has_hook = False
    binaries, homes, notes = [], [], []
    end = time.monotonic() + _SECONDS
    for number, (module, path) in enumerate(_files(top, inputs)):
        if number > _MOST_FILES or (modules.budget.is_limited and time.monotonic() > end):
            break
        inputs.watch(path)
        if not path.endswith(".py"):
            binaries += [path] * is_spelt_in(path, f"{name}\0")
            continue
        source = modules.text(path)
        has_hook |= _is_near(module) and b"sys.meta_path." in source
        is_patched |= _is_near(module) and bool(handed_on.search(source))
        if name.encode() in source:
            is_patched |= bool(patch.search(source))
            homes += [module] * bool(definition.search(source)) + [it.decode() for it in imported.findall(source)]
            notes += note.findall(source)
        homes += [module.rpartition(".")[0]] * module.endswith(f".{name}")
    advice = b"".join(notes[:1]).decode(errors="replace")
    return Found(is_patched, has_hook, binaries, list(dict.fromkeys(homes))[:_MOST_HOMES], advice).values()


def _is_near(module: str) -> bool:
    """A private helper of the top package. A vendored six has a hook too, for its own names."""
    return module.count(".") == 1 and "._" in module and "six" not in module


def _files(top: Module, inputs: Inputs) -> Iterator[tuple[str, str]]:
    """The shallowest first."""
    folders = [(top.name, top.folder)] if top.folder else []
    if not folders and top.source:
        yield top.name, top.source
    for module, folder in folders:
        for file in inputs.names(folder):
            path = f"{folder}/{file}"
            if file.endswith((".py", ".so")):
                yield module if file == "__init__.py" else f"{module}.{file.partition('.')[0]}", path
            elif file.isidentifier() and file not in _NOT_THE_LIBRARY and not os.path.islink(path):
                folders.append((f"{module}.{file}", path))
