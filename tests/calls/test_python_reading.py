"""What reading makes of wrappers, hooks, `**kwargs`, lazy modules and deprecations. Each case is really run too."""

import subprocess
import sys

import pytest

from apiproof.calls.python.reader import PythonReader
from apiproof.calls.python.signatures import CallShape, call_fault, methods_of
from apiproof.calls.verdict import Answer
from apiproof.source.python.references import scan
from apiproof.source.reference import Reference
from apiproof.support.budget import UNLIMITED, Budget

SITE = "lib/python3.11/site-packages"


class Site:
    """A package `lib`, read without the rest of the gate."""

    def __init__(self, root):
        self.root = root
        self.folder = root / "venv" / SITE

    def add(self, **sources):
        for name, source in sources.items():
            self.write(f"lib/{'__init__' if name == 'init' else name}.py", source)

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def reader(self, budget=UNLIMITED):
        return PythonReader(str(self.root / "venv"), [], budget, str(self.root / "project"))

    def verdicts(self, code):
        reader, text = self.reader(), f"import lib\n{code}"
        return [reader.verdict(use, text) for use in scan(text) if use.is_checkable]

    def faults(self, code):
        return [verdict.fault for verdict in self.verdicts(code) if verdict.answer is Answer.MISSING]

    def runs(self, code):
        command = [sys.executable, "-B", "-c", f"import lib\n{code}"]
        return subprocess.run(command, cwd=self.folder, capture_output=True).returncode == 0


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("APIPROOF_HOME", str(tmp_path / "home"))
    return Site(tmp_path)


def wrapped(body, use="@wrap"):
    """`run(size)`, under a decorator whose wrapper has this body."""
    wrap = f"def wrap(f):\n  def wrapper(*args, **kwargs):\n    {body}\n  return wrapper\n"
    factory = "def renamed(old, new):\n" + "".join(f"  {line}\n" for line in wrap.splitlines()) + "  return wrap\n"
    return f"{wrap}{factory}{use}\ndef run(size=1): pass\n"


def forwarding(body):
    return f"def inner(size=1): pass\ndef run(**kwargs):\n  {body}\n"


def hooked(body):
    hook = f"class Base:\n  def __init_subclass__(cls):\n    {body}\n"
    return f"def lenient(*args, **kwargs): pass\n{hook}class run(Base):\n  def __init__(self, size=1): pass\n"


def with_metaclass(body):
    return f"class Meta(type):\n  {body}\nclass run(metaclass=Meta):\n  def __init__(self, size=1): pass\n"


CALL = "return f(*args, **kwargs)"
RENAME = f"if old in kwargs: kwargs[new] = kwargs.pop(old)\n    {CALL}"
BASE = "class Base:\n  def __init__(self, size=1): pass\n"
CHILD = "class Child(Base):\n  def __init__(self, **kwargs): super().__init__(**kwargs)\n"
TYPED = "from typing import TypedDict\nclass Unpack:\n  def __class_getitem__(cls, item): pass\n"

