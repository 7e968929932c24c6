"""The rules that keep the import of a subpath from being denied."""

import pytest

from apiproof.source.code import Code


def checked(text):
    references = Code("typescript", (text,)).references()
    return [reference.module for reference in references if not reference.is_guarded and not reference.names]


@pytest.mark.parametrize(
    "text",
    [
        "import a from './kit/gone'; import b from 'node:fs/gone'",
        "import type { A } from 'kit/gone'",
        "import {\n  a, // apiproof: ignore\n} from 'kit/gone'",
        "const a = old ? require('kit/gone') : null",
        "import('kit/gone')\n  .catch(f)",
        "try {\n  f(() => {\n\n    require('kit/gone')\n  })\n} finally {}",
    ],
)
def test_what_is_left_alone(text):
    assert checked(text) == []


@pytest.mark.parametrize(
    ("text", "module"),
    [
        ("import a from '@scope/kit/gone'", "@scope/kit/gone"),
        ("import { version } from 'kit/gone'", "kit/gone"),
        ("require('kit/version')", "kit/version"),
        ("if (a) {\n  b()\n}\nrequire('kit/gone')", "kit/gone"),
    ],
)
def test_what_is_checked(text, module):
    assert checked(text) == [module]
