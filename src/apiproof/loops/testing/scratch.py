"""A copy of the project for a loop to run in, put back as it was between scenarios."""

from __future__ import annotations

import os
import shutil

from apiproof.git.command import git
from apiproof.loops.library import LOOPS
from apiproof.loops.run import RUNS
from apiproof.packages.scan import files_in
from apiproof.project.root import CONFIG, HOME
from apiproof.support import cache, files
from apiproof.support.errors import Undecided

SIZE_LIMIT = 1024 * files.MB


class Scratch:
    def __init__(self, root: str, folder: str) -> None:
        self.source, self.root = root, folder
        self._copied: dict[str, object] = {}
        self._listed: list[str] | None = None

    def reset(self, *, with_code: bool, with_records: bool) -> None:
        """The user's own loops are always there. What git ignores, such as installed packages, never is."""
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
            for command in ("init -q", "add -A", "commit -q --allow-empty --no-verify --no-gpg-sign -m scratch"):
                git(self.root, "-c", "user.name=loop test", "-c", "user.email=none", *command.split())
        if not os.path.exists(f"{self.root}/{CONFIG}"):
            self.write({CONFIG: "{}"})

    def write(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            files.write(files.own_path(self.root, name), text.encode(errors="replace"), durable=False)

    def _names(self, with_code: bool, with_records: bool) -> list[str]:
        if with_code and self._listed is None:
            paths = [path for path in files_in(self.source) if os.path.isfile(path) or self._stays_inside(path)]
            if sum(map(os.path.getsize, paths)) > SIZE_LIMIT:
                raise Undecided(f"the project is over the limit of {SIZE_LIMIT // files.MB} MB for a scratch copy")
            self._listed = [path.removeprefix(f"{self.source}/") for path in paths]
        code = [name for name in self._listed or () if with_code and not files.is_within(name, HOME)]
        tops = [LOOPS, *[HOME] * with_records]
        ours = (
            f"{folder}/{name}" for top in tops for folder, _, names in os.walk(f"{self.source}/{top}") for name in names
        )
        return code + [path.removeprefix(f"{self.source}/") for path in ours if os.path.isfile(path)]

    def _stays_inside(self, path: str) -> bool:
        if not os.path.islink(path) or os.path.isabs(os.readlink(path)) or not os.path.exists(path):
            return False
        name = os.path.dirname(path.removeprefix(f"{self.source}/"))
        return not os.path.normpath(os.path.join(name, os.readlink(path))).startswith("..")

    def _copy(self, name: str) -> None:
        """A link that leads out of the copy becomes a file, so that writing to it reaches nothing else."""
        os.makedirs(os.path.dirname(f"{self.root}/{name}"), exist_ok=True)
        source = f"{self.source}/{name}"
        shutil.copy2(source, f"{self.root}/{name}", follow_symlinks=not self._stays_inside(source))
        self._copied[name] = cache.stamp(f"{self.root}/{name}")
