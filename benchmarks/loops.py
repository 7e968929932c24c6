"""A gate whose targets are all proven, against `apiproof check`. No client is there. Exits 1 if the limit is missed."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from hook import lay_out
from measure import LAUNCHER, Subject, in_turn

MOST_TIMES_CHECK = 2


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        lay_out(root, "block")
        check = Subject("check", [LAUNCHER, "check", "httpx"], root, expect="0.28.1")
        command = [LAUNCHER, "loop", "run", "ready-to-implement-gate", "--context", "targets=httpx,pyyaml,zod"]
        gate = Subject("gate", command, root, expect="ended well")
        in_turn([check, gate], 30)
    print(f"gate {gate.median * 1000:.0f} ms, check {check.median * 1000:.0f} ms: {gate.median / check.median:.2f}")
    return int(gate.median > MOST_TIMES_CHECK * check.median)


if __name__ == "__main__":
    sys.exit(main())
