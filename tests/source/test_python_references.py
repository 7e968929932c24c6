"""The rules that keep a use from being denied. In each case `kit.gone` stands for a name that is not installed."""

import pytest

from apiproof.source.python.references import scan, skim
from apiproof.source.reference import Reference


def is_checked(code):
    references = scan(f"import kit\n{code}")
    assert references, "the case does not parse"
    return any(reference.is_checkable and "gone" in reference.dotted for reference in references)


def test_each_attribute_and_keyword_is_a_reference_on_its_own_line():
    text = "import numpy as np\n(np.linalg\n  .norm(v,\n  ord=1, **more))"
    expected = [
        Reference(1, "numpy"),
        Reference(2, "numpy", ("linalg",), settled=1),
        Reference(3, "numpy", ("linalg", "norm"), settled=2),
        Reference(4, "numpy", ("linalg", "norm"), "ord", settled=3),
    ]
    assert scan(text) == skim(text, {"np"}) == expected


def test_skimming_follows_aliases_and_passes_over_the_rest():
    text = "import kit\nimport other\nA = kit.a\nB = A\nB.b\nother.c"
    assert {reference.dotted for reference in skim(text, {"kit"})} == {"kit", "kit.a", "kit.a.b"}


def test_notebook_magic_does_not_hide_the_code():
    assert is_checked("%matplotlib inline\nfiles = !ls\nkit?\nkit.gone")


# Each case has `{}` in it, then a filling that makes it a guard, then one that does not.
GUARDS = [
    ("@{}\ndef test(): kit.gone", "pytest.mark.skipif(a)", "pytest.mark.parametrize(skip)"),
    ("@{}\nclass Test: kit.gone", "unittest.expectedFailure", "dataclass"),
    ("pytestmark = [{}]\nkit.gone", "pytest.mark.skipif(a)", "pytest.mark.slow"),
    ("pytest.importorskip({})\nkit.gone", "'kit', minversion='2'", "'kit'"),
    ("assert {}\nkit.gone", "kit.__version__ > '2'", "ready"),
    ("if {}: kit.gone", "os.name == 'nt'", "user.name == 'nt'"),
    ("if {}: kit.gone", "FAST", "speed == FAST"),
    ("if {}: kit.gone", "kit_v2", "X"),
    ("if legacy: {}\nkit.gone", "sys.exit()", "print()"),
    ("if legacy: pass\nelse: {}\nkit.gone", "raise E", "pass"),
    ("if a:\n  {}\n  kit.gone", "import b", "b"),
    ("match {}:\n  case 1: kit.gone", "kit.major", "a"),
    ("[kit.gone for a in b if {}]", "legacy", "a"),
    ("kit.gone if {} else 1", "legacy", "a"),
    ("{} or kit.gone", "legacy", "a"),
    ("def fits(): return {}\nif fits(): kit.gone", "sys.version_info > (3,)", "a > 3"),
    ("self.fits = {}\nif self.fits: kit.gone", "hasattr(kit, 'a')", "len(a)"),
    ("if (fits := {}): pass\nif fits: kit.gone", "hasattr(kit, 'a')", "len(a)"),
    ("try: kit.gone\nexcept {}: pass", "", "KeyError"),
    ("try: kit.gone\nexcept {}: pass", "errors", "(KeyError, OSError)"),
    ("try: kit.gone\nexcept {}: pass", "LazyImportFailure", "LazyFailure"),
    ("try: pass\nexcept TypeError: pass\n{}: kit.gone", "else", "finally"),
    ("try: import a\nexcept ImportError: {}\nkit.gone", "return", "raise E"),
    ("try: {}\nexcept AttributeError: pass\nkit.gone", "return kit.a", "kit.a"),
    ("try: import a\nexcept {}: fits = False\nif fits: kit.gone", "ImportError", "KeyError"),
    ("try: import kit.gone\nexcept {}: pass\nkit.gone", "ImportError", "KeyError"),
    ("try: from kit import a\nexcept {}: pass\na.gone", "ImportError", "KeyError"),
    ("if {}: a = kit.a\na.gone", "legacy", "b"),
    ("with {}(TypeError): kit.gone", "suppress", "lock"),
    ("self.{}(TypeError, lambda: kit.gone)", "assertRaises", "assertEqual"),
    ("patch.{}(kit, gone=1)\nkit.gone", "multiple", "other"),
    ("def fallback(): kit.gone\nif legacy: fallback()\n{}", "", "fallback()"),
    ("{}\ndef f(a: kit.gone): pass", "from __future__ import annotations", ""),
    ("{}\ndef f() -> kit.gone: pass", "from __future__ import annotations", ""),
    ("{}\na: kit.gone = 1", "from __future__ import annotations", ""),
]
SHADOWS = [
    ("def f({}): kit.gone", "kit", "a"),
    ("def {}(): pass\nkit.gone", "kit", "a"),
    ("{} = 1\nkit.gone", "kit", "a"),
    ("try: pass\nexcept KeyError as {}: kit.gone", "kit", "a"),
    ("with a as {}: kit.gone", "kit", "b"),
    ("match a:\n  case [*{}]: kit.gone", "kit", "b"),
    ("[{} := a for a in b]\nkit.gone", "kit", "c"),
    ("def f():\n  {}\n  kit = 1\nkit.gone", "global kit", "pass"),
    ("from . import {}\nkit.gone", "kit", "a"),
    ("from kit import a\nfrom b import {}\na.gone", "*", "c"),
    ("{}:\n  from kit import a\n  def f(): a.gone", "class A", "def outer()"),
]


@pytest.mark.parametrize(("code", "excusing", "ordinary"), GUARDS + SHADOWS)
def test_only_a_guard_or_a_shadow_keeps_a_use_from_being_checked(code, excusing, ordinary):
    assert not is_checked(code.format(excusing))
    assert is_checked(code.format(ordinary))


def test_neither_an_annotation_nor_an_attribute_of_self_guards_a_use():
    code = (
        "from __future__ import annotations\nimport kit\n"
        "class A:\n    def go(self) -> A:\n        self.gone = kit.gone\n"
    )
    assert [use.is_guarded for use in scan(code) if use.names == ("gone",)] == [False]


def test_a_skim_leaves_out_functions_with_no_wanted_line():
    text = "import kit\ndef one(): kit.a\ndef two(): alias.b\nalias = kit.c\n"
    assert {reference.dotted for reference in skim(text, {"kit"}, [3])} == {"kit", "kit.c", "kit.c.b"}
