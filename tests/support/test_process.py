import pytest

from apiproof.support import process
from apiproof.support.errors import Undecided
from tests.helpers.proofs import is_running


@pytest.mark.parametrize(("ending", "code"), [("wait", None), ("exit 3", 3)])
def test_nothing_is_left_running(ending, code):
    done = process.run(["sh", "-c", f"sleep 60 & echo $!; {ending}"], cwd="/", timeout=1)
    assert done.code == code
    assert not is_running(done.output.decode().strip())


def test_long_output_keeps_its_start_and_its_end():
    output = process.run(["seq", "200000"], cwd="/", timeout=60, limit=100).output
    assert output.startswith(b"1\n2\n")
    assert output.endswith(b"199999\n200000\n")
    assert output.count(b"[output cut]") == 1
    assert len(output) < 120


def test_a_missing_program():
    with pytest.raises(Undecided, match="cannot run /gone: No such file"):
        process.run(["/gone"], cwd="/", timeout=1)
