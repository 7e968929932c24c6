"""Members and arguments of Python values, with the real ty. The interpreter says which cases really fail."""

import shutil
import subprocess
from pathlib import Path

import pytest

from apiproof.calls import quirks
from apiproof.gate import batch, judge
from apiproof.packages import scan
from apiproof.project.project import Project
from apiproof.source.change import change_between
from apiproof.support.budget import UNLIMITED
from tests.helpers import tools
from tests.helpers.sandbox import SITE

SHOP = Path(__file__).parent / "samples/shop"
STUB = """\
class Bag: ...
class Explains: ...
class Settings:
    def __init__(self, **values: object) -> None: ...
class Model: ...
class Aliased: ...
class Stubbed:
    def listed(self) -> None: ...
"""
OWN_MODULE = "import shop\n\nclient = shop.Client()\n\nclass Api(shop.Client):\n    def ping(self): ...\n"
AWAITED = "import asyncio\nasync def main():\n    (await shop.Client().fetch('a')).text()\nasyncio.run(main())"
IN_A_METHOD = (
    "class A:\n    def __init__(self):\n        self.client = shop.Client()\n    def go(self):\n        {}\nA().go()"
)
IN_A_SUBCLASS = "class A(shop.Client):\n    def go(self):\n        {}\nA().go()"

