"""In these cases `require('yes')` is code and `require('no')` is not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apiproof.source.imports import Import
from apiproof.source.javascript.imports import scan

PLAIN = [
    "// require('no')",
    "/* require('no')\nimport a from 'no' **/ require('yes')",
    "/*/ require('no') */",
    "a /* ' */ / 2; require('yes'); b / 3",
    "a = /* b */ /'/; require('yes')",
    r"""a = "require('no') \" // "; require('yes')""",
    r"a = '\\'; require('yes')",
    "a = \"b\\\nrequire('no')\"",
    "a = 'http://b'; require('yes')",
    "a = `\nimport b from 'no'\n`",
    r"a = `\` \${require('no')} $ {require('no')}`",
    "a = `${require('yes')} require('no')`",
    "a = `${{ b: { c: `require('no') ${require('yes')}` }}} require('no')`",
    "a = `${'}'} ${/}/} ${b /* } */} require('no')`",
    "a = `${b}` / 2; require('yes'); c / 3",
    "a = /require('no')/",
    "a = /[/'`]/; require('yes')",
    r"a = /\/*'/g; require('yes')",
    "a = [.../'/.exec(b)]; require('yes')",
    "function f() { return /'/.source + require('yes') }",
    "f(a => /`/); require('yes')",
    "if (a) /'/.test(b); require('yes')",
    r"if (a) /\/'/g.exec(b); require('yes')",
    "if (a) {}\n/require('no')/.test(b)",
    "a = b / require('yes') / c",
    "a = (b) / require('yes') / c",
    "a = b[0] / require('yes') / c",
    "a = b++ / require('yes') / c",
    "a = b! / require('yes') / c",
    "a = 1. / require('yes') / c",
    "a = 1./require('yes')/c",
    "a = b.return / require('yes') / c",
    "a = b\n  / require('yes') / c",
    "a = b < c; require('yes'); d > e",
    "a = b<<c; require('yes')",
    "for (let i = 0; i++<n;) require('yes')",
    "const a = useState<Foo>(require('yes'))",
    "const a = <T,>(b: T) => require('yes')",
    "const a = <T extends U>(b: T) => require('yes')",
    "const a = <T extends { b: 'c' }>(b: T) => require('yes')",
    "const a = <const T = U>(b: T) => require('yes')",
    "const a = <T: Object>(b: T): %checks => require('yes')",
    "const a: <T>(b: T) => T = require('yes')",
    "interface A { <T>(b: T): T; new <U>(c: U): U }; require('yes')",
    "function* f<T>(a: Array<Array<T>>) { require('yes') }",
]
MARKUP = [
    "a = <p>don't {require('yes')} require('no')</p>",
    "a = <p>\nimport b from 'no'\n</p>",
    "a = <>` // /* {require('yes')}</>",
    """a = <p b="require('no')" c='\\' d={require('yes')} {...require('yes')} />""",
    """a = <p b="\nrequire('no') >">{/* require('no') */}</p>""",
    "a = <p // don't\n /* require('no') */ b>require('no')</p>",
    "a = <A.B c-d:e><br/><b>(it's)</b>{f.map(g => <i>it's {require('yes')}</i>)}</A.B >",
    "a = <A b=<i>it's</i>>require('no')</A>",
    "a = <A<B<() => C>> d='e'>require('no')</A>",
    "a = <A>(require('no'))</A>; const b: <A>(c: A) => A = require('yes')",
    "a = <A extends>require('no')</A>",
    "a = <p style={{ b: `${c}` }}>1 > 0 require('no')</p>",
    "a = b ? <p>it's</p> : <br />; require('yes')",
    "function f() { return <p>it's {require('yes')}</p> }",
    "a = ( // b\n <p>require('no')</p>)",
    "a = `${<p>` require('no')</p>}`",
]
BROKEN = [
    'a = \'unclosed require("no")',
    "a = /unclosed; require('yes')",
    "a = <div>",
    "a = <div><p>it's</div>",
    "a = <div><div><div><div>",
    "a = <div><p>require('no')</p>",
    "a = <div b=",
    'a = <div b="c',
    "a = <div>{b.map(c => (",
    "a = <A<B",
    "a = <div><br></div>; require('yes')",
    "a = <div b={c} ? />; require('yes')",
    "}}})]",
]


def modules(text, *, jsx=True):
    return [statement.module for statement in scan(text, jsx=jsx)]


@pytest.mark.parametrize(
    ("text", "jsx"), [(text, True) for text in PLAIN + MARKUP + BROKEN] + [(text, False) for text in PLAIN]
)
def test_only_code_is_read(text, jsx):
    assert modules(f"{text}\nimport 'last'", jsx=jsx) == ["yes"] * text.count("'yes'") + ["last"]


def test_type_assertion_is_not_an_element_without_jsx():
    assert modules("a = <b>require('yes'); c = '</b>'", jsx=False) == ["yes"]


def test_import_in_the_type_arguments_of_an_element():
    assert scan("a = <A<import('x').B> />", jsx=True) == [Import("x", 1, type_only=True)]


def test_shebang_is_not_code():
    assert modules("#!/bin/run /* `\nrequire('yes')") == ["yes"]


@pytest.mark.parametrize("opener", ["/*", "`"])
def test_unclosed_comment_or_template_runs_to_the_end(opener):
    assert modules(f"require('yes'); {opener}\nrequire('no')") == ["yes"]


@pytest.mark.parametrize(
    "unit", ["(", "<a>", "``", "${", "/", "/[", "`${", "import ", "import {", "<script ", "(<T>(", "a/"]
)
def test_import_after_a_long_run_of_junk(unit):
    assert modules(unit * 20_000 + "\n;import 'last'") == ["last"]


def test_unclosed_element_too_long_to_reread_reports_each_import_once():
    assert modules("a = <p>{require('yes');" + "b;" * 50_000 + "\nimport 'last'") == ["yes", "last"]


def test_deep_nesting():
    assert modules("`${" * 900 + "require('yes')" + "} require('no')`" * 900 + ";import 'last'") == ["yes", "last"]


DECOYS = [text for text in PLAIN + MARKUP if "'yes'" not in text]
STATEMENTS = ["import a from '@'", "import {\n b,\n} from '@'", "export * from '@'", "require('@')", "import(`@`)"]
WRAPPERS = [
    ("f(", ")"),
    ("{ a: ", "}"),
    ("1 / ", " / 2"),
    ("[/['`/]/, ", "]"),
    ("`require('no') ${", "} '`"),
    ("<p>it's {", "} require('no')</p>"),
    ("<A b='require(\"no\")' c={", "} />"),
    ("<T,>(a: T) => ", ""),
    ("/* require('no') */ ", " // '\n"),
]


@st.composite
def nested_calls(draw):
    text = "require('@')"
    for before, after in draw(st.lists(st.sampled_from(WRAPPERS), max_size=6)):
        text = f"{before}({text}){after}"
    return text


@given(st.lists(st.sampled_from(DECOYS) | st.sampled_from(STATEMENTS) | nested_calls(), max_size=12))
def test_exactly_the_planted_imports_are_found(parts):
    text, planted = "", []
    for number, part in enumerate(parts):
        if "@" in part:
            planted.append((f"m{number}", text.count("\n") + 1))
        text += part.replace("@", f"m{number}") + "\n;\n"
    assert [(statement.module, statement.line) for statement in scan(text, jsx=True)] == planted


SCRAPS = [*"(){}[]<>/\\`'\"$*=,.:# \n", "import", "export", "require(", "from", "type", "as", "'x'", "${", "<a", "</a>"]


@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=60).map("".join), st.booleans())
def test_any_text_is_scanned_and_harms_nothing_above_it(junk, jsx):
    first, *rest = scan(f"import 'first';\n{junk}", jsx=jsx)
    assert first == Import("first", 1)
    assert all(statement.module in junk and 2 <= statement.line <= junk.count("\n") + 2 for statement in rest)
