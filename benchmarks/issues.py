"""`issue check` of 200 issues against a check of one, with no model. Exits 1 if the limit is missed."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from hook import record
from measure import LAUNCHER, Subject, in_turn

ISSUES = 200
MOST_TIMES_ONE = 3
# Every other issue declares its targets. The rest are searched for them.
ISSUE = """\
---
status: open
priority: P2
blocked_by: [FEAT-{blocker}]
{declared}---
# Retry order {n} when the service is slow

Orders time out in `src/shop/orders{file}.py:12`, which calls httpx with no retry. See also docs/orders.md.
{prose}
```python
import httpx
import package{package}

client = httpx.Client(transport=httpx.HTTPTransport(retries={n}))
```

## Acceptance criteria
- [ ] A slow service is tried again, and the order is placed once.
"""
PROSE = "Customers see an error although their order went through, and support then has to refund one of the two.\n"


def main() -> int:
    files = {
        "requirements.txt": "httpx==0.28.1\n",
        ".sprints/all.yaml": "issues:\n" + "".join(f"- FEAT-{n}\n" for n in range(ISSUES)),
        **{f"src/shop/orders{n}.py": "x = 1\n" * 200 for n in range(20)},
        **{f".ll/learning-tests/{name}.md": record(name) for name in ("httpx", *(f"package{n}" for n in range(30)))},
    }
    for n in range(ISSUES):
        declared = f"learning_tests_required: [httpx, package{n % 40}]\n" * (n % 2)
        text = ISSUE.format(n=n, blocker=n + 1, declared=declared, file=n % 20, package=n % 40, prose=PROSE * 15)
        files[f".issues/features/P2-FEAT-{n}-retry.md"] = text
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        subprocess.run(["git", "init", "-q", root], check=True)
        worst = 0.0
        for flags in ([], ["--json"]):
            check = [LAUNCHER, "issue", "check", *flags]
            one = Subject("one", [*check, f"FEAT-{ISSUES - 2}"], root, expect="BLOCKED")
            every = Subject("all", [*check, "--sprint", "all"], root, expect="FEAT-100")
            in_turn([one, every], 15)
            worst = max(worst, ratio := every.times(one))
            form = "JSON" if flags else "text"
            print(f"{form}: {ISSUES} in {every.median:.2f} s, one in {one.median:.2f} s: {ratio:.2f}")
    return int(worst > MOST_TIMES_ONE)


if __name__ == "__main__":
    sys.exit(main())