# In each, `lib.run` takes `size`.
REFUSES_EXTRA = {
    "a wrapper that forwards": wrapped(CALL),
    "a wrapper that renames another": wrapped(RENAME, "@renamed('old', 'size')"),
    "a wrapper that only names it": wrapped(CALL, "@renamed('extra', 'size')"),
    "forwarded to a function": forwarding("return inner(**kwargs)"),
    "popped, and the rest refused": forwarding("kwargs.pop('size', 1)\n  if kwargs: raise TypeError"),
    "forwarded to super": f"{BASE}{CHILD}run = Child",
    "forwarded to a local instance": "class S:\n  def go(self, size=1): pass\n"
    + forwarding("s = S()\n  s.go(**kwargs)"),
    "a hook that sets something else": hooked("cls.label = 1"),
    "a hook with a table of other names": hooked("for name in ('a', 'b'): setattr(cls, name, 1)"),
    "a hook that fills another object": hooked(
        "note = Base()\n    for name in dir(cls)[-1:]: setattr(note, name + 'x', 1)"
    ),
    "a metaclass that registers": with_metaclass("def __init__(cls, *args): cls.label = 1"),
    "a class decorator": f"def mark(cls):\n  cls.label = 1\n  return cls\n@mark\n{BASE}run = Base",
    "a second name for a method": "class A:\n  def go(size=1): pass\n  start = go\nrun = A.start",
}
TAKES_EXTRA = {
    "a wrapper pops it": wrapped(f"kwargs.pop('extra', 1)\n    {CALL}"),
    "a wrapper renames it": wrapped(RENAME, "@renamed('extra', 'size')"),
    "a wrapper renames a constant": wrapped(RENAME, "OLD = 'extra'\n@renamed(OLD, 'size')"),
    "a wrapper pops from a table": "OLD = ['extra']\n"
    + wrapped(f"for key in OLD: kwargs.pop(key, 1)\n    {CALL}", "@renamed('a', 'b')"),
    "a wrapper filters": wrapped(f"kwargs = {{}}\n    {CALL}"),
    "a wrapper clears": wrapped(f"kwargs.clear()\n    {CALL}"),
    "a wrapper's helper pops it": "def drop(d): d.pop('extra', 1)\n" + wrapped(f"drop(kwargs)\n    {CALL}"),
    "a wrapper may return early": wrapped(f"if not args: return\n    {CALL}"),
    "a wrapper swallows the error": wrapped(f"try: {CALL}\n    except TypeError: pass"),
    "never used": forwarding("pass"),
    "only others are popped": forwarding("kwargs.pop('size', 1)"),
    "forwarded on one branch": forwarding("if len(kwargs) > 5: inner(**kwargs)"),
    "forwarded to a parameter": "def inner(size=1): pass\ndef run(inner=dict, **kwargs): inner(**kwargs)",
    "emptied under another name": forwarding("same = kwargs\n  same.clear()\n  inner(**kwargs)"),
    "emptied by a helper": "def drop(d): d.clear()\n" + forwarding("drop(kwargs)\n  inner(**kwargs)"),
    "a sibling comes next in the order": f"{BASE}{CHILD}class Other(Base):\n  def __init__(self, extra=1): pass\n"
    "class run(Child, Other): pass",
    "__new__ gives something else": f"{BASE}class run(Base):\n  def __new__(cls, **kwargs): return 1",
    "a hook sets it by a string": hooked("setattr(cls, '__init__', lenient)"),
    "a hook replaces every method": hooked(
        "for name in list(vars(cls)):\n      if 'ini' in name: setattr(cls, name, lenient)"
    ),
    "a hook's helper sets it": "def fix(c): c.__init__ = lenient\n" + hooked("fix(cls)"),
    "a metaclass takes the call": with_metaclass("def __call__(cls, **kwargs): pass"),
    "a metaclass gives something else": with_metaclass("def __new__(meta, *args): return dict"),
    "a class decorator gives something else": f"def swap(cls): return dict\n@swap\n{BASE}run = Base",
    "a typed dictionary is incomplete": f"{TYPED}class Options(TypedDict):\n  size: int\n"
    "def run(**kwargs: Unpack[Options]): kwargs.get('extra')",
}


@pytest.mark.parametrize("source", REFUSES_EXTRA.values(), ids=REFUSES_EXTRA)
def test_a_keyword_that_nothing_takes_is_missing(site, source):
    site.add(init=source)
    assert site.runs("lib.run(size=1)")
    assert not site.runs("lib.run(extra=1)")
    assert [fault.name for fault in site.faults("lib.run(size=1, extra=1)")] == ["extra"]


@pytest.mark.parametrize("source", TAKES_EXTRA.values(), ids=TAKES_EXTRA)
def test_a_keyword_that_something_takes_is_left_alone(site, source):
    site.add(init=source)
    assert site.runs("lib.run(extra=1)")
    assert site.faults("lib.run(extra=1)") == []


def test_a_keyword_outside_a_typed_dictionary_is_ignored_by_the_function(site):
    options = "class Options(TypedDict):\n  size: int\n  colour: int\n"
    site.add(init=f"{TYPED}{options}def run(**kwargs: Unpack[Options]): kwargs.get('size')")
    assert [fault.name for fault in site.faults("lib.run(size=1, colour=1, extra=1)")] == ["extra"]


def test_the_fields_of_an_attrs_class(site):
    site.add(init="import attr\n@attr.s\nclass A:\n  _size = attr.ib()\n  b: int = attr.ib(alias='other')")
    assert [fault.name for fault in site.faults("lib.A(size=1, other=1, extra=1)")] == ["extra"]


