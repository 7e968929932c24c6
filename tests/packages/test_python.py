import base64
import hashlib
import shutil

import pytest

from tests.helpers import tools
from tests.helpers.sandbox import SITE

PROJECT = '[project]\nname = "{}"\n'


@pytest.mark.parametrize(
    ("path", "module", "files"),
    [
        ("a.py", "tomllib, distutils, annotationlib, imp, urllib2, _typeshed, __main__", {}),
        ("tests/unit/test_a.py", "shop", {"src/shop/__init__.py": ""}),
        ("back/routers/a.py", "github.client", {"back/requirements.txt": "", "back/github/__init__.py": ""}),
        ("a.py", "resources_rc, ui_main", {}),
        ("tests/unit/test_a.py", "tests.helpers", {"tests/helpers.py": ""}),
        ("tests/unit/test_a.py", "conftest", {"tests/conftest.py": ""}),
        ("tests/test_a.py", "shop.new", {"src/shop/cart.py": ""}),
        ("a.py", "redis", {"redis.py": ""}),
        ("a.py", "fast", {"fast.cpython-311-x86_64-linux-gnu.so": ""}),
        ("a.py", "google.acme.api", {"google/acme/api.py": ""}),
        ("app/run.py", "helpers", {"app/__init__.py": "", "app/helpers.py": ""}),
        ("tests/test_a.py", "deploy", {"scripts/ops/deploy.py": ""}),
        ("main.py", "models, utils, hello_pb2, _version", {}),
        (".claude/skills/x/tests/a.py", "fill", {".claude/skills/x/scripts/fill.py": ""}),
        ("tools/a.py", "redis", {"tools/redis.py": ""}),
        ("backend/app/api/a.py", "app.models", {}),
        ("libs/stripe/src/stripe/a.py", "stripe", {"libs/stripe/pyproject.toml": PROJECT.format("stripe")}),
        ("api/a.py", "celery", {"libs/c/pyproject.toml": "", "libs/c/src/celery/__init__.py": ""}),
        ("a.py", "flask", {"pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["lib"]', "lib/flask.py": ""}),
        (
            "a.py",
            "deep",
            {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["a/b/c/d/*"]', "a/b/c/d/e/src/deep/__init__.py": ""},
        ),
        ("vendors/stripe/pay.py", "stripe.client", {"vendors/stripe/__init__.py": "", "vendors/stripe/client.py": ""}),
        ("backend/acme/new/a.py", "acme", {}),
        ("a.py", "acme_kit", {"pyproject.toml": PROJECT.format("Acme-Kit")}),
        (".tools/a.py", "acme", {".tools/acme/b.py": ""}),
        ("a.py", "acme", {"far/acme/b.py": ""}),
        ("a.py", "flask", {"pytest.ini": "[pytest]\npythonpath = one lib", "lib/flask.py": ""}),
        (
            "a.py",
            "flask",
            {
                "pyproject.toml": '[tool.hatch.build.targets.wheel]\npackages = ["lib/flask"]',
                "lib/flask/__init__.py": "",
            },
        ),
        ("a.py", "flask", {"pyproject.toml": '[tool.uv.sources.a]\npath = ".libs/a"', ".libs/a/flask.py": ""}),
        ("a.py", "flask", {"requirements.txt": "-e ./.libs/a", ".libs/a/flask.py": ""}),
    ],
)
def test_never_third_party(box, path, module, files):
    box.add(files)
    assert box.packages(path, f"import {module}\n") == {}


@pytest.mark.parametrize(
    ("statement", "kind"),
    [("from .stripe import pay", "first_party"), ("import os.path", "stdlib"), ("from json import loads", "stdlib")],
)
def test_what_an_import_says_by_itself(box, statement, kind):
    assert [origin.kind for origin in box.origins("a.py", statement)] == [kind]


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("tests/a.py", ["src/redis/__init__.py"]),
        ("tools/a.py", ["tools/redis.py"]),
        ("api/views/a.py", ["api/pyproject.toml", "api/redis/__init__.py"]),
        ("api/views/a.py", ["api/manage.py", "api/redis/__init__.py"]),
        ("api/views/a.py", ["api/Pipfile", "api/redis/__init__.py"]),
    ],
)
def test_a_module_on_the_path_wins_over_an_installed_package(box, path, files):
    box.pretend_installed("redis", "5")
    box.add(dict.fromkeys(files, ""))
    assert box.packages(path, "import redis") == {}


@pytest.mark.parametrize(
    ("path", "module", "files"),
    [
        ("alembic/env.py", "alembic", {"alembic/env.py": "", "alembic/versions/one.py": ""}),
        ("a.py", "acme", {"pyproject.toml": '[project]\ndependencies = ["Acme>=1"]', "tools/acme.py": ""}),
        ("a.py", "huey", {"setup.py": "setup(install_requires=['a[b]', 'huey>1'])", "tests/huey/a.py": ""}),
        ("app/a.py", "celery", {"app/requirements.txt": "", "app/__init__.py": "", "app/celery.py": ""}),
        ("app/cache.py", "redis", {"app/redis.py": "from redis.asyncio import Redis"}),
        ("a.py", "docker", {"docker/Dockerfile": ""}),
        ("a.py", "acme", {"acme/README.md": ""}),
        ("tools/acme.py", "acme", {"tools/acme.py": ""}),
        ("shop/pay.py", "stripe", {"shop/__init__.py": "", "shop/stripe.py": ""}),
        ("shop/web/pay.py", "stripe", {"shop/__init__.py": "", "shop/web/stripe.py": ""}),
        ("shop/pay.py", "acme", {"shop/__init__.py": "", "shop/vendors/__init__.py": "", "shop/vendors/acme.py": ""}),
        ("vendors/stripe/pay.py", "stripe", {"vendors/stripe/__init__.py": ""}),
        ("a.py", "stripe", {"tests/fixtures/x/setup.py": "", "tests/fixtures/x/stripe/__init__.py": ""}),
        ("a.py", "google.cloud.storage", {"google/acme/api.py": ""}),
    ],
)
def test_a_namesake_in_the_project_hides_no_package(box, path, module, files):
    box.add(files)
    assert list(box.packages(path, f"import {module}\n")) == [module]


@pytest.mark.parametrize(
    ("statement", "packages"),
    [
        ("import yaml", {"yaml": "PyYAML"}),
        ("from PIL import Image", {"PIL": "Pillow"}),
        ("from ruamel.yaml import YAML", {"ruamel.yaml": "ruamel.yaml"}),
        ("from google.protobuf.message import Message", {"google.protobuf": "protobuf"}),
        ("from azure.storage.blob import BlobClient", {"azure.storage.blob": "azure-storage-blob"}),
        ("from opentelemetry import trace, metrics", {"opentelemetry": "opentelemetry-api"}),
        (
            "from google.cloud import storage, pubsub_v1",
            {"google.cloud.storage": "google-cloud-storage", "google.cloud.pubsub_v1": "google-cloud-pubsub"},
        ),
    ],
)
def test_well_known_distributions(box, statement, packages):
    assert box.packages("a.py", statement) == {name: (distribution, None) for name, distribution in packages.items()}


def test_a_real_environment(box):
    box.use_python("PyYAML==6.0.2", "zope.event==5.0", "jaraco.classes==3.4.0", "setuptools==75.8.0", "six==1.16.0")
    assert box.packages(
        "a.py", "import yaml, six.moves, pkg_resources, jaraco.classes.meta\nfrom zope import event"
    ) == {
        "yaml": ("PyYAML", "6.0.2"),
        "six": ("six", "1.16.0"),
        "pkg_resources": ("setuptools", "75.8.0"),
        "jaraco.classes": ("jaraco.classes", "3.4.0"),
        "zope.event": ("zope.event", "5.0"),
    }


def test_an_installed_package_wins_over_a_sibling_deep_in_an_app(box):
    box.pretend_installed("redis", "5")
    box.add({"app/core/redis.py": ""})
    assert list(box.packages("app/core/cache.py", "import redis")) == ["redis"]


def test_what_is_installed_wins_over_the_table(box):
    box.pretend_installed("jwt", "1.3.1")
    assert box.packages("a.py", "import jwt") == {"jwt": ("jwt", "1.3.1")}


def test_distributions_that_share_an_init_file(box):
    for name in "ab":
        box.pretend_installed(f"acme-{name}", "1", "acme/__init__.py", f"acme/{name}/__init__.py")
    assert box.packages("a.py", "from acme import b") == {"acme.b": ("acme-b", "1")}


def test_an_upgrade_is_seen_at_once(box):
    box.pretend_installed("httpx", "0.27.2")
    assert box.packages("a.py", "import httpx")["httpx"][1] == "0.27.2"
    shutil.rmtree(box.root / SITE / "httpx-0.27.2.dist-info")
    box.pretend_installed("httpx", "0.28.1")
    assert box.packages("a.py", "import httpx")["httpx"][1] == "0.28.1"


@pytest.mark.parametrize(
    ("place", "packages"), [("my project/a/b/c/d/e", {}), ("elsewhere", {"kit": ("my-kit", "2.0")})]
)
def test_an_editable_install_is_first_party_only_inside_the_project(box, place, packages):
    source = box.folder / place
    box.add({source / "pyproject.toml": PROJECT.format("my-kit") + 'version = "2.0"\n', source / "kit/__init__.py": ""})
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.root / ".venv")
    tools.pip_install(box.root / ".venv", "-e", source)
    assert box.packages("a.py", "import kit") == packages


