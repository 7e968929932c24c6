"""Finds the transcripts that Claude Code keeps of a project's conversations, and reads them a line at a time."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from apiproof.project.project import Project
from apiproof.project.root import is_in_project
from apiproof.support import files
from apiproof.support.errors import Undecided

_LONGEST_LINE = 4 * files.MB
_LONGEST_FOLDER_NAME = 200  # the client cuts a longer one, and adds a hash
_MESSAGES = ("user", "assistant")
_BOOKKEEPING = """
ai-title api-request api-request-blob api-request-route api-request-shape atis-latch attachment call-started cost-state
custom-title file-history-snapshot last-prompt permission-mode progress queue-operation summary system tools-used
"""


class Block(BaseModel):
    """A text, a tool's call or a tool's result."""

    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] = {}
    tool_use_id: str = ""
    content: str | list[Block] = ""
    is_error: bool | None = None


class _Message(BaseModel):
    content: str | list[Block]


class Row(BaseModel):
    type: str
    uuid: str
    session: str = Field(alias="sessionId")
    timestamp: datetime
    cwd: str = Field(pattern=r"^[^\x00]+$")
    message: _Message
    tool_response: Any = Field(None, alias="toolUseResult")
    is_subagents: bool = Field(False, alias="isSidechain")
    is_clients: bool = Field(False, alias="isMeta")
    is_summary: bool = Field(False, alias="isCompactSummary")

    @property
    def blocks(self) -> list[Block]:
        if isinstance(self.message.content, str):
            return [Block(type="text", text=self.message.content)]
        return self.message.content

    @property
    def prompt(self) -> str:
        """What the user typed. The client also speaks in the user's role, and so does an agent to its sub-agent."""
        if self.type != "user" or self.is_subagents or self.is_clients or self.is_summary:
            return ""
        if any(block.type == "tool_result" for block in self.blocks):
            return ""
        return "\n".join(block.text for block in self.blocks if not block.text.lstrip().startswith("<"))


class Transcript:
    def __init__(self, path: str) -> None:
        self.path = path
        self.skipped = 0  # lines that are broken, too long or of an unknown type

    def rows(self, containing: bytes = b"") -> Iterator[Row]:
        """The messages of the user and of the model."""
        bookkeeping = _BOOKKEEPING.split()
        for line in self._lines():
            if containing not in line or not line.strip():
                continue
            try:
                fields = json.loads(line)
                if fields["type"] in _MESSAGES:
                    yield Row.model_validate(fields)
                elif fields["type"] not in bookkeeping:
                    self.skipped += 1
            except (ValueError, KeyError, TypeError, RecursionError):
                self.skipped += 1

    def _lines(self) -> Iterator[bytes]:
        try:
            with open(self.path, "rb") as file:
                while line := file.readline(_LONGEST_LINE):
                    if len(line) < _LONGEST_LINE:
                        yield line
                        continue
                    self.skipped += 1
                    while line and not line.endswith(b"\n"):
                        line = file.readline(_LONGEST_LINE)
        except OSError as error:
            raise Undecided(f"{self.path} cannot be read ({error.strerror})") from None


def clients_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"


def of_project(project: Project) -> list[str]:
    """With those of its sub-agents, its subfolders and its main checkout."""
    paths: set[str] = set()
    for checkout in project.checkouts:
        root = checkout + project.root.removeprefix(project.top)
        name = re.sub("[^A-Za-z0-9]", "-", root)[:_LONGEST_FOLDER_NAME]
        for pattern in ("*.jsonl", "*/subagents/**/*.jsonl"):
            paths.update(str(path) for path in clients_folder().glob(f"{name}*/{pattern}") if path.is_file())
    return sorted(path for path in paths if _starts_in(path, project))


def _starts_in(path: str, project: Project) -> bool:
    """The folder's name cannot tell, since `shop/api` and `shop-api` get the same one."""
    first_row = next(Transcript(path).rows(), None)
    return first_row is not None and is_in_project(os.path.realpath(first_row.cwd), project.root)