def test_a_cached_answer_follows_the_files_behind_it(site):
    site.add(init=f"from .base import Base\n{CHILD}", base=BASE)
    assert site.faults("lib.Child(extra=1)")
    site.add(base=BASE.replace("size", "extra"))
    assert site.faults("lib.Child(extra=1)") == []


def test_advice_on_a_keyword_is_short(site):
    site.add(init=f"def run(sparse_output_kind, {', '.join(f'option_{n}' for n in range(50))}): pass")
    [fault] = site.faults("lib.run(sparse=1)")
    assert fault.advice.startswith("Near: sparse_output_kind. It takes (")
    assert len(fault.advice) < 170
    assert fault.about == "lib.run"


METHODS = """
def inject(f):
  def wrapper(*args, **kwargs): return f(*args, 1, **kwargs)
  return wrapper
class A:
  def __init__(self): self.swapped = print
  def plain(self, first, /, second=1, *, third=1): pass
  def needs(self, *, key): pass
  def swapped(self): pass
  @staticmethod
  def static(first): pass
  @classmethod
  def make(cls, first): pass
  @inject
  def injected(self, first): pass
class Unrelated:
  def __init__(self): self.plain = print
"""
CALLS = [
    ("plain", 1, (), None),
    ("plain", 3, (), "takes at most 2 positional arguments, not 3"),
    ("plain", 0, (), "needs first"),
    ("plain", 2, ("second",), "is given second twice"),
    ("needs", 0, (), "needs key"),
    ("static", 1, (), None),
    ("static", 2, (), "takes at most 1 positional argument, not 2"),
    ("make", 1, (), None),
    ("injected", 0, (), None),
    ("swapped", 2, (), None),
]


@pytest.mark.parametrize(("name", "count", "keywords", "complaint"), CALLS)
def test_the_number_of_arguments(site, name, count, keywords, complaint):
    site.add(init=METHODS)
    arguments = ", ".join(["1"] * count + [f"{keyword}=1" for keyword in keywords])
    assert site.runs(f"lib.A().{name}({arguments})") == (complaint is None)
    lookup = site.reader().lookup
    [cls] = lookup.follow(lookup.import_module("lib"), ("A",))
    fault = call_fault(lookup, methods_of(lookup, cls, name) or [], CallShape(count, keywords), "A.m", is_bound=True)
    assert (fault and fault.description) == (complaint and f"A.m() {complaint}")


IMPORT = "from importlib import import_module\n"
TABLE = f"{IMPORT}TABLE = {{'run': '.inner'}}\n"
SERVE = "return getattr(import_module(TABLE[name], __name__), name)"
LAZY = {
    "a table": f"{TABLE}def __getattr__(name):\n  if name in TABLE: {SERVE}\n  raise AttributeError(name)",
    "a KeyError": f"{TABLE}def __getattr__(name):\n  try: {SERVE}\n  except KeyError: raise AttributeError(name)",
    "a factory": f"{IMPORT}def attach(package, names):\n  homes = {{n: m for m, ns in names.items() for n in ns}}\n"
    "  def get(name):\n    if name not in homes: raise AttributeError(name)\n"
    "    return getattr(import_module(f'{package}.{homes[name]}'), name)\n  return get, None\n"
    "__getattr__, _ = attach(__name__, {'inner': ['run']})",
}
MAY_SERVE_ANYTHING = {
    "a table that grows": f"{TABLE}TABLE['ma' + 'de'] = 1\ndef __getattr__(name): return TABLE[name]",
    "a table that another module fills": "TABLE = {}\nfrom . import inner\ndef __getattr__(name): return TABLE[name]",
    "a table that is filled on the way": "def __getattr__(name):\n  table = {'a': 1}\n"
    "  table[name] = 1\n  return table[name]",
    "a table that a loop fills": "def __getattr__(name):\n  table = {'a': 1}\n"
    "  while name not in table: table.update({name: 1})\n"
    "  return table[name]",
    "globals that are filled on the way": "def __getattr__(name):\n  globals()[name] = 1\n  return globals()[name]",
    "a fallback after a failure": "def __getattr__(name):\n  try: int(name)\n"
    "  except ValueError: return 1\n  raise KeyError",
    "an undecided test": "import os\ndef __getattr__(name):\n  if os.sep: return 1\n  raise AttributeError(name)",
    "it falls off the end": "def __getattr__(name):\n  if name == 'a': raise AttributeError(name)",
}