def version(box, path="a.py"):
    return box.packages(path, "import httpx")["httpx"][1]


def install(box, prefix, number):
    box.pretend_installed("httpx", number, site=f"{prefix}/lib/python3.11/site-packages")


def test_the_order_of_environments(box, monkeypatch):
    box.add({"requirements.txt": "httpx==1", "api/pyproject.toml": ""})
    assert version(box, "api/a.py") == "1"
    for number, variable in (("2", "CONDA_PREFIX"), ("3", "VIRTUAL_ENV")):
        install(box, box.folder / variable, number)
        monkeypatch.setenv(variable, str(box.folder / variable))
        assert version(box, "api/a.py") == number
    for number, prefix in (("4", ".venv"), ("5", "api/py311")):
        install(box, prefix, number)
        assert version(box, "api/a.py") == number
    install(box, "tools/env", "6")
    for setting in ("tools/env", "tools\\env", "tools/env/bin/python"):
        box.configure(ours={"environment": setting})
        assert version(box, "api/a.py") == "6"


def test_poetrys_environment(box):
    mark = base64.urlsafe_b64encode(hashlib.sha256(bytes(box.root)).digest()).decode()[:8]
    store = box.folder / "user/.cache/pypoetry/virtualenvs"
    for name, number in ((f"shop-{mark}-py3.11", "1"), (f"shop-{mark}-py3.12", "2"), ("shop-AAAAAAAA-py3.11", "3")):
        install(box, store / name, number)
    box.add({"pyproject.toml": "", store / "envs.toml": f'[shop-{mark}]\nminor = "3.11"\n'})
    assert version(box) == "1"


