"""Uses are found in syntax that is newer than our own Python, and under handlers that are no fallback."""

import ast

import pytest

from apiproof.source.python.references import is_guarded_at, parse, scan

NEWER = [
    "type Pair[T = int] = tuple[T, T]; kit.nope",
    "def f[T: (int, str), *Ts, **P](x: T): kit.nope",
    "class A[\n  T,  # é\n](Base): kit.nope",
    'x = f"é{row["a"]:{"<"}9}" "b"; kit.nope',
    "x = f'{\n  1 # one\n}'; kit.nope",
    "x = f'{'\\n'.join(y)}}}'; kit.nope",
    "x = t'{kit.nope}'",
    "try: pass\nexcept KeyError, OSError: kit.nope",
    "try: pass\nexcept* KeyError: kit.nope",
    "lazy import os; kit.nope",
    "lazy from os import path\ntype = 'type X = 1'; kit.nope",
    "def f(*args: *Ts) -> tuple[*Ts]: kit.nope",
]


@pytest.mark.parametrize("code", NEWER)
def test_newer_syntax_keeps_its_positions(code):
    text = f"import kit\n{code}\n"
    [use] = [use for use in scan(text) if use.names == ("nope",)]
    assert use.is_checkable
    [node] = [node for node in ast.walk(parse(text)) if getattr(node, "attr", "") == "nope"]
    assert text.split("\n")[node.lineno - 1].encode()[node.col_offset : node.end_col_offset] == b"kit.nope"


@pytest.mark.parametrize("text", ["x = f'{", "def f[(: pass", "'''", "f'{" * 2000, "def f[" * 5000])
def test_what_no_python_parses_has_no_tree(text):
    assert parse(text) is None


def is_guarded_by(handler):
    return is_guarded_at(f"def f():\n  try: thing.nope()\n  except{handler}", 2, "nope")


@pytest.mark.parametrize(
    "handler",
    [
        " Exception as error: log.exception(error)",
        ": print('failed'); sys.exit(1)",
        " Exception as error: session.close(); raise Failure from error",
        " Exception as error: return {'detail': str(error)}",
        " Exception: log.error('no'); return None",
        " BaseException: return 1",
    ],
)
def test_a_catch_all_that_only_reports_is_no_guard(handler):
    assert not is_guarded_by(handler)


@pytest.mark.parametrize(
    "handler",
    [
        " Exception: pass",
        " Exception: return False",
        " Exception: log.debug('old version')",
        " Exception: log.warning('old'); thing.other()",
        " Exception: log.warning('old'); return thing.other()",
        " Exception: value = None",
        " Exception: pytest.skip('old')",
        " Exception:\n    if old: return 1\n    raise",
        " AttributeError: raise Failure",
        " KeyError, AttributeError: print('old')",
    ],
)
def test_a_fallback_is_a_guard(handler):
    assert is_guarded_by(handler)
