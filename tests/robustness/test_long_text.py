"""Finds of fuzzing. The long texts took minutes or hours; benchmarks/linear.py does the timing."""

import random
import subprocess
import sys

import pytest

from apiproof.calls.python.outline import outline
from apiproof.lessons.capture import read_now
from apiproof.lessons.failures import Failure, failure_in
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.proofs.secrets import Secrets
from apiproof.source import uses
from apiproof.source.code import Code
from apiproof.source.shell import commands as shell
from tests.helpers.tools import CHECKOUT


def test_an_error_with_one_long_word():
    package = Package("pypi", "a", "a")
    assert Failure(package, "a" * 200_000 + " b1").key == Failure(package, "a" * 200_000 + " c/d").key


def test_a_nul_in_a_traceback(box):
    box.pretend_installed("a", "1")
    output = 'Traceback\n  File "/a/site-packages/\0y", line 3\nb.Error: x\n'
    assert failure_in(output, Project.around(str(box.root)), str(box.root), read_now) is None


def test_assignments_to_a_secret_without_end():
    assert Secrets().redact_fully("token=1" * 5000 + "(").startswith("token=[redacted]")
    assert Secrets().redact_fully("token=base64decode(a)") == "token=base64decode(a)"


def test_heredocs():
    assert shell.simple_commands("cat <<A\n" + "\n" * 300_000 + "b\n\tA\nls") == [["cat"], ["ls"]]
    assert shell.simple_commands("<<" + "a" * 300_000) == []
    assert shell.simple_commands("echo '1<<2'") == [["echo", "1<<2"]]


def test_minified_code_is_taken_as_guarded():
    references = Code("jsx", ('require("a/b");' * 2000 + "a;" * 400_000,)).references()
    assert {reference.is_guarded for reference in references} == {True}


def test_many_imports_and_many_lines():
    code = Code("jsx", ("".join(f"import a{n} from 'a'\n" for n in range(2000)) + "a1\n" * 100_000 + "b = a7()\nb",))
    assert [item.bound for item in uses.on_line(code, 102_002, code.imports())] == [("a7",)]


def test_a_function_that_is_defined_again_and_again():
    assert len(outline(b"def f():pass\n" * 5000, "a", False).names["f"]) == 5000


@pytest.mark.parametrize("language", ["python", "jsx", "typescript", "vue", "svelte", "astro"])
def test_mutated_files_are_scanned(language):
    chance = random.Random(language)
    paths = sorted((CHECKOUT / "src/apiproof/proofs/drivers").rglob("*.py" if language == "python" else "*.mjs"))
    for _ in range(100):
        text = chance.choice(paths).read_text()[:1500]
        text = f"<script>{text}</script>" if language in ("vue", "svelte", "astro") else text
        for _ in range(4):
            place = chance.randint(0, len(text))
            text = text[:place] + chance.choice("\0\ud800\f\n\\'\"`/<>{}()") + text[place + chance.randint(0, 9) :]
        code = Code(language, (text,))
        assert all(0 < item.line <= text.count("\n") + 1 for item in [*code.imports(), *code.references()])


def test_eval_upon_eval():
    assert shell.simple_commands("/eval " * 3000) == []
    assert shell.simple_commands("eval sh -c ls") == [["ls"]]


def test_a_call_of_a_constant():
    assert "a" in outline(b"a = 1\n'b'()\n", "a", False).names


def test_every_subject_of_the_benchmark_runs(box):
    program = "import linear, sys\nfor work, pieces in linear.subjects(linear.Project.around(sys.argv[1])).values():"
    command = [sys.executable, "-B", "-c", f"{program} work(pieces[0])", box.root]
    done = subprocess.run(command, cwd=CHECKOUT / "benchmarks", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
