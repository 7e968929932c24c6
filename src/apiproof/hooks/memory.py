"""What has been said already. Each thing is an empty file, so that hooks that run at once say it once."""

from __future__ import annotations

import os

from apiproof.support import files, home
from apiproof.support.text import digest

CONVERSATION_DAYS = 14
PROJECT_DAYS = 365


class Memory:
    """Each `is_new…` is true once, and remembers that it was asked."""

    def __init__(self, session: str, agent: str) -> None:
        self._session = digest(session)
        self._context = f"{self._session}-{digest(agent)}"

    def is_new(self, what: str) -> bool:
        """To this agent, since its context began."""
        return _claim(f"sessions/{self._context}", what)

    def is_new_to_user(self, what: str) -> bool:
        """In this conversation, whichever agent asks."""
        return _claim(f"sessions/{self._session}", what)

    def is_new_in(self, root: str, what: str) -> bool:
        return _claim(f"projects/{digest(root)}", what)

    def is_unreported(self, path: str, finding: str) -> bool:
        return self.is_new_to_user(f"found {path} {finding}")

    def was_reported(self, path: str, finding: str) -> bool:
        """Only looks."""
        mark = f"sessions/{self._session}/{digest(f'found {path} {finding}')}"
        return any(os.path.exists(f"{store}/{mark}") for store in _stores())

    def place(self, name: str) -> str:
        """Where to keep something for as long as the conversation."""
        return home.path("sessions", self._session, name)

    def forget_context(self) -> None:
        for store in _stores():
            files.remove(f"{store}/sessions/{self._context}")


def sweep() -> None:
    for store in _stores():
        home.sweep(f"{store}/sessions", CONVERSATION_DAYS)
        home.sweep(f"{store}/projects", PROJECT_DAYS)


def _claim(folder: str, what: str) -> bool:
    for store in _stores():
        mark = f"{store}/{folder}/{digest(what)}"
        try:
            if os.access(mark, os.F_OK):
                return False
            os.makedirs(os.path.dirname(mark), exist_ok=True)
            os.close(os.open(mark, os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            if os.path.exists(mark):
                return False
        else:
            return True
    return True


def _stores() -> list[str]:
    """When the home cannot be written, a temporary folder of the user's own keeps the hook from repeating itself."""
    spare = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"apiproof-{os.getuid()}-{digest(home.path())[:8]}")
    is_ours = not os.path.lexists(spare) or os.lstat(spare).st_uid == os.getuid()
    return [home.path(), spare] if is_ours else [home.path()]
