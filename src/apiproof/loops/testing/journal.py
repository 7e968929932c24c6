"""What a scripted run has done so far. It is kept in a file, so that it outlives a crash."""

from __future__ import annotations

import json
from dataclasses import dataclass
from enum import Enum

from apiproof.support import files


class Activity(Enum):
    SAW_TARGET = "saw"
    EXPLORED_TARGET = "explored"
    RAN_STATE = "ran"


@dataclass(frozen=True)
class Entry:
    activity: Activity
    subject: str  # the target, or the state's name
    record_state: str | None = None  # of a target, when it was first seen

    def as_row(self) -> list[str]:
        row = [self.activity.value, self.subject]
        if self.record_state is not None:
            row.append(self.record_state)
        return row


class Journal:
    def __init__(self, path: str) -> None:
        self._path = path

    def clear(self) -> None:
        files.remove(self._path)

    def add(self, entry: Entry) -> None:
        with open(self._path, "a") as file:
            file.write(json.dumps(entry.as_row()) + "\n")

    def entries(self) -> list[Entry]:
        entries = []
        for line in files.peek(self._path).splitlines():
            activity, *details = json.loads(line)
            entries.append(Entry(Activity(activity), *details))
        return entries

    def count(self, activity: Activity, subject: str) -> int:
        return len([entry for entry in self.entries() if entry.activity is activity and entry.subject == subject])
