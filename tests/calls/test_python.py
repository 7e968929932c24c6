"""Each line is really run, so that what is flagged fails and what is not is known to work, or to be a known miss."""

import pytest

from tests.helpers.sandbox import SITE

WORKS = """
kit.plain(1, second=1, third=1); kit.anything(x=1); kit.wrapped(extra=1); kit.twice(text=""); kit.speed(level=1)
kit.starred; kit.helper(size=1); kit.tools.Hint; kit.foundations.unlisted; kit.left; kit.nothing
kit.Slotted.row; kit.right; kit.base.patched; kit.__file__
kit.Client(timeout=1); kit.Client.close; kit.Client.make(url=""); kit.Client.limit.real; kit.Client.mro(); kit.Both.mix
kit.Magic.any; kit.Magic(x=1); kit.Child(x=1); kit.Child.any; kit.Table(a=1); kit.Table.fromkeys; kit.Filled.one
kit.Colour.RED.value; kit.Colour(value=1); kit.Spot(x=1, y=2); kit.Pair(first=1); kit.Pair._fields; kit.plain.__doc__
from kit.lazy import whatever; from kit.deprecated import old, older; from kit.shim import helper
from kit.computed import made_up; import kit.moves.json; from kit import computed
def f(kit): return kit.nope
def f():\\n  kit = 1\\n  return kit.real
[kit.real for kit in [1]]; (lambda kit: kit.real)(1)
for kit in [1]: kit.real
import kit.tools as kit; kit.Hint
class A:\\n  kit = 1\\n  x = kit.real
def f():\\n  global kit\\n  kit = 1\\nf(); kit.real
try: kit.nope\\nexcept AttributeError: pass
try: from kit import helper\\nexcept ImportError: from kit import nope as helper
hasattr(kit, "nope") and kit.nope
def f():\\n  if not hasattr(kit, "other"): return\\n  kit.nope\\nf()
import sys; old = sys.version_info < (3,)\\nif old: kit.plain(1, nope=1)
KIT_2 = True; kit.plain if KIT_2 else kit.nope
import contextlib\\nwith contextlib.suppress(TypeError): kit.plain(1, nope=1)
kit.mine = 1; kit.mine
def f(): kit.nope  # apiproof: ignore
def f(): kit.plain(  # apiproof: ignore\\n  nope=1)
def f(): x: kit.nope = 1
n: int = len(getattr(kit, "__version__", ""))\\nif n: kit.nope
def modern(): return not hasattr(kit, "other")\\nkit.plain if modern() else kit.nope
def before(): return kit.nope\\nf = before if hasattr(kit, "other") else print
for n in ("mine",): setattr(kit, n, 1)\\nkit.mine
import sys; sys.modules["kit.old"] = sys; import kit.old
from kit.proxies import Chat; from kit.aliased import late; from kit.constants import G
from kit.exported import Canvas; from kit.members import RED
def f(x: "kit.nope"): kit.Hint
"""
FAILS = {
    "from kit import nope": "kit has no nope.",
    "import kit.tool": "there is no module kit.tool. Near: tools.",
    "from kit.nope.deep import a, b; a.x": "there is no module kit.nope.",
    "import importlib; importlib.import_module('kit.nope')": "there is no module kit.nope.",
    "kit.unlisted": "kit has no unlisted. unlisted is in kit.base.",
    "kit.temporary": "kit has no temporary.",
    "import kit as k; k.foundations.Mixin.mux.x": "kit.foundations.Mixin has no mux. Near: mix.",
    "kit.plain(first=1)": "kit.plain() takes no keyword first. It takes (first, /, second, *, third).",
    "kit.managed(frist=1)": "kit.managed() takes no keyword frist. Near: first. It takes (first).",
    "kit.twice(nope=1)": "kit.twice() takes no keyword nope. It takes (first, *, text).",
    "from kit import Maker as M; M(time=1)": "kit.Maker() takes no keyword time. Near: timeout. It takes (timeout).",
    "C = kit.Both\ndef f(): C(nope=1)\nf()": "kit.Both() takes no keyword nope. It takes (timeout).",
    "kit.Client.make(uri='')": "kit.Client.make() takes no keyword uri. Near: url. It takes (url).",
    "kit.Spot(z=1)": "kit.Spot() takes no keyword z. It takes (x, y).",
    "kit.Pair(z=1)": "kit.Pair() takes no keyword z. It takes (first).",
    "kit.Colour.BLUE": "kit.Colour has no BLUE.",
    "kit.Table.nope": "kit.Table has no nope.",
    "from kit.deprecated import nope": "kit.deprecated has no nope.",
    "from kit.proxies import Audio": "kit.proxies has no Audio.",
    "import kit.proxies.inner": "there is no module kit.proxies.inner.",
    "from kit.shim import nope": "kit.shim has no nope.",
    "from kit.old import helper": "there is no module kit.old. helper is in kit.",
    "from kit.members import BLUE": "kit.members has no BLUE.",
    "import os\nif not os.path.exists('.'): raise OSError\nkit.nope": "kit has no nope.",
    "from os.path import *; kit.nope": "kit has no nope.",
    "def f(n):\n" + "  n = n.next; n.value\n" * 40 + "kit.nope": "kit has no nope.",
    "class Fields:\n    size: kit.nope = 1": "kit has no nope.",
    "try: kit.nope\nexcept KeyError: pass": "kit has no nope.",
    "if __name__ == '__main__': from kit import nope": "kit has no nope.",
    "x = 1\nif x == 1: f'{kit.nope}'": "kit has no nope.",
}


@pytest.mark.parametrize("line", WORKS.strip().splitlines())
def test_what_works_is_left_alone(kit, line):
    text = "import kit\n" + line.replace("\\n", "\n")
    assert kit.runs(text)
    assert kit.faults(text) == []


@pytest.mark.parametrize("line", FAILS)
def test_what_is_missing_is_named(kit, line):
    text = f"import kit\n{line}"
    assert not kit.runs(text)
    assert kit.faults(text) == [FAILS[line]]


def test_a_binary_is_known_only_by_its_stubs_and_its_own_letters(box, kit):
    native = f"{SITE}/kit/native"
    box.add({f"{native}.abi3.so": b"\0run\0hidden\0"})
    uses = "from kit.native import run, hidden, nope\nrun(gone=1)"
    assert kit.faults(uses) == []
    box.add({f"{native}.pyi": "def run(fast: bool) -> None: ...\n"})
    assert kit.faults(uses) == ["kit.native has no nope.", "kit.native.run() takes no keyword gone. It takes (fast)."]


def test_a_package_that_its_own_helper_fills(box, kit):
    box.add({f"{SITE}/kit/_build.py": "import sys\nloader.exec_module(sys.modules['kit'])\n"})
    assert kit.faults("from kit import curry") == []


def test_a_name_that_c_code_puts_into_a_python_module(box, kit):
    box.add({f"{SITE}/kit/_core.so": b"\0kit.base\0Injected\0"})
    assert kit.faults("from kit.base import Injected, Other") == ["kit.base has no Other."]


@pytest.mark.parametrize("source", ["def broken(", "from elsewhere import *", "\0", "(" * 500])
def test_a_module_that_cannot_be_read_to_the_end_is_unknown(box, kit, source):
    box.add({f"{SITE}/kit/odd.py": source})
    assert kit.faults("from kit.odd import anything") == []
