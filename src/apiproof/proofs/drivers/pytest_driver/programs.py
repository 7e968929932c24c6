"""Notices a subprocess that failed only because its program is not there."""

from __future__ import annotations

import importlib.util
import re
import sys
from types import FrameType


def lacked_in(frame: FrameType) -> str | None:
    """What was missing, if the frame is `subprocess` making a result or an error."""
    if frame.f_code.co_name != "__init__" or frame.f_globals.get("__name__") != "subprocess":
        return None
    made = frame.f_locals
    command, status = made.get("args") or made.get("cmd"), made.get("returncode")
    said = made.get("stderr")
    if isinstance(said, (str, bytes)) and not re.search("No module named|not found|No such file", repr(said[:4000])):
        return None
    if status == 127 and isinstance(command, str):
        return f"a program in `{command}`"
    words = command.split() if isinstance(command, str) else command if isinstance(command, (list, tuple)) else ()
    found = re.match(r"\S*python[\d.]* (?:-[A-Za-z] )*?-m (\w+)", " ".join(str(it).rpartition("/")[2] for it in words))
    if status != 1 or not found or found[1] in sys.modules:
        return None
    return None if importlib.util.find_spec(found[1]) else f"the module {found[1]}"
