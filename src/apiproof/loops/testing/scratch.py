"""A copy of the project for a loop to run in, put back as it was between scenarios."""

from __future__ import annotations

import os
import shutil

from apiproof.loops.library import LOOPS
from apiproof.loops.run import RUNS
from apiproof.project.git import git
from apiproof.project.root import CONFIG, HOME
from apiproof.project.scan import files_in
from apiproof.support import cache, files
from apiproof.support.errors import Undecided

SIZE_LIMIT = 1024 * files.MB
_INSTALLED = (".venv", "venv", "node_modules")


class Scratch:
    def __init__(self, root: str, folder: str) -> None:
        self.source, self.root = root, folder
        self._copied: dict[str, object] = {}
        self._listed: list[str] | None = None

    def reset(self, *, with_code: bool, with_records: bool) -> None:
        """The user's own loops are always there. Installed packages are linked, not copied."""
        wanted = {name for name in self._names(with_code, with_records) if not files.is_within(name, RUNS)}
        for folder, folders, names in os.walk(self.root):
            for path in (f"{folder}/{name}" for name in folders + names):
                name = path.removeprefix(f"{self.root}/")
                is_kept = name in wanted and self._copied.get(name) == cache.stamp(path)
                if not is_kept and (name in (".git", RUNS) or os.path.islink(path) or not os.path.isdir(path)):
                    files.remove(path)
        for folder, _, _ in os.walk(self.root, topdown=False):
            if not os.listdir(folder):
                os.rmdir(folder)
        for name in (name for name in wanted if not os.path.lexists(f"{self.root}/{name}")):
            self._copy(name)
        os.makedirs(self.root, exist_ok=True)
        if with_code:
            git(self.root, "init", "-q")
        for name in (name for name in _INSTALLED if os.path.isdir(f"{self.source}/{name}") and name not in wanted):
            if not os.path.lexists(f"{self.root}/{name}"):
                os.symlink(f"{self.source}/{name}", f"{self.root}/{name}")
        if not os.path.exists(f"{self.root}/{CONFIG}"):
            self.write({CONFIG: "{}"})

    def write(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            files.write(files.own_path(self.root, name), text.encode(errors="replace"), durable=False)

    def _names(self, with_code: bool, with_records: bool) -> list[str]:
        if with_code and self._listed is None:
            paths = [path for path in files_in(self.source) if os.path.isfile(path)]
            if sum(map(os.path.getsize, paths)) > SIZE_LIMIT:
                raise Undecided(f"the project is over the limit of {SIZE_LIMIT // files.MB} MB for a scratch copy")
            self._listed = [path.removeprefix(f"{self.source}/") for path in paths]
        code = [name for name in self._listed or () if with_code and not files.is_within(name, HOME)]
        tops = [LOOPS, *[HOME] * with_records]
        ours = (
            f"{folder}/{name}" for top in tops for folder, _, names in os.walk(f"{self.source}/{top}") for name in names
        )
        return code + [path.removeprefix(f"{self.source}/") for path in ours if os.path.isfile(path)]

    def _copy(self, name: str) -> None:
        """A link becomes a file, so that writing to it cannot reach the project."""
        os.makedirs(os.path.dirname(f"{self.root}/{name}"), exist_ok=True)
        shutil.copy2(f"{self.source}/{name}", f"{self.root}/{name}")
        self._copied[name] = cache.stamp(f"{self.root}/{name}")