@pytest.mark.parametrize("source", LAZY.values(), ids=LAZY)
def test_a_lazy_module_is_followed(site, source):
    site.add(init=source, inner="def run(size=1): pass")
    assert site.runs("lib.run(size=1)")
    assert not site.runs("lib.nope")
    assert [fault.name for fault in site.faults("lib.run(size=1, extra=1); lib.nope")] == ["extra", "lib.nope"]


@pytest.mark.parametrize("source", MAY_SERVE_ANYTHING.values(), ids=MAY_SERVE_ANYTHING)
def test_a_getattr_that_gives_the_name_is_left_alone(site, source):
    site.add(init=source, inner="from . import TABLE\nTABLE['ma' + 'de'] = 1")
    assert site.runs("lib.made")
    assert site.faults("lib.made") == []


def test_a_module_that_loads_what_its_stub_imports(site):
    source = "import lazy_loader as lazy\n__getattr__, __dir__, __all__ = lazy.attach_stub(__name__, __file__)"
    site.add(init=source, inner="def run(size=1): pass")
    site.write("lib/__init__.pyi", "from .inner import run")
    assert [fault.name for fault in site.faults("lib.run(size=1, extra=1); lib.nope")] == ["extra", "lib.nope"]


@pytest.mark.parametrize(
    ("source", "use", "advice"),
    [
        (
            "def __getattr__(name): raise AttributeError(f'{name} was removed; use new')",
            "lib.old",
            "old was removed; use new",
        ),
        ("GONE = {'old': 'Use `new` instead.'}", "lib.old", "Use `new` instead."),
        (
            "def f(): raise TypeError('`old` has been removed, ' 'see new')",
            "lib.old",
            "`old` has been removed, see new",
        ),
        ("", "import lib.gone", "Install lib-gone."),
        ("import sys\nsys.modules['unrelated'] = sys", "lib.old", ""),
    ],
)
def test_the_package_says_what_to_use(site, source, use, advice):
    site.add(init=source, gone="raise ImportError('Install lib-gone.')")
    assert not site.runs(use)
    assert [fault.advice for fault in site.faults(use)] == [advice]


WARN = "warnings.warn('Use new.', DeprecationWarning)"


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("@deprecated('Use new.')\ndef old(): pass", "Use new."),
        ("@deprecated('1.0', alternative='new')\nclass old: pass", "Use new instead."),
        (f"def old():\n  'Text.'\n  {WARN}", "Use new."),
        (f"class old:\n  def __init__(self): {WARN}", "Use new."),
        (f"def __getattr__(name):\n  if name != 'old': raise AttributeError(name)\n  {WARN}\n  return 1", "Use new."),
        ("from . import warns as old", "Use new."),
        (f"def old(size=1):\n  if size: {WARN}", None),
        (f"def old(size=1):\n  if size: return\n  {WARN}", None),
        ("def old(): warnings.warn('This is slow.')", None),
        ("def old(): warnings.warn('To be deprecated.', PendingDeprecationWarning)", None),
        ("def old():\n    new = 'fresh'\n    warnings.warn(f'Use {new}.', DeprecationWarning)", "Use fresh."),
        ("def old(new): warnings.warn(f'Use {new} or {len(new)}.', DeprecationWarning)", "Use … or …."),
        ("@deprecated_args('size')\ndef old(size): pass", None),
        ("@overload\n@deprecated('Use new.')\ndef old(size): pass\ndef old(*args): pass", None),
    ],
)
def test_deprecations(site, source, advice):
    site.add(init=f"import warnings\n{source}", warns=f"import warnings\n{WARN}")
    verdict = site.verdicts("lib.old")[-1]
    assert verdict.answer is Answer.PRESENT
    assert (verdict.fault and verdict.fault.advice) == advice


PATCH = "from lib import A as Other\ndef install(): Other.added = 1"


def test_a_name_that_an_imported_package_adds(site):
    site.add(init="class A: pass")
    site.write("plugin/__init__.py", PATCH)
    assert site.faults("lib.A.added")
    assert site.faults("import plugin\nplugin.install()\nlib.A.added") == []


