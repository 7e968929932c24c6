"""The sources `call`, `import` and `claim`, and the report."""

import json

import pytest

from tests.helpers.proofs import python_proof, snapshot
from tests.impact.upgrades import marked, places

COMMON = """
import functools, warnings

def traced(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper

def renames(function):
    @functools.wraps(function)
    def wrapper(**kwargs):
        if "colour" in kwargs:
            kwargs["color"] = kwargs.pop("colour")
        return function(**kwargs)
    return wrapper

def __getattr__(name):
    if name in LAZY.split():
        return eval("print")
    raise AttributeError(name)

def table() -> "Table":
    return Table()
"""
OLD = f"""{COMMON}
LAZY = "lazy kept"
def gone(): ...
def aging(): ...
def moved(): ...
@traced
def fetch(proxies=None): ...
def paint(colour=None): ...
def field(**options): ...
class Table:
    def __getattr__(self, name):
        return self.__dict__.get(name) or object.__getattribute__(self, name)
    def append(self): ...
"""
NEW = f"""{COMMON}
LAZY = "kept moved"
def aging():
    warnings.warn("use other", DeprecationWarning)
@traced
def fetch(proxy=None): ...
@renames
def paint(color=None): ...
def field(**options):
    if options.get("reg" + "ex"):
        raise ValueError("`regex` is now `pattern`")
class Table:
    def __getattr__(self, name):
        return self.__dict__.get(name) or object.__getattribute__(self, name)
"""
PYTHON_APP = """import kit
kit.gone()  # breaks
kit.lazy()  # breaks
kit.kept(), kit.moved(), kit.aging(), kit.paint(colour=1)
kit.never_was()
kit.fetch(proxies=1)  # breaks
kit.table().append()  # breaks
class Model:
    name = kit.field(regex="a")  # breaks
    size = kit.field(least=1)
def swallows():
    try:
        return kit.gone()  # breaks
    except Exception:
        return None
def falls_back():
    try:
        kit.gone()
    except Exception:
        kit.kept()
try:
    from kit import lazy
except ImportError:
    lazy = None
try:
    from kit import gone  # breaks
except ImportError:
    from not_installed import gone
def insists():
    try:
        from kit import gone  # breaks
    except ImportError as error:
        raise RuntimeError("install kit") from error
def on_demand(wanted):
    if wanted:
        from kit import gone  # breaks
if kit.VERSION < 2:
    import for_kit_one
"""
NODE_APP = """const kit = require('kit')
kit.gone() // breaks
kit.kept()
kit.neverWas()
const app = kit()
app.del() // breaks
app.get()
new kit.Client('a').close() // breaks
try {
  kit.gone() // breaks
} catch {}
try { kit.gone() } catch { kit.kept() }
"""
NODE_KIT = """
const give = (owner, names) => { for (const name of names.split(' ')) owner[name] = () => {}; return owner }
module.exports = give(() => give({}, '%s'), '%s')
module.exports.Client = class { constructor(url) { url.length } %s() {} }
"""


def test_python_uses_that_differ(upgrade, box):
    upgrade.python(OLD, NEW)
    box.add({"app.py": PYTHON_APP, "requirements.txt": "kit<2\n", "for_kit_one.py": "from kit import gone\n"})
    before = snapshot(box.root)

    report = upgrade.report("kit==2.0.0", code=1)

    assert places(report) == marked("app.py", PYTHON_APP)
    assert report["verdict"] == "breaks"
    assert report["packages"] == [{"name": "kit", "ecosystem": "pypi", "from": "1.0.0", "to": "2.0.0"}]
    assert "`regex` is now `pattern`" in report["findings"][4]["message"]
    notes = "\n".join(report["notes"])
    assert "requirements.txt asks for kit <2, which excludes 2.0.0" in notes
    assert "app.py:4: kit.aging is deprecated" in notes
    assert "app.py:22: kit.lazy no longer imports" in notes
    assert "for_kit_one.py:1: kit has no gone" in notes
    assert snapshot(box.root) == before
    assert snapshot(box.folder / "tmp") == {}


def test_node_uses_that_differ(upgrade, box):
    upgrade.node(NODE_KIT % ("del get", "gone kept", "close"), NODE_KIT % ("get", "kept", "end"))
    box.add({"app.cjs": NODE_APP})
    assert places(upgrade.report("kit@2", code=1)) == marked("app.cjs", NODE_APP)


def test_tsc_sees_the_new_typings(upgrade, box):
    typings = "export declare function open(name: string): { %s(): void }"
    upgrade.node("exports.open = () => ({ shut() {} })", "")
    box.add({"node_modules/kit/index.d.ts": typings % "shut", "app.ts": "import { open } from 'kit'\nopen('a').shut()"})
    upgrade.index.tarball("kit", "2.0.0", "exports.open = () => ({ end() {} })", files={"index.d.ts": typings % "end"})
    assert places(upgrade.report("kit@2", code=1)) == [("app.ts", 2, "call")]