WRONG = {
    "shop.Client().gett('a')": "shop.Client has no gett. Near: get.",
    "client = shop.Client()\nclient.get('a').jsn()": "shop.Response has no jsn. Near: json.",
    "with shop.connect('a') as client:\n    client.retries": "shop.Client has no retries.",
    AWAITED: "shop.Response has no text.",
    IN_A_METHOD.format("self.client.post('a')"): "shop.Client has no post.",
    "def use(client: shop.Client):\n    client.close()\nuse(shop.Client())": "shop.Client has no close.",
    "shop.Client().find().ok": "shop.Response has no ok.",
    "shop.Client().either().body": "has no body.",
    "from own import client\nclient.close()": "shop.Client has no close.",
    "from own import Api\nApi().gett('a')": "shop.Client has no gett.",
    IN_A_SUBCLASS.format("self.close()"): "shop.Client has no close.",
    IN_A_SUBCLASS.format("super().close()"): "shop.Client has no close.",
    "class A(shop.Client): ...\nA.from_url('a')": "shop.Client has no from_url.",
    "from shop.formats import Schema\nSchema().drop()": "Schema has no drop.",
    "shop.Picture().frames": "shop.Picture has no frames.",
    "shop.open_picture().rotate()": "shop.Picture has no rotate.",
    "shop.Explains().melt()": "shop.Explains has no melt.",
    "shop.Model().reload_all()": "shop.Model has no reload_all.",
    "shop.Settings().validate()": "shop.Settings has no validate.",
    "é = 'é'; shop.Client().get(é).jsn()": "shop.Response has no jsn.",
    "shop.Client().get('a', parms={})": "shop.Client.get() takes no keyword parms. Near: params.",
    "shop.Picture().save('a', loop=True)": "shop.Picture.save() takes no keyword loop.",
    IN_A_SUBCLASS.format("super().get('a', data=1)"): "shop.Client.get() takes no keyword data.",
    IN_A_SUBCLASS.format("self.app = 1; super().__init__(app=self.app)"): "takes no keyword app.",
    "from own import Api\nApi(proxies=1)": "shop.Client() takes no keyword proxies.",
}
WRONG_COUNTS = [
    "shop.Client().get()",
    "shop.Client().get('a', {})",
    "shop.Client().get('a', url='b')",
    "shop.connect()",
    "shop.connect('a', 1, 2)",
    "shop.Client(5)",
    "shop.Client.get(shop.Client())",
    "from shop import connect as open_\nopen_()",
]
RIGHT = {
    "only a subclass has it": "shop.open_picture().frames",
    "a lookalike is passed off as the class": "shop.open_thumbnail().enlarge()",
    "a function is bound as a method": "shop.Picture().draw(1)",
    "a subclass has it from a mixin": "shop.open_picture().rewind()",
    "a subclass takes the keyword": "shop.open_picture().save('a', loop=True)",
    "the package sets it from outside": "shop.Client().request().user",
    "one member of a union has it": "shop.Client().either().path",
    "a subclass has a __getattr__": "from shop.formats import measure\nmeasure().mean()",
    "a hidden __getattr__": "shop.Bag().anything()",
    "set by a computed name": "shop.Settings(colour=1).colour",
    "a loop outside the class sets it": "from shop.formats import codes\ncodes.FOUND",
    "its name is made from a string": "from shop.formats import Router\nRouter().on_put()",
    "a function fills it": "from shop.formats import Database\nDatabase().BigText()",
    "a function fills its __dict__": "from shop.formats import Pool\nPool().timeout",
    "the project's function fills it": (
        "def fill(api):\n    setattr(api, 'pi' + 'ng2', print)\n"
        "class A(shop.Client):\n    def __init__(self):\n        fill(self)\nA().ping2()"
    ),
    "a metaclass adds it": "shop.Model().refresh()",
    "a metaclass adds it to the project's class": "class M(shop.Model): ...\nM().objects()",
    "a metaclass gives the class a method": "class M(shop.Model): ...\nM.refresh(None)",
    "a decorator composes its name": "shop.Aliased().set_lw()",
    "the stub leaves it out": "shop.Stubbed().unlisted(extra=1)",
    "the project sets it": "import tenants\ntenants.tag(shop.Request()).tenant",
    "a plugin sets it": "import plugged\nshop.Client().trace()",
    "the project's subclass has it": "from own import Api\ndef use(api: shop.Client):\n    api.ping()\nuse(Api())",
    "another of the project's classes brings it": (
        "class A(shop.Client):\n    def go(self):\n        self.helper()\n"
        "class Helps:\n    def helper(self): ...\nclass B(A, Helps): ...\nB().go()"
    ),
    "the project's subclass takes the keyword": (
        "class A(shop.Client):\n    def get(self, url, retries=0): ...\n"
        "def use(client: shop.Client):\n    client.get('a', retries=1)\nuse(A())"
    ),
    "a parameter may hold a subclass": (
        "class A(shop.Client):\n    def __init__(self, name): ...\n"
        "def make(cls: type[shop.Client]):\n    cls('a')\nmake(A)"
    ),
    "a mock": "from unittest import mock\ndef see(api: shop.Client):\n    api.assert_not_called()\nsee(mock.Mock())",
    "super() reaches a class that is mixed in later": (
        "class A(shop.Client):\n    def stop(self):\n        super().stop()\n"
        "class B:\n    def stop(self): ...\n"
        "class C(A, B): ...\nC().stop()"
    ),
    "it is assigned": "client = shop.Client()\nclient.label = 1\nclient.label",
    "it is guarded": "try:\n    shop.Client().close()\nexcept AttributeError:\n    pass",
    "a wrong count is guarded": "try:\n    shop.Client().get()\nexcept TypeError:\n    pass",
    "it is tested for": "client = shop.Client()\nif hasattr(client, 'close'):\n    client.close()",
    "it is marked": "def later():\n    shop.Client().close()  # apiproof: ignore",
    "unpacked arguments": "shop.Client().get(*['a'])",
}


@pytest.fixture
def shop(box):
    tools.needs_download()
    shutil.copytree(SHOP, box.root / SITE / "shop", ignore=shutil.ignore_patterns("__pycache__"))
    box.pretend_installed("shop", "1.0")
    box.pretend_installed("shop-tracing", "1.0", "shop_tracing.py")
    box.add(
        {
            f"{SITE}/shop/tricks.pyi": STUB,
            f"{SITE}/shop_tracing.py": "import shop\nshop.Client.trace = lambda self: None\n",
            "plugged.py": "import shop_tracing\n",
            "own.py": OWN_MODULE,
            "tenants.py": "import shop\ndef tag(sent) -> shop.Request:\n    sent.tenant = 1\n    return sent\n",
            ".gitignore": ".venv\n",
        }
    )
    box.configure("block", ours={"baseline": ["*"]})
    return box


