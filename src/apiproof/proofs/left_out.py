"""What a copy of the project lacks, and whether a run missed any of it."""

from __future__ import annotations

import os
import re

_STRING = re.compile(r"""(["'`])(.*?)\1""")
_NAME = re.compile(r"[\w.@+-]*\w")
_LONG_AGO = (1, 2)  # the times of access and of change: most systems note an access only if the last is the older


def strings_in(code: str) -> list[str]:
    return [text for _, text in _STRING.findall(code)]


def names_in(strings: list[str]) -> set[str]:
    """Whatever in them could be the name of a file or a folder."""
    names: set[str] = set()
    for text in strings:
        names.update(text.split("/"), _NAME.findall(text))
    return names


class LeftOut:
    """A link to nothing stands for each file or folder. Its time of access shows whether any program followed it.

    Where the system keeps no such time, or a folder has too many entries for a link each, names are the only evidence.
    """

    def __init__(self, copy: str, scratch: str) -> None:
        self._copy = copy
        self._nowhere = f"{scratch}/left-out/of-the-copy"
        self._linked: list[str] = []  # all paths are relative to the copy
        self._unwatched: list[str] = []
        self._partial_folders: set[str] = set()  # that a larger copy would have more of
        self._crowded_folders: set[str] = set()  # that lack even the links
        self._folders: list[str] = []
        self._links_tell = self._notes_access(f"{scratch}/probe")

    def add(self, path: str) -> None:
        self._link(f"{self._copy}/{path}")
        self._linked.append(path)
        if not self._links_tell:
            self._unwatched.append(path)

    def add_for_lack_of_room(self, path: str) -> None:
        self._partial_folders.add(path.rpartition("/")[0])
        self.add(path)

    def add_crowd(self, folder: str, paths: list[str]) -> None:
        self._crowded_folders.add(folder)
        self._unwatched += paths

    def watch_listings(self, folders: list[str]) -> None:
        """These are the copy's folders, once it is made."""
        self._folders = folders
        for folder in folders:
            os.utime(f"{self._copy}/{folder}", _LONG_AGO)

    def reached(self) -> set[str]:
        """What the run is known to have asked for."""
        return {path for path in self._linked if _was_read(f"{self._copy}/{path}")}

    def suspects(self, working_folder: str, loose_names: set[str], output: str) -> set[str]:
        """What may explain a claim that did not pass: it was moved, its folder was listed, or there is talk of it."""
        paths = {path for path in self._linked if not os.path.islink(f"{self._copy}/{path}")}
        listed = {folder for folder in self._folders if _was_read(f"{self._copy}/{folder}")}
        paths |= listed & self._crowded_folders
        if listed != {working_folder}:  # which `python -c` and many tools list as they start
            paths |= listed & self._partial_folders
        mentioned = names_in([*strings_in(output), output])
        for path in self._unwatched:
            folder, _, name = path.rpartition("/")
            if name in mentioned:
                paths.add(path)
            elif folder and folder.rpartition("/")[2] in loose_names:
                paths.add(folder)
        return paths

    def _link(self, path: str) -> None:
        os.symlink(self._nowhere, path)
        os.utime(path, _LONG_AGO, follow_symlinks=False)

    def _notes_access(self, probe: str) -> bool:
        self._link(probe)
        os.path.exists(probe)
        return _was_read(probe)


def _was_read(path: str) -> bool:
    try:
        return os.lstat(path).st_atime != _LONG_AGO[0]
    except OSError:
        return False
