import pytest

from apiproof.source.imports import Import
from apiproof.source.javascript.imports import scan

EITHER_DIALECT = pytest.mark.parametrize("jsx", [False, True])


@EITHER_DIALECT
@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("import 'x'", ""),
        ("import a from 'x'", "a"),
        ('import * as a from "x"', "a"),
        ("import a, * as b from 'x'", "a b"),
        ("import a, {\n  b,\n  c as d,\n  default as $e,\n} from 'x'", "a b d $e"),
        ("import{a as b}from'x'", "b"),
        ("import*as a from'x'", "a"),
        ("import {} from 'x'", ""),
        ("import größe from 'x'", "größe"),
        ("import /* 'y' */ a, { // don't }\n b } /* c */ from // 'z'\n 'x'", "a b"),
        ("import { 'a-b' as c, \"}\" as d } from 'x'", "c d"),
        ("import { import as a, export as b, require as c } from 'x'", "a b c"),
        ("import require from 'x'", "require"),
        ("import from from 'x'", "from"),
        ("import a from 'x' with { type: 'json' }", "a"),
        ("import defer * as a from 'x'", "a"),
        ("import source a from 'x'", "a"),
        ("import source from 'x'", "source"),
        ("import type from 'x'", "type"),
        ("import type, { a } from 'x'", "type a"),
        ("import { type } from 'x'", "type"),
        ("import { type as a } from 'x'", "a"),
        ("import { type A, b } from 'x'", "A b"),
        ("import a, { type B } from 'x'", "a B"),
        ("export * from 'x'", ""),
        ("export * as a from 'x'", ""),
        ("export * as 'a b' from 'x'", ""),
        ("export { a as 'b', c as import } from 'x'", ""),
        ("export { default } from\n\n\n\n\n\n\n\n\n\n 'x'", ""),
        ("import a = require('x')", "a"),
        ("export import a =\n  require('x')", "a"),
        ("import type = require('x')", "type"),
        ("require('x')", ""),
        ("require /* a */ (\n`x`, // b\n)", ""),
        ("require?.('x')", ""),
        ("f(...require('x'))", ""),
        ("const a = require('x')", "a"),
        ("export const a: A = require('x')", "a"),
        ("var a = 1, b = require('x')", "b"),
        ("const { a, b: c, d = 1, e: { f }, ...g } = require('x')", "a c d f g"),
        ("const { /* z, */ a } = /* y */ require('x')", "a"),
        ("const a = require('x').b", "a"),
        ("module.exports = require('x')", ""),
        ("const { a, b: c } = await import('x')", "a c"),
        ("const pending = import('x')", ""),
        ("import(/* webpackChunkName: 'y' */ 'x')", ""),
        ("import('x', { with: { type: 'json' } })", ""),
        ("import.source('x')", ""),
        ("import('x').then(f)", ""),
        ("import('x')\n  .catch(f)", ""),
        ("(await import('x')).a", ""),
        ("f({ a: import('x') })", ""),
        ("a ? b : import('x')", ""),
        ("a || import('x')", ""),
        ("a && import('x')", ""),
    ],
)
def test_value_import(text, bound, jsx):
    assert scan(text, jsx=jsx) == [Import("x", 1, tuple(bound.split()))]


@EITHER_DIALECT
@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("import type A from 'x'", "A"),
        ("import type{A}from'x'", "A"),
        ("import type * as A from 'x'", "A"),
        ("import type from from 'x'", "from"),
        ("import typeof A from 'x'", "A"),
        ("import { type A, type B as C, typeof D, } from 'x'", "A C D"),
        ("import { type as } from 'x'", "as"),
        ("export type { A } from 'x'", ""),
        ("export type * as A from 'x'", ""),
        ("export { type A } from 'x'", ""),
        ("import type A = require('x')", "A"),
        ("let a: typeof import('x')", ""),
        ("function f(a: import('x').A) {}", ""),
        ("type A = import('x').B<C>", ""),
        ("type A = import('x', { with: { 'resolution-mode': 'import' } }).B", ""),
        ("type A<T> = import('x')", ""),
        ("let a: import('x')", ""),
        ("let a: Promise<import('x')>", ""),
        ("let a: null | import('x')", ""),
        ("let a: (import('x') | null)", ""),
        ("interface A { b: import('x')[] }", ""),
        ("interface A { b: import('x')<C> }", ""),
        ("interface A { b?: import('x') }", ""),
        ("a as import('x')", ""),
    ],
)
def test_type_only_import(text, bound, jsx):
    assert scan(text, jsx=jsx) == [Import("x", 1, tuple(bound.split()), type_only=True)]


@EITHER_DIALECT
@pytest.mark.parametrize(
    "text",
    [
        "",
        "a.require('x'); a?.import('x'); this.#require('x'); a\n  .require('x'); a.\n  require('x')",
        "$require('x'); _import('x'); require$1('x'); requires('x'); érequire('x')",
        "require.resolve('x'); jest.mock('x'); import.meta.resolve('x')",
        "require('a' + b); import(`a/${b}`); require(a); require('')",
        "declare module 'x' {}",
        "export default 'x'",
        "export const from = 'x'",
        "export { a }\n'x'",
        "export default datefrom\n'x'",
        "f({ import: 'x', require: 'y' })",
        "import A = B.C",
        "import a from 'x",
        "import { a from 'x'",
    ],
)
def test_not_an_import(text, jsx):
    assert scan(text, jsx=jsx) == []


def test_lines_are_where_each_statement_or_call_starts():
    text = "#!/usr/bin/env node\nimport {\n  a,\n} from 'a/b.js'\nconst c =\n  require(\n'./c'); import('node:d')\n"
    assert scan(text, jsx=True) == [Import("a/b.js", 2, ("a",)), Import("./c", 6, ("c",)), Import("node:d", 7)]


@pytest.mark.parametrize("unfinished", ["import", "import a from", "import { a,", "import a from 'y", "export {"])
def test_unfinished_statement_leaves_the_next_alone(unfinished):
    assert scan(f"{unfinished}\nimport {{ b }} from 'x'", jsx=True) == [Import("x", 2, ("b",))]


def test_comment_between_a_declaration_and_its_call():
    assert scan("const a = // b\n  require('x')", jsx=True) == [Import("x", 2, ("a",))]


def test_import_inside_an_ambient_module():
    assert scan("declare module 'y' {\n  import a from 'x'\n}", jsx=False) == [Import("x", 2, ("a",))]
