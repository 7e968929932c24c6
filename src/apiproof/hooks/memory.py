"""What has been said already. Each topic is an empty file, so that of hooks that run at once only one says it."""

from __future__ import annotations

import os

from apiproof.support import files, home
from apiproof.support.text import digest

LAST_COMMAND = "last-command"  # a file that is written whenever a shell command of the agent's ends
TURNS = "turns"
_SESSION_DAYS = 14
_PROJECT_DAYS = 365


class Memory:
    """Each `mark_if_new_…` marks a topic as said, and returns whether it was the first to do so.

    A session is one conversation with the user. A context is one agent's part in it, until compaction or `/clear`.
    """

    def __init__(self, session: str, agent: str) -> None:
        self._session_id = digest(session)
        self._session_folder = f"sessions/{self._session_id}"
        self._context_folder = f"{self._session_folder}-{digest(agent)}"

    def mark_if_new_in_context(self, topic: str) -> bool:
        return _mark_if_new(self._context_folder, topic)

    def mark_if_new_in_session(self, topic: str) -> bool:
        return _mark_if_new(self._session_folder, topic)

    def mark_if_new_in_project(self, root: str, topic: str) -> bool:
        return _mark_if_new(f"projects/{digest(root)}", topic)

    def mark_reported(self, path: str, key: str) -> bool:
        """Mark a finding as one that the Stop check need not raise. Returns whether it was not yet marked."""
        return self.mark_if_new_in_session(_finding_topic(path, key))

    def was_reported(self, path: str, key: str) -> bool:
        mark = f"{self._session_folder}/{digest(_finding_topic(path, key))}"
        return any(os.path.exists(f"{store}/{mark}") for store in _stores())

    def path(self, name: str) -> str:
        """Where to keep something for as long as the session."""
        return home.path("sessions", self._session_id, name)

    def forget_context(self) -> None:
        for store in _stores():
            files.remove(f"{store}/{self._context_folder}")


def before_command(command: str) -> str:
    """The name of the file that holds what was so before this shell command, while it runs."""
    return f"before-{digest(command)}"


def turn_file(agent: str, checkout: str) -> str:
    """The name of the file that holds how the checkout stood when this agent began to work in it."""
    return f"{TURNS}/{digest(agent)}-{digest(checkout)}"


def sweep() -> None:
    for store in _stores():
        home.sweep(f"{store}/sessions", _SESSION_DAYS)
        home.sweep(f"{store}/projects", _PROJECT_DAYS)


def _finding_topic(path: str, key: str) -> str:
    return f"found {path} {key}"


def _mark_if_new(folder: str, topic: str) -> bool:
    for store in _stores():
        mark = f"{store}/{folder}/{digest(topic)}"
        if os.access(mark, os.F_OK):
            return False
        try:
            os.makedirs(os.path.dirname(mark), exist_ok=True)
            os.close(os.open(mark, os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            if os.path.exists(mark):  # another hook was quicker
                return False
        else:
            return True
    return True  # nothing can be written, and repeating is better than silence


def _stores() -> list[str]:
    """When the home cannot be written, a temporary folder of the user's own keeps the hook from repeating itself."""
    spare = home.spare()
    if os.path.lexists(spare) and os.lstat(spare).st_uid != os.getuid():
        return [home.path()]
    return [home.path(), spare]