def findings(box, code):
    project = Project(str(box.root))
    change = change_between(str(box.root / "a.py"), [], f"import shop\n{code}\n", 10_000).replace(rewrites=True)
    try:
        judgement = judge.judge(change, project, UNLIMITED)
    finally:
        judge.finish(project)
    assert not judgement.gaps
    return judgement.findings


def error_of(box, code):
    env = {"PYTHONPATH": str(box.root / SITE), "LANG": "C.UTF-8"}
    command = [tools.PYTHON, "-B", "-c", f"import shop\n{code}"]
    return subprocess.run(command, cwd=box.root, env=env, capture_output=True, text=True).stderr


@pytest.mark.parametrize("code", WRONG)
def test_what_fails_is_found(shop, code):
    assert error_of(shop, code).splitlines()[-1].startswith(("AttributeError", "TypeError"))
    [finding] = findings(shop, code)
    assert (finding.code, finding.is_tentative) == ("no-such-name", False)
    assert WRONG[code] in finding.message


@pytest.mark.parametrize("code", WRONG_COUNTS)
def test_a_wrong_number_of_arguments_is_found(shop, code):
    assert "TypeError" in error_of(shop, code)
    assert [finding.code for finding in findings(shop, code)] == ["bad-arguments"]


@pytest.mark.parametrize("case", RIGHT)
def test_what_works_is_left_alone(shop, case):
    assert error_of(shop, RIGHT[case]) == ""
    assert findings(shop, RIGHT[case]) == []


def test_the_projects_own_mistakes_are_not_ours(shop):
    assert findings(shop, "class A: ...\nA().nothing()\ndef f(a): ...\nf()\n'text'.nothing()") == []


def test_a_denial_gives_the_line_and_points_to_about(shop):
    reply = shop.write("a.py", "import shop\n\nshop.Client().get(\n    'a',\n    parms={},\n).jsn()\n")
    assert reply.decision == "deny"
    assert "takes no keyword parms" in reply.reason
    assert "See: apiproof about shop.Client.get (line 5)" in reply.reason
    assert "See: apiproof about shop.Response (line 6)" in reply.reason


def test_only_a_new_mistake_is_denied(shop):
    shop.add({"a.py": "import shop\nclient = shop.Client()\nclient.close(1)\nclient.get('a')\n"})
    assert shop.edit("a.py", "close(1)", "close(2)").decision is None
    assert shop.edit("a.py", "get('a')", "get('b')").decision is None
    assert shop.edit("a.py", "get('a')", "get()").decision == "deny"
    assert shop.edit("a.py", "client.get('a')", "client.close(3)").decision == "deny"


def test_a_line_that_is_right_elsewhere_in_the_file_is_checked_where_it_is_added(shop):
    old = "import shop\n\ndef a(client: dict):\n    client.clear()\n\ndef b(client: shop.Client):\n    pass\n"
    new = old.replace("pass", "client.clear()")
    project = Project(str(shop.root))
    judgement = judge.judge(change_between(str(shop.root / "a.py"), [old], new, 10_000), project, UNLIMITED)
    judge.finish(project)
    assert [finding.line for finding in judgement.findings] == [7]


def test_a_second_gate_reads_no_file_again(shop, mocker):
    shop.add({"a.py": "import shop\nshop.connect('a')\n"})
    mocker.patch("apiproof.support.cache._has_just_changed", return_value=False)
    batch.judge_files(Project(str(shop.root)), [], print)
    reads = mocker.spy(scan, "read_code")
    batch.judge_files(Project(str(shop.root)), [], print)
    assert reads.call_count == 0


def test_a_method_that_the_next_edit_may_define_waits_for_the_end_of_the_turn(shop):
    shop.commit()
    shop.hook("UserPromptSubmit", prompt="go")
    assert shop.edit("own.py", "def ping(self): ...", "def ping(self): self.warm_up()").silent
    shop.add({"own.py": OWN_MODULE.replace("...", "self.warm_up()")})
    assert "shop.Client has no warm_up" in shop.hook("Stop").raw["reason"]


