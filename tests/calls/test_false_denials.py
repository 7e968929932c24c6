"""One case for each rule that keeps a working name from being called missing. Each case is really run too.

A case is the source of `kit.odd`, a use of it, and any other files that it needs. Names are often put together from
pieces, so that the search of the package's text cannot find them and hide a broken rule.
"""

import pytest

ADDS_MEMBER = "def add(cls):\n  setattr(cls, 'ma' + 'de', 1)\n  return cls\n"
ADDS_KEYWORD = "def __init_subclass__(cls): cls.__init__ = lambda self, **options: None"
LENIENT = "def lenient(function): return lambda *args, **options: None\n"
FILLS_MODULE = "import sys\ndef fill(name): vars(sys.modules[name])['ma' + 'de'] = 1\n"
SERVES_ANYTHING = "def __getattr__(name): return name\n"


def case(name, source, use, **other_modules):
    files = {f"{module}.py": text for module, text in {"odd": source, **other_modules}.items()}
    return pytest.param(files, f"from kit import odd\n{use}", id=name)


CLASSES = [
    case(
        "__init_subclass__ adds a member",
        "from .other import add\nclass Base:\n  def __init_subclass__(cls): add(cls)\nclass A(Base): pass",
        "odd.A.made",
        other=ADDS_MEMBER,
    ),
    case(
        "a grandparent's __init_subclass__ replaces the constructor",
        f"class Top:\n  {ADDS_KEYWORD}\nclass Base(Top): pass\nclass A(Base):\n  def __init__(self): pass",
        "odd.A(extra=1)",
    ),
    case(
        "__init_subclass__ replaces a method",
        "class Base:\n  def __init_subclass__(cls): cls.run = lambda **options: None\n"
        "class A(Base):\n  def run(): pass",
        "odd.A.run(extra=1)",
    ),
    case("a decorator adds a member", "from .other import add\n@add\nclass A: pass", "odd.A.made", other=ADDS_MEMBER),
    case(
        "it is handed to a function", "from .other import add\nclass A: pass\nadd(A)", "odd.A.made", other=ADDS_MEMBER
    ),
    case("it is looped over", "class A: pass\nfor cls in [A]: cls.run = print", "odd.A.run"),
    case(
        "setattr on a variable",
        "class A: pass\nsame = A\nsetattr(same, 'ma' + 'de', 1)",
        "odd.A.made",
    ),
    case(
        "its own method calls setattr",
        "class A:\n  @classmethod\n  def fill(cls): setattr(cls, 'ma' + 'de', 1)\ndone = A.fill()",
        "odd.A.made",
    ),
    case("its body writes to locals()", "class A:\n  locals()['ma' + 'de'] = 1", "odd.A.made"),
    case("a method is replaced", "class A:\n  def run(): pass\nA.run = dict", "odd.A.run(extra=1)"),
    case("a private name is mangled", "class A:\n  __hidden = 1", "odd.A._A__hidden"),
    case("a keyword is mangled", "class A:\n  def __init__(self, __size=1): pass", "odd.A(_A__size=1)"),
    case("ABCMeta gives register", "import abc\nclass A(abc.ABC): pass", "odd.A.register"),
    case("a base is in the standard library", "import threading\nclass A(threading.Thread): pass", "odd.A.start"),
    case("an enum inherits from int", "import enum\nclass A(enum.IntEnum):\n  ONE = 1", "odd.A.from_bytes"),
    case(
        "a standard base's constructor comes first",
        "class Mixin:\n  def __init__(self, size=1): pass\nclass A(dict, Mixin): pass",
        "odd.A(extra=1)",
    ),
    case(
        "a dataclass keeps the inherited constructor",
        "import dataclasses\nclass Base:\n  def __init__(self, size=1): pass\n"
        "@dataclasses.dataclass(init=False)\nclass A(Base):\n  x: int = 0",
        "odd.A(size=1)",
    ),
    case(
        "a conditional method is not defined",
        "class Base:\n  def run(size=1): pass\nclass A(Base):\n  if False:\n    def run(): pass",
        "odd.A.run(size=1)",
    ),
    case(
        "an alias means another member",
        "def run(): pass\nclass A:\n  def run(size=1): pass\n  start = run",
        "odd.A.start(size=1)",
    ),
    case(
        "a decorator returns something else under its argument's name",
        f"{LENIENT}def wrap(function):\n  function = lenient(function)\n  return function\n@wrap\ndef run(): pass",
        "odd.run(extra=1)",
    ),
]
MODULES = [
    case("exec", "exec('ma' + 'de = 1')", "odd.made"),
    case("a global statement", "def fill():\n  global made\n  made = 1\nfill()", "odd.made"),
    case("a del that may not run", "kept = 1\nif not kept:\n  del kept", "odd.kept"),
    case("a computed key in globals()", "globals()['ma' + 'de'] = 1", "odd.made"),
    case(
        "a loop that changes its variable", "for key in ['ma']:\n  key = key + 'de'\n  globals()[key] = 1", "odd.made"
    ),
    case(
        "a list of names that grows",
        "NAMES = ['one']\nNAMES.append('made')\nfor key in NAMES: globals()[key] = 1",
        "odd.made",
    ),
    case(
        "globals() goes to a function that writes",
        "def fill(names): names['ma' + 'de'] = 1\nfill(globals())",
        "odd.made",
    ),
    case("its name goes to a helper", "from .other import fill\nfill(__name__)", "odd.made", other=FILLS_MODULE),
    case("it finds itself in sys.modules", "import sys\nsys.modules[__name__].__dict__['made'] = 1", "odd.made"),
    case("it asks sys.modules.get", "import sys\nvars(sys.modules.get(__name__))['made'] = 1", "odd.made"),
    case("it imports itself", "import importlib\nvars(importlib.import_module(__name__))['made'] = 1", "odd.made"),
    case("another module patches it", "", "import kit.other\nodd.made", other="from . import odd\nodd.made = 1"),
    case("a star import from the standard library", "from os.path import *", "odd.join"),
    case(
        "a star import of a private name in __all__",
        "from .other import *",
        "odd._listed",
        other="__all__ = ['_listed']\n_listed = 1",
    ),
    case(
        "a star import from a module that computes __all__",
        "from .other import *",
        "odd.made",
        other="__all__ = ['one']\none = made = 1\nexec('__al' + 'l__ += [\"ma' + 'de\"]')",
    ),
    case(
        "__getattr__ tests for more than literals",
        "def __getattr__(name):\n  if name == 'one' or name.islower(): return 1\n  raise AttributeError(name)",
        "odd.made",
    ),
    case(
        "__getattr__ changes the name first",
        "def __getattr__(name):\n  name = name.upper()\n  if name == 'MADE': return 1\n  raise AttributeError(name)",
        "odd.made",
    ),
    case(
        "__getattr__ is replaced",
        "def __getattr__(name): raise AttributeError(name)\nif True:\n  " + SERVES_ANYTHING,
        "odd.made",
    ),
    case(
        "__getattr__ forwards with a default",
        "from . import base\ndef __getattr__(name): return getattr(base, name, None)",
        "odd.made",
    ),
    case(
        "it extends __path__",
        "import os\n__path__ = [os.path.dirname(__file__)]",
        "import kit.odd.lazy",
    ),
]


@pytest.mark.parametrize(("files", "code"), CLASSES + MODULES)
def test_what_works_is_left_alone(kit, files, code):
    kit.add(files)
    assert kit.runs(code)
    assert kit.faults(code) == []


# These stand for compiled code and plugins, so they cannot be run.
UNRUNNABLE = [
    pytest.param({"odd.py": "", "odd.pyi": "made: int"}, "from kit.odd import made", id="only the stub has it"),
    pytest.param({"odd.so": b"\0", "odd.pyi": "class A: ..."}, "from kit.odd import A\nA.made", id="a stub's class"),
    pytest.param(
        {"odd.so": b"\0extra\0", "odd.pyi": "def run(): ..."},
        "from kit.odd import run\nrun(extra=1)",
        id="the binary spells a keyword",
    ),
    pytest.param({"_hook.py": "import sys\nsys.meta_path.append(Finder())"}, "import kit.made", id="an import hook"),
    pytest.param({"odd.py": "__all__ = ['made']"}, "from kit.odd import made", id="only __all__ has it"),
]


@pytest.mark.parametrize(("files", "code"), UNRUNNABLE)
def test_what_may_work_is_left_alone(kit, files, code):
    kit.add(files)
    assert kit.faults(code) == []
