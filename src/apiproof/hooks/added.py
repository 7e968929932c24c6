"""The folders that the user has added to a conversation. No event names them, but its transcript does."""

from __future__ import annotations

import json
import mmap
import os

from apiproof.support.documents import strings

# Inside a message these quotes are escaped, so only the client's own entry matches.
_KEY = b'"additionalWorkingDirectories":'
_LONGEST_LIST = 65536  # bytes


def added_folders(transcript: str) -> list[str]:
    if not os.path.isfile(transcript):
        return []
    try:
        with open(transcript, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            position = content.rfind(_KEY)
            if position < 0:
                return []
            text = content[position + len(_KEY) : position + _LONGEST_LIST].decode(errors="replace")
        folders, _ = json.JSONDecoder().raw_decode(text.lstrip())
        return [os.path.realpath(folder) for folder in strings(folders)]
    except (OSError, ValueError):
        return []