def test_a_name_that_the_project_puts_back_does_not_break(upgrade, box):
    upgrade.python("OLD = GONE = 1", "")
    box.add({"compat.py": "import kit as k\nk.OLD = 1\n", "app.py": "import compat, kit\nkit.OLD\nkit.GONE\n"})
    assert places(upgrade.report("kit==2.0.0", code=1)) == [("app.py", 3, "call")]


def test_each_package_that_fails_beside_the_release_is_named(upgrade, box):
    upgrade.python("OLD = True", "")
    upgrade.install("plugin", "from kit import OLD")
    upgrade.install("wrapper", "import plugin")
    upgrade.install("crasher", "import kit, os\nhasattr(kit, 'OLD') or os.abort()")
    upgrade.install("broken", "raise SystemExit(1)")
    upgrade.install("optional", "from kit import OLD")
    guarded = "try:\n    import optional\nexcept ImportError:\n    pass\n"
    box.add({"app.py": f"import crasher\nimport broken\nimport wrapper\n{guarded}"})

    report = upgrade.report("kit==2.0.0", code=1)

    assert places(report) == [("app.py", 1, "import"), ("app.py", 3, "import")]
    assert "It fails in plugin 1.0.0, at plugin.py:1" in report["findings"][1]["message"]


def test_an_npm_package_that_fails_beside_the_release(upgrade, box):
    upgrade.node("exports.use = () => {}", "")
    upgrade.install_node("plugin", "require('kit').use()", peerDependencies={"kit": "1"})
    box.add({"app.mjs": "import 'plugin'\n"})
    report = upgrade.report("kit@2", code=1)
    assert places(report) == [("app.mjs", 1, "import")]
    assert report["notes"] == ["plugin asks for kit 1, which excludes 2.0.0."]


@pytest.mark.parametrize("new_fields", [{}, {"exports": "./index.js"}], ids=["file removed", "not exported"])
@pytest.mark.parametrize(
    ("code", "kind"), [("require('kit/lib/layer.js')", "commonjs"), ("import 'kit/lib/layer.js'", "module")]
)
def test_a_package_that_reaches_into_the_release_breaks_with_a_compiler_too(upgrade, box, new_fields, code, kind):
    upgrade.node("", "", **new_fields)
    upgrade.install_node("plugin", code, type=kind, main="index.js", peerDependencies={"kit": "1"})
    box.add({"node_modules/kit/lib/layer.js": "", "tsconfig.json": {}, "app.ts": "import 'plugin'\n"})
    assert places(upgrade.report("kit@2", code=1)) == [("app.ts", 1, "import")]


def test_a_require_with_no_extension_inside_a_package_breaks_too(upgrade, box):
    upgrade.node("", "")
    upgrade.install_node("plugin", "require('kit/lib/layer')", peerDependencies={"kit": "1"})
    box.add({"node_modules/kit/lib/layer.js": "", "tsconfig.json": {}, "app.ts": "import 'plugin'\n"})
    assert places(upgrade.report("kit@2", code=1)) == [("app.ts", 1, "import")]


def test_a_stylesheet_that_only_a_bundler_can_load_is_a_note(upgrade, box):
    upgrade.node("", "")
    code = "if (require('kit/package.json').version > '2') require('./theme')"
    upgrade.install_node("plugin", code, peerDependencies={"kit": "*"})
    box.add({"node_modules/plugin/theme.css": "a {}", "tsconfig.json": {}, "app.ts": "import 'plugin'\n"})
    report = upgrade.report("kit@2", code=0)
    assert "no longer loads by itself" in report["notes"][-1]


def test_an_import_that_hangs_is_unknown(upgrade, box):
    upgrade.python("", "import time; time.sleep(600)")
    box.add({"app.py": "import kit\n"})
    report = upgrade.report("kit==2.0.0", "--timeout", "3", code=2)
    assert report["notes"] == [
        "Not checked: kit could not be imported with the new versions: it did not finish in time"
    ]


@pytest.mark.parametrize(("lock", "code"), [("uv.lock", 1), ("no lock", 0)])
def test_a_package_that_only_the_old_release_brought(upgrade, box, lock, code):
    upgrade.install("kit", "", requires="helper")
    upgrade.install("helper", "")
    upgrade.index.wheel("kit", "2.0.0")
    box.add({"app.py": "import helper\n", "requirements.txt": "kit\n", lock: ""})
    box.add({"uv.toml": f'index-url = "{upgrade.index.url}/simple"\n'})
    report = upgrade.report("kit==2.0.0", code=code)
    assert places(report) == [("app.py", 1, "import")] * code
    assert len(report["notes"]) == 1 - code


def test_a_claim_that_changes(upgrade, box):
    upgrade.python("def answer(): return 1", "def answer(): return 2")
    box.add({"../proof.py": python_proof("kit", {"the answer is 1": "assert kit.answer() == 1"})})
    box.json("record", "kit answer", "--proof", "../proof.py")
    report = upgrade.report("kit==2.0.0", code=1)
    [finding] = report["findings"]
    assert (finding["found_by"], finding["line"], report["checked"]["claims"]) == ("claim", 4, 1)
    assert finding["message"].startswith('the claim "the answer is 1" was true, and is now false')
    assert "No line of the project was seen to use" in finding["message"]


