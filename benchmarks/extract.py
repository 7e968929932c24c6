"""The memory that `lessons extract` needs for a transcript of 200 MB. Exits 1 if it is 100 MB or more.

The transcripts are made here, in the client's format: one of many mistakes and fixes, one in which every write is to
another large file, and one that is a single line.
"""

from __future__ import annotations

import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measure import ENV, LAUNCHER, Subject, virtualenv

MB = 1024 * 1024
SIZE = 200 * MB
MOST_MEGABYTES = 100
WRONG, RIGHT = "import httpx\nhttpx.Client(proxies=None)\n", "import httpx\nhttpx.Client(proxy=None)\n"
ROW_IDS = itertools.count()


def tool_call(root: Path, tool: str, arguments: dict, output: str = "", *, has_failed: bool = False) -> str:
    call = {"type": "tool_use", "id": "call", "name": tool, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "call", "content": output, "is_error": has_failed}
    common = {"sessionId": "one", "cwd": str(root), "timestamp": "2026-01-01T00:00:00.000Z"}
    lines = ""
    for role, block in (("assistant", call), ("user", result)):
        lines += (
            json.dumps({"type": role, "uuid": str(next(ROW_IDS)), "message": {"content": [block]}, **common}) + "\n"
        )
    return lines


def mistakes(root: Path) -> Iterator[str]:
    file, run = str(root / "app.py"), {"command": "python app.py"}
    error = f'Traceback (most recent call last):\n  File "{file}", line 2, in <module>\nTypeError: no proxies'
    while True:
        yield tool_call(root, "Read", {"file_path": file}, "a line of some file\n" * 5000)
        yield tool_call(root, "Write", {"file_path": file, "content": WRONG})
        yield tool_call(root, "Bash", run, error, has_failed=True)
        yield tool_call(root, "Write", {"file_path": file, "content": RIGHT})
        yield tool_call(root, "Bash", run)


def large_files(root: Path) -> Iterator[str]:
    for number in itertools.count():
        text = f"{RIGHT}TEXT = '{'x' * 900_000}'\n"
        yield tool_call(root, "Write", {"file_path": str(root / f"data_{number}.py"), "content": text})


def single_line(root: Path) -> Iterator[str]:
    return itertools.repeat("x" * MB)


def main() -> int:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        subprocess.run(["git", "init", "-q", root], check=True)
        (root / ".venv").symlink_to(virtualenv("project", "httpx==0.28.1", "PyYAML==6.0.2"))
        for make, expected in ((mistakes, "fix: "), (large_files, "added 0"), (single_line, "Skipped 1 ")):
            shutil.rmtree(root / ".ll", ignore_errors=True)
            subprocess.run([LAUNCHER, "init", "--lessons"], cwd=root, env=ENV, check=True, capture_output=True)
            with (root / "transcript.jsonl").open("w") as transcript:
                pieces = make(root)
                while transcript.tell() < SIZE:
                    transcript.write(next(pieces))
            subject = Subject(
                make.__name__, [LAUNCHER, "lessons", "extract", "transcript.jsonl"], root, expect=expected
            )
            start = time.perf_counter()
            peaks.append(subject.megabytes())
            print(f"{subject.name:14}{peaks[-1]:4.0f} MB{time.perf_counter() - start:6.1f} s")
    return int(max(peaks) >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
