"""One event from Claude Code, and the answer to it."""

from __future__ import annotations

import os

from apiproof.hooks.memory import Memory
from apiproof.project.project import Project
from apiproof.project.root import find_root, is_in_project, opened_folder
from apiproof.support.budget import Budget
from apiproof.support.documents import string, table
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SEND_BACK = "block"  # at Stop


class Event:
    """A field of the wrong type reads as absent."""

    def __init__(self, payload: dict[str, Any], budget: Budget) -> None:
        self.budget = budget
        self.payload = payload
        self.name = string(payload.get("hook_event_name"))
        self.tool = string(payload.get("tool_name"))
        self.arguments = table(payload.get("tool_input"))
        self.cwd = os.path.realpath(string(payload.get("cwd")) or ".")
        self.memory = Memory(repr(payload.get("session_id")), repr(payload.get("agent_id")))

    def file(self) -> str | None:
        """The real path of the file that the tool call is about."""
        return os.path.realpath(path) if (path := self.typed_file()) else None

    def typed_file(self) -> str:
        """The same, with its links not followed."""
        path = string(self.arguments.get("file_path")) or string(self.arguments.get("notebook_path"))
        return path and os.path.join(self.cwd, path)

    @property
    def opened(self) -> str:
        return opened_folder() or find_root(self.cwd, self.cwd)

    def project_at(self, folder: str) -> Project | None:
        """None if the folder is outside the project, or the gate is off there."""
        opened = self.opened
        if not is_in_project(folder, opened):
            return None
        project = Project(find_root(folder, opened))
        return project if project.config.is_active else None

    def project_of(self, path: str) -> Project | None:
        """None also for a file that is not the project's own code."""
        project = self.project_at(os.path.dirname(path))
        return project if project and project.is_own_code(path) else None


class Answer(Struct):
    to_agent: str = ""
    to_user: str = ""
    decision: str = ""  # "deny", "ask" or SEND_BACK. Never "allow", which would skip the user's permission prompt.
    reason: str = ""

    def also(self, context: str) -> Answer:
        return self.replace(to_agent="\n\n".join(filter(None, (self.to_agent, context))))

    def for_client(self, event: str) -> dict[str, object]:
        if self.decision == SEND_BACK:
            return {"decision": SEND_BACK, "reason": self.reason}
        fields = {
            "additionalContext": self.to_agent,
            "permissionDecision": self.decision,
            "permissionDecisionReason": self.reason,
        }
        specific = {key: value for key, value in fields.items() if value}
        answer: dict[str, object] = {"hookSpecificOutput": {"hookEventName": event, **specific}} if specific else {}
        return {**answer, "systemMessage": self.to_user} if self.to_user else answer


SILENCE = Answer()
