"""The throw-away copy of the project that a proof runs in, so that no relative path leads to a file of the user's.

A small project is copied whole. Of a large one, the copy has what the proof names and what is nearest.
"""

from __future__ import annotations

import os
import shutil
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from apiproof.git.history import borrow_history
from apiproof.proofs.left_out import LeftOut
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.folders import is_installed, is_python_environment
from apiproof.support.scratch import is_scratch_folder

EVERYTHING = ""  # the path of the project itself
_ROOM_IN_ENTRIES = 300  # for what nothing asks for; it takes some 30 ms to copy
_ROOM_IN_BYTES = 8 * files.MB
_MOST_LINKS_IN_A_FOLDER = 2000
_MODULES = "node_modules"


@dataclass
class Needs:
    """What a proof is known to need. Paths are relative to the top of the checkout."""

    working_folder: str
    names: set[str]  # from its strings
    loose_names: set[str]  # from those that are no whole path of a file, and so may be the start of one
    missed: set[str] = field(default_factory=set)  # by earlier runs; a folder stands for all that it holds

    def asks_for(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if name in self.names or path in self.missed or files.is_within(self.working_folder, path):
            return True
        return name == ".git" and "git" in self.names


class ProjectCopy:
    def __init__(self, original: str, top: str, needs: Needs, left_out: LeftOut) -> None:
        self._original = original
        self._top = top
        self._needs = needs
        self._left_out = left_out
        self._places = {original: top}  # and of the folders outside the project that its links lead to
        self._waiting: deque[tuple[str, bool]] = deque()  # folders, and whether each is needed whole
        self.folders: list[str] = []  # that have been made
        self._entries_left = _ROOM_IN_ENTRIES
        self._bytes_left = _ROOM_IN_BYTES

    def make(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        self._copy_folder(EVERYTHING, is_whole=False)
        while self._waiting:
            if time.monotonic() > deadline:
                raise Undecided(f"the files that the proof reads take over {timeout:g} seconds to copy (see --timeout)")
            self._copy_folder(*self._waiting.popleft())

    def link_modules(self, modules: str, copy: str) -> None:
        """A real folder with a link for each package, so that caches and installs are written in the copy."""
        os.mkdir(copy)
        for name in files.names_in(modules):
            path = f"{modules}/{name}"
            if name.startswith("@"):
                self.link_modules(path, f"{copy}/{name}")
            elif name == ".bin":
                _link_programs(path, f"{copy}/{name}")
            elif os.path.isfile(path):
                _copy_file(path, f"{copy}/{name}")
            elif not name.startswith("."):
                self._link_package(path, f"{copy}/{name}")

    def _link_package(self, package: str, copy: str) -> None:
        real = os.path.realpath(package)
        is_workspace = not is_installed(real) and files.is_within(real, self._original)
        if is_workspace:
            os.symlink(self._place_of(real) or real, copy)
        elif {_MODULES, os.path.basename(package)} <= self._needs.names and not os.path.islink(package):
            shutil.copytree(real, copy, symlinks=True)
        else:
            os.symlink(real, copy)

    def _copy_folder(self, folder: str, is_whole: bool) -> None:
        is_whole = is_whole or folder in self._needs.missed
        is_needed = is_whole or folder == EVERYTHING or self._needs.asks_for(folder)
        if not (is_needed or self._is_first_in_working_folder(folder) or self._has_room_for(folder)):
            self._left_out.add_for_lack_of_room(folder)
            return
        os.makedirs(f"{self._top}/{folder}")
        self.folders.append(folder)
        names = files.names_in(f"{self._original}/{folder}")
        # The temp folder may be in the project.
        paths = [f"{folder}/{name}".removeprefix("/") for name in names if not is_scratch_folder(name)]
        is_crowded = len(paths) > _MOST_LINKS_IN_A_FOLDER and not is_whole
        crowd = []
        for path in paths:
            if is_crowded and not self._needs.asks_for(path):
                crowd.append(path)
            else:
                self._copy_entry(path, is_whole)
        if crowd:
            self._left_out.add_crowd(folder, crowd)

    def _is_first_in_working_folder(self, folder: str) -> bool:
        """One subfolder must be real, for a walk to differ from a mere listing."""
        parent = os.path.dirname(folder)
        if parent != self._needs.working_folder:
            return False
        return not any(made and os.path.dirname(made) == parent for made in self.folders)

    def _has_room_for(self, folder: str) -> bool:
        if self._entries_left <= 0:
            return False
        with suppress(OSError), os.scandir(f"{self._original}/{folder}") as entries:
            return len(list(islice(entries, self._entries_left + 1))) <= self._entries_left
        return True

    def _copy_entry(self, path: str, is_whole: bool) -> None:
        original, copy = f"{self._original}/{path}", f"{self._top}/{path}"
        self._entries_left -= 1
        if path.endswith(f"/{_MODULES}") or path == _MODULES:
            self.link_modules(original, copy)
        elif os.path.basename(path) == ".git":
            self._copy_repository(path)
        elif os.path.islink(original):
            self._copy_link(path, is_whole)
        elif os.path.isdir(original):
            self._add_folder(path, is_whole, only_on_demand=is_python_environment(original))
        elif os.path.isfile(original):
            self._add_file(path, is_whole)
        else:  # a socket, a pipe or a device
            os.symlink(original, copy)

    def _copy_repository(self, path: str) -> None:
        if self._needs.asks_for(path):
            borrow_history(os.path.dirname(f"{self._original}/{path}"), os.path.dirname(f"{self._top}/{path}"))
        else:
            self._left_out.add(path)

    def _copy_link(self, path: str, is_whole: bool) -> None:
        """A write would follow a link out of the copy, so what it leads to is copied in its place."""
        real, copy = os.path.realpath(f"{self._original}/{path}"), f"{self._top}/{path}"
        if place := self._place_of(real):
            os.symlink(place, copy)
        elif os.path.isdir(real):
            self._places[real] = copy
            self._add_folder(path, is_whole=False, only_on_demand=True)
        elif os.path.isfile(real) and not os.access(real, os.X_OK):
            self._add_file(path, is_whole)
        elif os.path.exists(real):  # a program finds its libraries from where it really is
            os.symlink(real, copy)

    def _place_of(self, real: str) -> str | None:
        for original, copy in self._places.items():
            if files.is_within(real, original):
                return os.path.join(copy, os.path.relpath(real, original))
        return None

    def _add_folder(self, path: str, is_whole: bool, *, only_on_demand: bool) -> None:
        if self._needs.asks_for(path):
            self._waiting.appendleft((path, is_whole and not only_on_demand))
        elif only_on_demand:
            self._left_out.add(path)
        else:
            self._waiting.append((path, is_whole))

    def _add_file(self, path: str, is_whole: bool) -> None:
        original = f"{self._original}/{path}"
        try:
            size = os.path.getsize(original)
        except OSError:
            return
        fits = self._entries_left >= 0 and size <= self._bytes_left
        if fits or self._needs.asks_for(path) or (is_whole and size <= _ROOM_IN_BYTES):
            _copy_file(original, f"{self._top}/{path}")
            self._bytes_left -= min(size, self._bytes_left)
        elif size > _ROOM_IN_BYTES:
            self._left_out.add(path)
        else:
            self._left_out.add_for_lack_of_room(path)


def _link_programs(folder: str, copy: str) -> None:
    names = files.names_in(folder)
    if not all(os.path.islink(f"{folder}/{name}") for name in names):
        os.symlink(os.path.realpath(folder), copy)  # pnpm's scripts find their package from the folder that they are in
        return
    os.mkdir(copy)
    for name in names:
        os.symlink(os.path.realpath(f"{folder}/{name}"), f"{copy}/{name}")


def _copy_file(original: str, copy: str) -> None:
    with suppress(FileNotFoundError, PermissionError):  # the proof could not have read it either
        shutil.copy2(original, copy)
