"""What a copy of the project lacks, and whether a run missed any of it."""

from __future__ import annotations

import os
import re

_STRING = re.compile(r"""(["'`])(.*?)\1""")
_NAME = re.compile(r"[\w.@+-]*\w")
_LONG_AGO = (1, 2)  # the times of access and of change: most systems note an access only if the last is the older


def names_in_strings(code: str) -> set[str]:
    """Whatever in the code's strings could be the name of a file or a folder."""
    names: set[str] = set()
    for _, text in _STRING.findall(code):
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
        self._unlinked: list[str] = []
        self._folders: set[str] = set()  # that a larger copy would have more of
        self._links_tell = self._notes_access(f"{scratch}/probe")

    def add_for_lack_of_room(self, path: str, *, with_link: bool = True) -> None:
        self._folders.add(path.rpartition("/")[0])
        self.add(path, with_link=with_link)

    def add(self, path: str, *, with_link: bool = True) -> None:
        if with_link and self._links_tell:
            self._link(f"{self._copy}/{path}")
            self._linked.append(path)
        else:
            self._unlinked.append(path)

    def start_watching(self) -> None:
        for folder in self._folders:
            os.utime(f"{self._copy}/{folder}", _LONG_AGO)

    def reached(self) -> set[str]:
        """What the run is known to have asked for."""
        return {path for path in self._linked if _was_read(f"{self._copy}/{path}")}

    def suspects(self, named: set[str], output: str) -> set[str]:
        """What may explain a claim that did not pass: it was moved, its folder was listed, or there is talk of it."""
        paths = {path for path in self._linked if not os.path.islink(f"{self._copy}/{path}")}
        paths.update(folder for folder in self._folders if _was_read(f"{self._copy}/{folder}"))
        mentioned = {*_NAME.findall(output), *names_in_strings(output)}
        for path in self._unlinked:
            folder, _, name = path.rpartition("/")
            if name in mentioned:
                paths.add(path)
            elif folder and folder.rpartition("/")[2] in named:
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
