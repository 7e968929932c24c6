import pytest
from hypothesis import given
from hypothesis import strategies as st

from apiproof.source.imports import Import
from apiproof.source.python import imports as python
from apiproof.source.python import tolerant
from apiproof.source.python.syntax import is_module_name

both = pytest.mark.parametrize("scan", [python.scan, tolerant.scan], ids=["ast", "tolerant"])


@both
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import a.b, c as d", [Import("a.b", 1, ("a",)), Import("c", 1, ("d",))]),
        ("from a.b import c, d as e", [Import("a.b", 1, ("c", "e"), members=("c", "d"))]),
        ("\nfrom a import (  # x)\n  b,\n  c,\n)", [Import("a", 2, ("b", "c"), members=("b", "c"))]),
        ("from a \\\n  import b\nimport c", [Import("a", 1, ("b",), members=("b",)), Import("c", 3, ("c",))]),
        ("from a import *", [Import("a", 1)]),
        ("from .import b", [Import(".", 1, ("b",), members=("b",))]),
        ("from ..important import b", [Import("..important", 1, ("b",), members=("b",))]),
        ("x = 1; import a", [Import("a", 1, ("a",))]),
        ("try: import a\nexcept E: import b", [Import("a", 1, ("a",)), Import("b", 2, ("b",))]),
        ("match x:\n  case 1:\n    import a", [Import("a", 3, ("a",))]),
        ("class A:\n  async def f():\n    with x:\n      import é", [Import("é", 4, ("é",))]),
        ("x = [importlib.import_module(\n'a.b') for _ in y]", [Import("a.b", 1)]),
        ("@f(__import__('a'))\ndef g(): pass", [Import("a", 1)]),
        ("import_module('a.0001_b')", [Import("a.0001_b", 1)]),
        ("import_module(name='a')", [Import("a", 1)]),
        ("import_module('.a', __package__)", [Import(".a", 1)]),
        ("import_module(a); import_module(f'{a}.b'); import_module('a.' + b); import_module('a%s' % b)", []),
        ("# import a\nx = 'import b'\n'''\nimport c\n'''\ny = \"import_module('d')\"", []),
        ("x = '\\\nimport a'\nimport b", [Import("b", 3, ("b",))]),
        ("def f():\n  yield from important\n  raise X from imported", []),
    ],
)
def test_imports(scan, text, expected):
    assert scan(text) == expected


@both
@pytest.mark.parametrize("guard", ["TYPE_CHECKING", "typing.TYPE_CHECKING", "t.TYPE_CHECKING and x"])
def test_type_only(scan, guard):
    text = f"if {guard}:\n    import a\n\n    if x:\n        import b\nelse:\n    import c\nimport d\n"
    assert {statement.module: statement.type_only for statement in scan(text)} == {
        "a": True,
        "b": True,
        "c": False,
        "d": False,
    }


@both
@pytest.mark.parametrize("guard", ["not TYPE_CHECKING", "TYPE_CHECKING or x"])
def test_a_guard_that_also_runs(scan, guard):
    assert scan(f"if {guard}:\n    import a\n") == [Import("a", 2, ("a",))]


def test_the_else_of_a_negated_guard_is_type_only():
    assert python.scan("if not TYPE_CHECKING: pass\nelse: import a") == [Import("a", 2, ("a",), type_only=True)]


def test_a_renamed_loader():
    assert python.scan("from importlib import import_module as load\nload('a')")[-1] == Import("a", 2)


@pytest.mark.parametrize(
    "trouble",
    [
        "print 'old'",
        "def f(:",
        "x = 'unclosed",
        "x = (1,",
        "%pip install don't",
        "x = t'{y}'; type A[T = int] = T",
        "x = " + "(" * 5000,
        "x = " + "1+" * 100_000 + "1",
        "x = '\ud800'",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_cannot_be_parsed_hides_nothing(trouble):
    assert [(statement.module, statement.line) for statement in python.scan(f"import a\n{trouble}\nimport b\n")] == [
        ("a", 1),
        ("b", 3),
    ]


def test_spaces_pasted_from_a_web_page():
    assert [statement.module for statement in python.scan("from\xa0a import\xa0b\n")] == ["a"]


def test_lazy_imports():
    assert [statement.module for statement in python.scan("lazy import a\nlazy from b import c\n")] == ["a", "b"]


def test_the_codes_own_warnings_are_not_shown(recwarn):
    assert python.scan("import a\nx = '\\d'\n")
    assert not recwarn.list


NAMES = st.from_regex(r"m[a-z_]{0,5}(\.m[a-z]{0,3})?", fullmatch=True)
REAL = ["import {}", "from {} import x", "from {} import (\n x,\n y)", "z = import_module('{}')", "y = 1; import {}"]
DECOYS = [
    "# import {}",
    "s = 'import {}'",
    's = """\nimport {}\n"""',
    "s = r'\\' import {}'",
    "s = f'{{1}}: import {}'",
]
WRAPPERS = ["", "def f():\n ", "class C:\n\t", "if x:\n  pass\nelse:\n  ", "for _ in x:\n "]


@both
@given(st.lists(st.tuples(st.sampled_from(WRAPPERS), st.sampled_from(REAL + DECOYS), NAMES), max_size=12))
def test_exactly_the_planted_imports_are_found(scan, parts):
    text, planted = "", []
    for wrapper, form, name in parts:
        text += wrapper
        planted += [(name, text.count("\n") + 1)] if form in REAL else []
        text += form.format(name) + "\n"
    assert [(statement.module, statement.line) for statement in scan(text)] == planted


PIECES = [
    "import ",
    "from ",
    "a",
    ".",
    ",",
    " as ",
    "(",
    ")",
    "'",
    '"""',
    "\\",
    "\n",
    "#",
    ";",
    ":",
    "\0",
    "__import__(",
]


@both
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_names_on_real_lines(scan, text):
    for statement in scan(text):
        assert 1 <= statement.line <= text.count("\n") + 1
        assert not statement.module.strip(".") or is_module_name(statement.module)