def test_a_claim_that_changes_is_found_at_the_lines_that_use_it(upgrade, box):
    upgrade.python("def answer(): return 1\ndef name(): ...", "def answer(): return 2\ndef name(): ...")
    code = "import kit\nkit.name()\nkit.answer()  # breaks"
    box.add({"../proof.py": python_proof("kit", {"the answer is 1": "assert kit.answer() == 1"}), "a.py": code})
    box.json("record", "kit answer", "--proof", "../proof.py")
    assert places(upgrade.report("kit==2.0.0", code=1)) == marked("a.py", code, "claim")


def test_formats(upgrade, box):
    upgrade.python("def gone(): ...", "def done(): ...")
    box.add({"a,[b].py": "import kit\nkit.gone()\nkit.gone()\n"})
    text = box.run("impact", "kit", "--format", "github")
    assert "::error file=a%2C[b].py,line=2,title=apiproof impact kit::kit has no gone. Near: done.\n" in text.stdout
    assert "kit has no gone [call]\n  Near: done.\n  a,[b].py:2\n  a,[b].py:3\n" in text.stdout
    assert text.stdout.endswith("0 claims replayed, no tests ran.\nVerdict: breaks\n")
    assert text.stderr.startswith("Installing kit")
    assert "- a,\\[b\\].py:2\n" in box.run("impact", "kit==2.0.0", "--format", "markdown").stdout


def test_a_release_that_cannot_be_had_is_unknown(upgrade, box):
    upgrade.python("", "")
    box.add({"app.py": "import kit\n"})
    assert "kit==9 could not be installed" in json.dumps(upgrade.report("kit==9", code=2)["notes"])
    upgrade.index.stop()
    assert upgrade.report("kit==2.0.0", code=2)["verdict"] == "unknown"


HIDDEN_OLD = """
VERSION = 1
def shimmed(): ...
def gone(): ...
def aging(): ...
class Aging: ...
def check(function): return function
def mark(function): return function
class Schema:
    loads = None
    def __init__(self): self.context = {}
"""
HIDDEN_NEW = """
import warnings
VERSION = 2
def aging():
    warnings.warn("use other", DeprecationWarning)
class Aging:
    def __init__(self):
        warnings.warn("use Other", DeprecationWarning)
def check(function): raise TypeError("`@check` needs skip_on_failure")
def mark(function): return function.__annotations__["value"]
class Schema: ...
"""
COMPAT = """try:
    import kit as library
except ImportError:
    import old_kit as library
try:
    import not_installed
    from kit import Schema as unused
except ImportError:
    import json as unused
library.shimmed = print
IS_RECENT = library.VERSION >= 1
"""
HIDDEN_APP = """import kit
from kit import check
from compat import IS_RECENT, library, unused
library.gone()  # breaks
unused.loads, library.shimmed()
if kit.VERSION < 1:
    from kit import gone
else:
    try:
        from kit import gone  # breaks
    except ImportError:
        from not_installed import gone
def by_version():
    if kit.VERSION < 2:
        kit.gone()
    if IS_RECENT:
        kit.gone()  # breaks
class Own(kit.Schema):
    @kit.check  # breaks
    def rule(self, value): ...
    @check  # breaks
    def bare(self, value): ...
    @kit.mark
    def other(self, value: int): ...
    def copy(self, schema: kit.Schema):
        schema.context.update(getattr(self, "context", {}))  # breaks
        return schema.context  # breaks
"""


def test_uses_that_only_running_can_settle(upgrade, box):
    upgrade.python(HIDDEN_OLD, HIDDEN_NEW)
    box.add({"app.py": HIDDEN_APP, "compat.py": COMPAT})
    assert places(upgrade.report("kit==2.0.0", code=1)) == marked("app.py", HIDDEN_APP)


@pytest.mark.parametrize(("filters", "lines"), [('"error"', [2]), ('"error", "ignore:use other"', [])])
def test_a_deprecation_breaks_where_warnings_are_errors(upgrade, box, filters, lines):
    upgrade.python(HIDDEN_OLD, HIDDEN_NEW)
    settings = f"[tool.pytest.ini_options]\nfilterwarnings = [{filters}]\n"
    box.add({"app.py": "import kit\nkit.aging()\nisinstance(1, kit.Aging)\n", "pyproject.toml": settings})
    assert [line for _, line, _ in places(upgrade.report("kit==2.0.0", code=len(lines)))] == lines


def test_an_option_that_only_the_old_release_reads(upgrade, box):
    typings = "export interface Options { %s }\nexport declare function expand(options: Options): Options"
    upgrade.node("exports.expand = options => { options.quiet; return options }", "")
    app = "require('kit').expand({ quiet: true, parsed: {} })\nrequire('kit').expand({ idle: true })\n"
    box.add({"node_modules/kit/index.d.ts": typings % "quiet?: boolean; idle?: boolean; parsed?: object", "a.cjs": app})
    new_files = {"index.d.ts": typings % "parsed?: object"}
    upgrade.index.tarball("kit", "2.0.0", "exports.expand = options => options", files=new_files)
    assert places(upgrade.report("kit@2", code=1)) == [("a.cjs", 1, "call")]
