"""One row of an issue's validation."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Check(Enum):
    TARGET = "target"
    CALL = "call"
    CLAIM = "claim"
    DISCOVERY = "discovery"
    STATUS = "status"
    BLOCKER = "blocker"
    CYCLE = "cycle"
    CITATION = "citation"
    CRITERIA = "criteria"


class Result(Enum):
    PASS = "PASS"
    WARN = "WARN"
    FAIL = "FAIL"


@dataclass(frozen=True)
class Row:
    check: Check
    subject: str
    result: Result
    detail: str