@pytest.mark.parametrize("source", [PATCH, "import plugin"])
def test_a_name_that_another_file_of_the_project_adds(site, source):
    site.add(init="class A: pass")
    site.write("plugin/__init__.py", PATCH)
    (site.root / "project").mkdir()
    (site.root / "project/setup_lib.py").write_text(source)
    assert [fault.name for fault in site.faults("lib.A.added; lib.A.nope")] == ["lib.A.nope"]


def test_a_name_that_a_decorator_writes_into_its_callers_globals(site):
    helper = "import sys\ndef twin(f):\n  names = sys._getframe(1).f_globals\n  names[f.__name__ + 'Py'] = f\n"
    site.add(init="from .helper import twin\n@twin\ndef run(): pass", helper=helper)
    assert site.runs("lib.runPy")
    assert site.faults("lib.runPy") == []


def test_a_name_that_a_decorator_inherited_from_another_file_exports(site):
    helper = "import sys\nclass Base:\n  def export(cls): setattr(sys.modules[cls.__module__], 'ma' + 'de', 1)\n"
    site.add(
        init="from .mid import Mid\n@Mid.export\nclass A: pass",
        mid="from .top import Base\nclass Mid(Base): pass",
        top=helper,
    )
    assert site.runs("lib.made")
    assert site.faults("lib.made") == []


def test_a_binary_whose_names_are_compressed_may_have_any(site):
    site.add(init="")
    site.write("lib/fast.pyi", "def run(): ...")
    site.write("lib/fast.so", "\0_cython_3_2_0\0string data decompression failed\0")
    assert site.faults("lib.fast.hidden; lib.fast.run(extra=1)") == []


def test_a_member_that_a_newer_python_gives_to_built_in_types(site):
    site.add(init="import enum\nclass A(enum.IntEnum):\n  ONE = 1")
    assert site.faults("lib.A.is_integer") == []


def test_a_top_level_module_that_the_distribution_no_longer_ships(site):
    site.write("setuptools/__init__.py", "")
    site.write("setuptools-82.0.dist-info/RECORD", "setuptools/__init__.py,,\n")
    use = Reference(1, "pkg_resources")
    assert site.reader().verdict(use).answer is Answer.MISSING
    site.write("extra/pkg_resources.py", "")
    site.write("extra.pth", "extra\n")
    assert site.reader().verdict(use).answer is Answer.UNKNOWN


class RunsOut(Budget):
    def __init__(self, questions):
        super().__init__(60)
        self._questions = questions

    def allows(self, seconds):
        self._questions -= 1
        return self._questions > 0


def test_a_search_that_is_cut_short_denies_nothing(site):
    site.add(init="", z="import lib\nlib.added = 1", **{f"m{number}": "" for number in range(30)})
    assert site.reader(RunsOut(15)).verdict(Reference(1, "lib", ("added",))).answer is Answer.UNREAD
    assert site.faults("lib.added") == []


def test_an_installed_module_in_newer_syntax(site):
    site.add(init="type Size = int\nclass A[T = int]:\n  def __init__[U](self, size): f'{'a'}'")
    assert [fault.name for fault in site.faults("lib.Size; lib.A(size=1, extra=1)")] == ["extra"]


def test_a_name_that_is_only_kept_to_raise(site):
    site.write("openai/__init__.py", "from .lib._old_api import *\nchat = Proxy()")
    old_api = 'NAMES = [\n    "ChatCompletion",\n]\nfor name in NAMES:\n    locals()[name] = Proxy()'
    site.write("openai/lib/_old_api.py", old_api)
    assert site.faults("import openai; openai.ChatCompletion; openai.chat.completions") == []
    [fault] = site.faults("import openai; openai.ChatCompletion.create()")
    assert fault.description == "openai.ChatCompletion was removed"


def test_a_decorator_that_the_quirks_vouch_for(site):
    site.write(
        "matplotlib/__init__.py", "@_preprocess_data()\n@rename_parameter('3', 'old', 'new')\ndef run(new): pass"
    )
    faults = site.faults("import matplotlib; matplotlib.run(data=1, old=1, new=1, extra=1)")
    assert [fault.name for fault in faults] == ["extra"]