def test_pipenvs_environment(box):
    prefix = box.folder / "user/.local/share/virtualenvs/shop-x"
    install(box, prefix, "1")
    box.add({"Pipfile": "", prefix / ".project": str(box.root)})
    assert version(box) == "1"


def test_apiproofs_own_packages_are_not_the_projects(box):
    assert box.packages("a.py", "import pydantic") == {"pydantic": ("pydantic", None)}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("uv.lock", '[[package]]\nname = "httpx"\nversion = "0.28.1"\n', "0.28.1"),
        ("uv.lock", '[[package]]\nname = "httpx"\nversion = "1"\n[[package]]\nname = "httpx"\nversion = "2"\n', None),
        ("uv.lock", "<<<<<<< HEAD", None),
        ("poetry.lock", '[[package]]\r\nname = "HTTPX"\r\nversion = "0.28.1"\r\n', "0.28.1"),
        ("pylock.dev.toml", '[[packages]]\nname = "httpx"\nversion = "0.28.1"\n', "0.28.1"),
        ("Pipfile.lock", '{"default": {"httpx": {"version": "==0.28.1"}}}', "0.28.1"),
        ("requirements.txt", "httpx[http2] == 0.28.1 ; python_version > '3' \\\n --hash=x", "0.28.1"),
        ("requirements.txt", "httpx==0.28.1\r\n".encode("utf-16"), "0.28.1"),
        ("requirements/base.txt", "httpx==0.28.1", "0.28.1"),
        ("requirements.txt", "httpx>=0.28\nhttpx==0.*\n# httpx==1\nhttpx-sse==2", None),
    ],
)
def test_lock_files(box, name, text, expected):
    box.add({name: text})
    assert version(box, "src/a.py") == expected
