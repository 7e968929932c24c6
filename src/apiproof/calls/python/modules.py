"""An environment's modules: where each is on disk, and what its files hold."""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.calls.python.model import Module, ModuleFile, Outline, decode_outline, encode_outline
from apiproof.packages.python.installed import site_folders
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

_LARGEST_SOURCE = 8 * files.MB
_LARGEST_BINARY = 200 * files.MB
_BYTES_PER_SECOND = 1_500_000  # parsed and outlined, on a slow machine
_BINARY_SUFFIXES = (".so", ".pyd", ".pyc")
_UNPARSABLE_SOURCE = b"("


class OutOfTime(Exception):
    """There is no time left to read more. What was read is cached, so the next call gets further."""


class Modules:
    def __init__(self, prefix: str, editable_sources: list[str], budget: Budget) -> None:
        self.budget = budget
        self._sites = site_folders(prefix)
        self._editable_sources = editable_sources
        self._modules: dict[str, Module | None] = {}
        self._outlines: dict[str, Outline] = {}
        self._sources: dict[str, bytes] = {}
        self._listings: dict[str, list[str]] = {}
        self._answers: dict[str, tuple[Inputs, Any]] = {}
        self._inputs: Inputs | None = None  # of the cached answer that is being worked out

    def find(self, name: str) -> Module | None:
        if name not in self._modules:
            self._modules[name] = self._locate(name)
        return self._modules[name]

    def parent_of(self, name: str) -> Module | None:
        parent_name = name.rpartition(".")[0]
        return self.find(parent_name) if parent_name else None

    def submodules(self, module: Module) -> list[str]:
        if not module.folder:
            return []
        stems = {name.partition(".")[0] for name in self._listing(module.folder)}
        return sorted(stem for stem in stems if stem.isidentifier() and not stem.startswith("__"))

    def outline(self, file: ModuleFile) -> Outline:
        self._depend_on(file.path)
        if file.path not in self._outlines:
            key = f"{file.module.name}\0{file.path}"
            encoded = cached("outline", key, lambda inputs: self._read_outline(inputs, file))
            self._outlines[file.path] = decode_outline(encoded)
        return self._outlines[file.path]

    def source_outline(self, module: Module) -> Outline | None:
        if not module.source:
            return None
        return self.outline(ModuleFile(module, module.source))

    def read(self, path: str) -> bytes:
        """A file that cannot be read is treated as one that does not parse, so that all its names are unknown."""
        self._depend_on(path)
        if path not in self._sources:
            try:
                self._sources[path] = files.read_bytes(path, _LARGEST_SOURCE) or b""
            except Undecided:
                self._sources[path] = _UNPARSABLE_SOURCE
        return self._sources[path]

    def cached(self, file: ModuleFile, question: str, work_out: Callable[[], T]) -> T:
        """The answer depends on the file, and on each one that `work_out` outlines or reads."""
        key = f"{self._sites}\0{file.path}\0{question}"
        if key not in self._answers:
            inputs = Inputs()
            self._answers[key] = (
                inputs,
                cached("reading", key, lambda own: self._watched(own, file, work_out), inputs),
            )
        answer: T
        inputs, answer = self._answers[key]
        if self._inputs:
            self._inputs.include(inputs)
        return answer

    def _watched(self, inputs: Inputs, file: ModuleFile, work_out: Callable[[], T]) -> T:
        outer_inputs, self._inputs = self._inputs, inputs
        try:
            for path in [file.path, *self._sites]:  # a site's stamp changes when a package comes or goes
                inputs.watch(path)
            return work_out()
        finally:
            self._inputs = outer_inputs

    def _depend_on(self, path: str) -> None:
        if self._inputs:
            self._inputs.watch(path)

    def require_time(self, bytes_to_parse: int = 0) -> None:
        if not self.budget.allows(bytes_to_parse / _BYTES_PER_SECOND):
            raise OutOfTime

    def _read_outline(self, inputs: Inputs, file: ModuleFile) -> dict[str, Any]:
        from apiproof.calls.python.outline import outline

        inputs.watch(file.path)
        source = self.read(file.path)
        self.require_time(len(source))
        return encode_outline(outline(source, file.module.name, is_package=bool(file.module.folder)))

    def _locate(self, name: str) -> Module | None:
        """As on import, a module with code wins over a bare folder that comes earlier on the path."""
        first_without_code = None
        for folder in self._search_path(name):
            module = self._module_in(folder, name)
            if module and module.has_code:
                return module
            first_without_code = first_without_code or module
        return first_without_code

    def _search_path(self, name: str) -> list[str]:
        parent_name = name.rpartition(".")[0]
        if not parent_name:
            return self._roots
        parent = self.find(parent_name)
        if parent is None or parent.folder is None:
            return []
        if parent.has_files:
            return [parent.folder]
        return [os.path.join(root, *parent_name.split(".")) for root in self._roots]

    @cached_property
    def _roots(self) -> list[str]:
        roots = list(self._sites)
        for source in self._editable_sources:
            roots += _editable_roots(self._sites, source)
        return roots

    def _module_in(self, folder: str, name: str) -> Module | None:
        """Chooses between the package `x/` and the files `x.*` beside it."""
        stem = name.rpartition(".")[2]
        package = self._package_in(folder, stem, name)
        if package and package.has_code:
            return package
        plain_module = self._module_from_files(folder, stem, name)
        if not plain_module.has_files:
            return package
        if package and package.stub and not plain_module.source:
            return package.replace(binary=plain_module.binary)  # a binary whose stubs are a folder
        return plain_module

    def _package_in(self, folder: str, stem: str, name: str) -> Module | None:
        package_folder = f"{folder}/{stem}"
        # The listing is asked first because it respects case, which some file systems do not.
        if stem not in self._listing(folder) or not os.path.isdir(package_folder):
            return None
        return self._module_from_files(package_folder, "__init__", name).replace(folder=package_folder)

    def _module_from_files(self, folder: str, stem: str, name: str) -> Module:
        source = stub = binary = None
        prefix = f"{stem}."
        for file_name in self._listing(folder):
            if not file_name.startswith(prefix):
                continue
            if file_name == f"{stem}.py":
                source = f"{folder}/{file_name}"
            elif file_name == f"{stem}.pyi":
                stub = f"{folder}/{file_name}"
            elif file_name.endswith(_BINARY_SUFFIXES) and not binary:
                binary = f"{folder}/{file_name}"
        return Module(name, source, stub, binary)

    def _listing(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = files.names_in(folder)
        return self._listings[folder]


def _editable_roots(sites: list[str], source: str) -> list[str]:
    """Where an editable install's .pth file points. If it uses an import hook instead, the two usual places."""
    roots = []
    for site in sites:
        roots += [path for path in _pth_entries(site) if files.is_within(os.path.realpath(path), source)]
    return roots or [f"{source}/src", source]


def _pth_entries(site: str) -> list[str]:
    entries = []
    for name in files.names_in(site):
        if name.endswith(".pth"):
            lines = files.peek(f"{site}/{name}").split("\n")
            entries += [line.strip() for line in lines if line.startswith("/")]
    return entries


def binary_may_spell(path: str, text: str) -> bool:
    """A binary that gives a name nearly always holds its letters. One that cannot be searched may hold anything."""
    return cached("binary", f"{path}\0{text}", lambda inputs: _search_binary(path, text, inputs))


def _search_binary(path: str, text: str, inputs: Inputs) -> bool:
    import mmap

    inputs.watch(path)
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return len(content) > _LARGEST_BINARY or content.find(text.encode()) >= 0
    except (OSError, ValueError):
        return True


def binary_may_give(path: str, name: str) -> bool:
    """For a module's own binary. Cython can compress all of its names, which then cannot be searched for."""
    return binary_may_spell(path, name) or (binary_may_spell(path, "_cython_3") and binary_may_spell(path, "ecompress"))
