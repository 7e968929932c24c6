import json

import pytest

from apiproof.source.change import change_from
from apiproof.source.code import code_in
from apiproof.source.uses import touched
from apiproof.support.errors import Undecided


@pytest.fixture
def change(tmp_path):
    def make(before, tool="Edit", name="a.py", **arguments):
        if before is not None:
            (tmp_path / name).write_bytes(before.encode() if isinstance(before, str) else before)
        return change_from(str(tmp_path / name), tool, arguments)

    return make


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("a a", "a", "b", "b a"),
        ("a\r\nb\r\n", "a\nb", "c\r\nd", "c\nd\n"),
        ("\ufeffa", "a", "b", "b"),
        ("é".encode("utf-16"), "é", "b", "b"),
        ("# é\na".encode("latin-1"), "a", "b", "# \uf7e9\nb"),  # the stand-in for a byte that is not UTF-8
        ("x = \u201chi\u201d", '"hi"', "1", "x = 1"),
        (None, "", "new", "new"),
    ],
)
def test_an_edit_is_applied_as_the_client_applies_it(change, before, old, new, after):
    assert change(before, old_string=old, new_string=new).after.text == after


def test_replace_all(change):
    assert change("a a", old_string="a", new_string="b", replace_all=True).after.text == "b b"


def test_each_edit_of_a_multiedit_sees_the_last(change):
    edits = [{"old_string": "a", "new_string": "b"}, {"old_string": "bb", "new_string": "c"}]
    assert change("ab", "MultiEdit", edits=edits).after.text == "c"


def test_an_edit_that_would_balloon_is_refused_before_it_is_made(change):
    with pytest.raises(Undecided, match="limit of 1,000,000 characters"):
        change("a" * 900_000, old_string="a", new_string="b" * 900_000, replace_all=True)


@pytest.mark.parametrize(
    ("name", "first", "language"),
    [
        ("A.PY", "", "python"),
        ("a.pyi", "", "python"),
        ("a.d.mts", "", "typescript"),
        ("run", "#!/usr/bin/env python3.12", "python"),
        ("run", "#!/usr/bin/env -S uv run --script", "python"),
        ("run", "#!/usr/bin/env node", "jsx"),
        ("run", "#!/usr/bin/env -S deno run", "typescript"),
        ("run", "#!/bin/sh", None),
        ("Makefile", "# python", None),
        ("a.txt", "#!/usr/bin/python", None),
    ],
)
def test_languages(change, name, first, language):
    written = change(None, "Write", name, content=f"{first}\nimport a\n")
    assert (written.after.language if written else None) == language


def test_an_edit_of_a_script(change):
    assert change("#!/usr/bin/python\nx", name="run", old_string="x", new_string="y").after.language == "python"


def notebook(*cells, **metadata):
    listed = [{"id": f"c{n}", "cell_type": kind, "source": text} for n, (kind, text) in enumerate(cells)]
    return json.dumps({"cells": listed, "metadata": metadata})


@pytest.mark.parametrize(
    ("edit", "modules"),
    [
        ({"cell_id": "c0"}, ["new"]),
        ({"cell_id": "cell-0"}, ["new"]),
        ({"cell_id": "c1"}, ["old"]),
        ({"cell_id": "c1", "cell_type": "code"}, ["old", "new"]),
        ({"cell_id": "c0", "edit_mode": "insert", "cell_type": "code"}, ["old", "new"]),
        ({"edit_mode": "insert", "cell_type": "code"}, ["new", "old"]),
        ({"edit_mode": "insert", "cell_type": "markdown"}, ["old"]),
        ({"cell_id": "c0", "edit_mode": "delete"}, []),
    ],
)
def test_notebook_edits(change, edit, modules):
    before = notebook(("code", ["import old\n"]), ("markdown", "import words"))
    after = change(before, "NotebookEdit", "n.ipynb", new_source="import new", **edit).after
    assert [statement.module for statement in after.imports()] == modules


def test_cells_are_read_one_by_one():
    cells = ["!pip install x\nimport a", "%%bash\nimport b", "'''", "%%time\nimport c"]
    code = code_in("n.ipynb", notebook(*(("code", cell) for cell in cells)), 1000)
    assert [(statement.module, statement.line) for statement in code.imports()] == [("a", 2), ("c", 7)]


def test_a_notebook_in_another_language():
    assert code_in("n.ipynb", notebook(("code", "import Plots"), kernelspec={"language": "julia"}), 1000) is None


@pytest.mark.parametrize(
    ("new", "uses"),
    [("httpx.get(u)", True), ("client.get(u)", True), ("opened.get(u)", True), ("my_httpx = 1", False), ("u", False)],
)
def test_whether_an_edit_uses_an_import(change, new, uses):
    before = "import httpx\nclient = httpx.Client(u=1)\nwith httpx.Client() as opened: pass\nTODO\n"
    edit = change(before, old_string="TODO", new_string=new)
    assert bool(touched(edit, edit.after.imports())) == uses