def test_a_file_that_imports_no_package_is_checked_at_stop_and_by_gate(shop):
    shop.commit()
    shop.hook("UserPromptSubmit", prompt="go")
    shop.add({f"job{number}.py": "from own import client\nclient.close()\n" for number in range(12)})
    assert shop.hook("Stop").raw["reason"].count("has no close") == 12
    for flags in ([], ["--since", "HEAD"]):
        assert len(shop.json("gate", "--json", *flags, code=1)) == 12


def test_gate_notices_a_change_in_another_file(shop):
    shop.add({"a.py": "from own import client\nclient.json()\n"})
    for _ in range(2):
        assert [row["file"] for row in shop.json("gate", "--json", code=1)] == ["a.py"]
    shop.add({"own.py": "import shop\nclient = shop.Response()\n"})
    assert shop.json("gate", "--json") == []


def test_a_notebook_is_checked(shop):
    cell = {"cell_type": "code", "id": "a", "source": "import shop\nshop.Client().close()", "metadata": {}}
    notebook = {"cells": [cell], "metadata": {"language_info": {"name": "python"}}, "nbformat": 4}
    shop.add({"a.ipynb": notebook})
    assert [row["line"] for row in shop.json("gate", "--json", code=1)] == [2]


def test_a_deprecation_is_told_once_and_never_denies(shop):
    code = "import shop\nshop.Client().old_get('a')\n"
    first = shop.write("a.py", code)
    assert (first.decision, first.notice) == (None, "")
    assert "shop.Client.old_get is deprecated" in first.context
    assert "Use get instead" in first.context
    assert shop.write("b.py", code).silent
    shop.add({"a.py": code})
    assert shop.json("gate", "--json") == []
    assert [row["code"] for row in shop.json("gate", "--json", "--deprecated")] == ["deprecated"]


@pytest.mark.parametrize("settings", [{"skip": ["shop"]}, {"ours": {"baseline": ["*"], "check_names": False}}])
def test_the_config_switches_it_off(shop, settings):
    shop.configure("block", **settings)
    assert shop.write("a.py", "from own import client\nclient.close()\n").silent


def test_the_projects_own_settings_for_ty_have_no_say(shop):
    shop.add({"ty.toml": "broken [", "pyproject.toml": '[tool.ty.rules]\nall = "ignore"\n'})
    assert shop.write("a.py", "import shop\nshop.Client().close()\n").decision == "deny"


def test_real_packages_in_a_real_virtualenv(box):
    box.use_python("pandas==2.2.3", "pydantic==2.10.6", "pillow==11.1.0", "tqdm==4.67.1")
    box.configure("block", ours={"baseline": ["*"]})
    lines = [
        "import pandas as pd, pydantic",
        "from PIL import Image",
        "frame = pd.DataFrame({'price': [1]})",
        "frame.price, frame.progress_apply(str), Image.open('a.gif').n_frames",
        "frame['price'].iteritems()",
        "frame.append(frame)",
        "frame.to_csv(line_terminator='')",
        "frame.groupby('price')['price'].describe().stack()",
        "class Item(pydantic.BaseModel): ...",
        "Item().model_dump(exclude_nones=True)",
        "pd.read_csv('a.csv').fillna(0, methods='ffill')",
    ]
    box.add({"a.py": "\n".join(lines), ".gitignore": ".venv\n"})
    assert [row["line"] for row in box.json("gate", "--json", code=1)] == [5, 6, 7, 10, 11]


def test_a_method_that_only_a_subclass_has_kept(shop, mocker):
    mocker.patch.dict(quirks.REMOVED_METHODS, {"shop.media.Picture.rewind": "Use seek."})
    [finding] = findings(shop, "shop.open_picture().rewind()")
    assert "Use seek." in finding.message
    assert findings(shop, "masked = shop.open_picture()\nmasked.rewind()") == []
