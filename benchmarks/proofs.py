"""`record` against plain pytest on the same file, and `verify` of 50 proofs against verifying them one by one.

Exits 1 if a limit is missed.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ENV, LAUNCHER, Subject, in_turn, virtualenv

PROOFS = 50
MOST_TIMES_PYTEST = 3
MOST_OF_ONE_BY_ONE = 0.7
TEST = '''

def test_{n}():
    """{n} is read as a number"""
    assert yaml.safe_load("{n}") == {n}
'''


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / ".venv").symlink_to(virtualenv("proofs", "PyYAML==6.0.2", "pytest==9.2.0"))
        (root / "test_yaml.py").write_text("import yaml\n" + "".join(TEST.format(n=n) for n in range(5)))
        pytest = [str(root / ".venv/bin/python"), "-m", "pytest", "-q", "test_yaml.py"]

        def record(number: int) -> list[str]:
            return [LAUNCHER, "record", f"yaml {number}", "--proof", "test_yaml.py"]

        plain = Subject("plain pytest", pytest, root, expect="5 passed")
        recorded = Subject("record", record(0), root, expect='"state": "proven"')
        in_turn([plain, recorded], 20)

        for number in range(PROOFS):
            subprocess.run(record(number), cwd=root, env=ENV, check=True, capture_output=True)
        together = Subject("verify, together", [LAUNCHER, "verify"], root, expect=f"{PROOFS} verified")
        singles = [Subject("", [LAUNCHER, "verify", f"yaml {n}"], root, expect="1 verified") for n in range(PROOFS)]
        in_turn([together, *singles, plain_again := Subject("", pytest, root, expect="5 passed")], 3, warm_up=0)

    one_by_one = sum(single.median for single in singles)
    print(f"record {recorded.median:.2f} s, plain pytest {plain.median:.2f} s: {recorded.median / plain.median:.2f}")
    print(f"verify {together.median:.1f} s, one by one {one_by_one:.1f} s: {together.median / one_by_one:.2f}")
    print(f"against {PROOFS} runs of plain pytest: {together.median / (PROOFS * plain_again.median):.2f}")
    return int(recorded.median > MOST_TIMES_PYTEST * plain.median or together.median > MOST_OF_ONE_BY_ONE * one_by_one)


if __name__ == "__main__":
    sys.exit(main())
