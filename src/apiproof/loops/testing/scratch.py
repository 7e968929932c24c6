"""A copy of the project for a loop to run in, put back as it was between scenarios."""

from __future__ import annotations

import os
import shutil
from functools import cached_property

from apiproof.git.command import git
from apiproof.loops.library import LOOPS
from apiproof.loops.run import RUNS
from apiproof.packages.scan import files_in
from apiproof.project.root import CONFIG, HOME
from apiproof.support import cache, files
from apiproof.support.errors import Undecided

SIZE_LIMIT = 1024 * files.MB
_GIT_IDENTITY = ("-c", "user.name=loop test", "-c", "user.email=none")


class Scratch:
    """Files are named by their path from the root, which is the same in the project and in the copy."""

    def __init__(self, source: str, root: str) -> None:
        self.source = source
        self.root = root
        self._stamps: dict[str, object] = {}  # of each file just after it was copied

    def reset(self, *, with_code: bool, with_records: bool) -> None:
        """The user's own loops are always there. What git ignores, such as installed packages, never is."""
        names = self._names_to_copy(with_code, with_records)
        self._remove_all_but_unchanged(names)
        self._remove_empty_folders()
        for name in names:
            if not os.path.lexists(f"{self.root}/{name}"):
                self._copy(name)
        os.makedirs(self.root, exist_ok=True)
        if with_code:
            self._commit_all()
        if not os.path.exists(f"{self.root}/{CONFIG}"):
            self.write({CONFIG: "{}"})

    def write(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            files.write(files.own_path(self.root, name), text.encode(errors="replace"), durable=False)

    def _names_to_copy(self, with_code: bool, with_records: bool) -> set[str]:
        names = self._names_under(LOOPS)
        if with_code:
            names += self._code_names
        if with_records:
            names += self._names_under(HOME)
        return {name for name in names if not files.is_within(name, RUNS)}

    @cached_property
    def _code_names(self) -> list[str]:
        paths = [path for path in files_in(self.source) if os.path.isfile(path) or self._is_internal_link(path)]
        if sum(os.path.getsize(path) for path in paths) > SIZE_LIMIT:
            raise Undecided(f"the project is over the limit of {SIZE_LIMIT // files.MB} MB for a scratch copy")
        names = [self._name_of(path) for path in paths]
        return [name for name in names if not files.is_within(name, HOME)]

    def _names_under(self, top: str) -> list[str]:
        names = []
        for folder, _, file_names in os.walk(f"{self.source}/{top}"):
            for file_name in file_names:
                if os.path.isfile(f"{folder}/{file_name}"):
                    names.append(self._name_of(f"{folder}/{file_name}"))
        return names

    def _name_of(self, source_path: str) -> str:
        return source_path.removeprefix(f"{self.source}/")

    def _is_internal_link(self, path: str) -> bool:
        """Whether it is a relative link to something that exists inside the project."""
        if not os.path.islink(path) or os.path.isabs(os.readlink(path)) or not os.path.exists(path):
            return False
        folder = os.path.dirname(self._name_of(path))
        return not os.path.normpath(os.path.join(folder, os.readlink(path))).startswith("..")

    def _remove_all_but_unchanged(self, names_to_keep: set[str]) -> None:
        for folder, folder_names, file_names in os.walk(self.root):
            for entry in folder_names + file_names:
                path = f"{folder}/{entry}"
                name = path.removeprefix(f"{self.root}/")
                if name in names_to_keep and self._stamps.get(name) == cache.stamp(path):
                    continue
                may_hold_kept_files = os.path.isdir(path) and not os.path.islink(path) and name not in (".git", RUNS)
                if not may_hold_kept_files:
                    files.remove(path)

    def _remove_empty_folders(self) -> None:
        for folder, _, _ in os.walk(self.root, topdown=False):
            if not os.listdir(folder):
                os.rmdir(folder)

    def _copy(self, name: str) -> None:
        """A link that leads out of the copy becomes a file, so that writing to it reaches nothing else."""
        original = f"{self.source}/{name}"
        copy = f"{self.root}/{name}"
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        shutil.copy2(original, copy, follow_symlinks=not self._is_internal_link(original))
        self._stamps[name] = cache.stamp(copy)

    def _commit_all(self) -> None:
        for command in ("init -q", "add -A", "commit -q --allow-empty --no-verify --no-gpg-sign -m scratch"):
            git(self.root, *_GIT_IDENTITY, *command.split())
