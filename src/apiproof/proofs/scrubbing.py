"""Makes a proof's output fit to commit: free of secrets, and the same on every machine and run."""

from __future__ import annotations

import os
import re
from urllib.parse import quote

from apiproof.proofs.secrets import Secrets
from apiproof.support import files, home
from apiproof.support.text import one_line

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_OBJECT_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-f]{6,}")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Scrubber:
    def __init__(self, secrets: Secrets, *, scratch: str, overlay: str | None, root: str, copy_of_root: str) -> None:
        self._secrets = secrets
        self._labels = {scratch: "<tmp>"}
        if overlay:
            self._labels[overlay] = "<overlay>"
        self._labels[root] = "."
        self._labels[copy_of_root] = "."
        self._labels[home.PACKAGE] = "<apiproof>"
        self._labels[home.path()] = "<apiproof>"
        self._labels[os.path.expanduser("~")] = "~"

    def text(self, text: str) -> str:
        text = self._secrets.redact(text)
        text = files.plain(self._with_short_paths(text))
        text = _TERMINAL_CODE.sub("", text)
        text = _OBJECT_ADDRESS.sub("…", text)
        return _CONTROL_CHARACTER.sub("", text)

    def line(self, text: str, limit: int) -> str:
        return one_line(self.text(text), limit)

    def _with_short_paths(self, text: str) -> str:
        """The longest path goes first, since one folder may lie in another. Each may also be part of a URL."""
        for path in sorted(self._labels, key=len, reverse=True):
            if path in ("", "/"):
                continue
            for spelling in dict.fromkeys([path, quote(path)]):
                text = re.sub(rf"{re.escape(spelling)}(?![\w-])", self._labels[path], text)
        return text
