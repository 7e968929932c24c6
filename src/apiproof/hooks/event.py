"""One event from Claude Code, and the answer to it."""

from __future__ import annotations

import os

from apiproof.hooks.memory import Memory
from apiproof.project.project import Project
from apiproof.project.root import configured_root, find_root, is_in_project, is_set_up, opened_folder
from apiproof.support.budget import Budget
from apiproof.support.documents import string, table
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PARAGRAPH_BREAK = "\n\n"
SHELLS = ("Bash", "PowerShell", "Monitor")  # the tools that run a command

# Claude Code's words for a decision. "allow" is never given, since it would skip the user's permission prompt.
_DENY = "deny"
_ASK = "ask"
_SEND_BACK = "block"


class Event:
    """A field of the wrong type reads as absent."""

    def __init__(self, payload: dict[str, Any], budget: Budget) -> None:
        self.budget = budget
        self.payload = payload
        self.name = string(payload.get("hook_event_name"))
        self.tool = string(payload.get("tool_name"))
        self.arguments = table(payload.get("tool_input"))
        self.cwd = os.path.realpath(string(payload.get("cwd")) or ".")
        self.agent = string(payload.get("agent_id"))  # empty for the main one
        self.memory = Memory(repr(payload.get("session_id")), repr(payload.get("agent_id")))
        self.notices: list[str] = []  # for the user, beside whatever the answer is
        self.projects: dict[str, Project] = {}  # that it has met, by root, whether the gate is on there or not

    @property
    def command(self) -> str:
        command = string(self.arguments.get("command"))
        if self.tool == "PowerShell":
            return command.replace("`\r\n", " ").replace("`\n", " ")  # its way to continue a line
        return command

    def path_as_given(self) -> str:
        """The file that the tool call is about, with its links not followed. Empty if there is none."""
        path = string(self.arguments.get("file_path")) or string(self.arguments.get("notebook_path"))
        return os.path.join(self.cwd, path) if path else ""

    def real_path(self) -> str:
        """The same, with its links followed."""
        path = self.path_as_given()
        return os.path.realpath(path) if path else ""

    @property
    def opened_folder(self) -> str:
        """The folder that Claude Code was started in."""
        return opened_folder() or find_root(self.cwd, self.cwd)

    def project_at(self, folder: str) -> Project | None:
        """None if the folder is in no project of this conversation, or the gate is off there."""
        root = self.root_at(folder)
        if root is None:
            return None
        project = self.projects[root] = Project(root)
        if not project.config.is_active:
            return None
        if project.inherits_config:
            from apiproof.registry.inheritance import inherit_records

            inherit_records(project)
        return project

    def root_at(self, folder: str) -> str | None:
        """None unless the folder is in the opened project, in one that was added, or in one that uses apiproof."""
        opened = self.opened_folder
        if is_in_project(folder, opened):
            return find_root(folder, opened)
        root = find_root(folder, "")
        if root and is_set_up(configured_root(root)):
            return root
        from apiproof.hooks.added import added_folders

        for added in added_folders(string(self.payload.get("transcript_path"))):
            if is_in_project(folder, added):
                return root or added
        return None

    def project_of(self, path: str) -> Project | None:
        """The same for a file, and None also if the file is not the project's own code."""
        project = self.project_at(os.path.dirname(path))
        if project and project.is_own_code(path):
            return project
        return None


class Answer(Struct):
    to_agent: str = ""
    to_user: str = ""
    decision: str = ""
    reason: str = ""  # for the decision

    @classmethod
    def deny(cls, reason: str, context: str = "") -> Answer:
        """The tool call does not run."""
        return cls(to_agent=context, decision=_DENY, reason=reason)

    @classmethod
    def ask(cls, question: str) -> Answer:
        """The user decides whether the tool call runs."""
        return cls(decision=_ASK, reason=question)

    @classmethod
    def warn(cls, *, to_agent: str = "", to_user: str = "") -> Answer:
        """Nothing is stopped."""
        return cls(to_agent=to_agent, to_user=to_user)

    @classmethod
    def inform(cls, *texts: str) -> Answer:
        """Only context for the agent."""
        return cls(to_agent=paragraphs(*texts))

    @classmethod
    def send_back(cls, reason: str) -> Answer:
        """The agent may not end its turn yet."""
        return cls(decision=_SEND_BACK, reason=reason)

    @property
    def is_denial(self) -> bool:
        return self.decision == _DENY

    def for_client(self, event_name: str) -> dict[str, object]:
        if self.decision == _SEND_BACK:
            return {"decision": self.decision, "reason": self.reason}
        fields = {
            "additionalContext": self.to_agent,
            "permissionDecision": self.decision,
            "permissionDecisionReason": self.reason,
        }
        output: dict[str, object] = {}
        if given := {key: value for key, value in fields.items() if value}:
            output["hookSpecificOutput"] = {"hookEventName": event_name, **given}
        if self.to_user:
            output["systemMessage"] = self.to_user
        return output


SILENCE = Answer()


def paragraphs(*texts: str) -> str:
    return PARAGRAPH_BREAK.join(text for text in texts if text)
