"""Keeps an index's credentials out of what is shown."""

from __future__ import annotations

import re

_URL = re.compile(r"\b[a-z+]+://(?:[^\s/]*@)?(?P<host>[^\s/?#]*)\S*")
_PATH_IN_URLLIB3_ERROR = re.compile(r"(?<=url: )/\S+")


def with_only_hosts(complaint: str) -> str:
    """An installer's words, with each address cut to its host: some mirrors put a token in the path."""
    complaint = _URL.sub(r"\g<host>", complaint)
    return _PATH_IN_URLLIB3_ERROR.sub("…", complaint)
