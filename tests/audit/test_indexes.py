"""What real pip and npm are asked, and what is made of their answers."""

import json
import threading

import pytest

from apiproof.audit.indexes import without_credentials
from apiproof.support import libraries
from tests.helpers import tools
from tests.helpers.index import SECRET
from tests.helpers.proofs import snapshot

both = pytest.mark.parametrize("ecosystem", ["pypi", "npm"])


def proven(box, name, ecosystem, version="1.0.0"):
    return box.record(name, packages=[{"name": name, "ecosystem": ecosystem, "version": version}])


def publish(index, name, version):
    index.wheel(name, version)
    index.tarball(name, version)


def answers(box, *flags, **env):
    records = box.json("audit", "--json", *flags, **env)["records"]
    return {it["name"]: (it["status"], it["newest"]) for record in records for it in record["packages"]}


@pytest.mark.parametrize("pip", [libraries.PIP, libraries.OLD_PIP])
def test_what_each_bundled_pip_counts_as_a_release(box, index, pip):
    built = tools.built_environment()
    box.without_libraries()
    (box.home / "env").mkdir()
    for bundle, source in ((libraries.LIBRARY, libraries.LIBRARY), (libraries.PIP, pip), (libraries.OLD_PIP, pip)):
        (box.home / libraries.folder(bundle)).symlink_to(built / libraries.folder(source).rpartition("/")[2])
    for name in ("same", "newer", "held", "unbuilt"):
        index.wheel(name, "1.0")
        index.wheel(name, "7.0", yanked=True, python=">=4")
        index.wheel(name, "8.0", yanked=True)
        index.wheel(name, "9.0rc1")
        proven(box, name, "pypi")
    index.wheel("newer", "1.10")
    index.wheel("newer", "1.9")
    index.wheel("held", "2.0", python=">=4")
    index.wheel("unbuilt", "2.0", tag="cp40-cp40-win32")
    proven(box, "absent", "pypi")

    assert answers(box, PIP_PRE="1") == {
        "same": ("up to date", "1.0"),
        "newer": ("newer release", "1.10"),
        "held": ("held back", "1.0"),
        "unbuilt": ("held back", "1.0"),
        "absent": ("unknown", None),
    }
    assert "held back: 2.0 needs Python >=4, and the project has 3." in box.run("audit").stdout
    index.status = 500
    assert set(answers(box, PIP_FIND_LINKS=str(box.root)).values()) == {("unknown", None)}


def test_what_npm_counts_as_a_release(box, index):
    for name in ("lone", "tagged", "withdrawn", "previewed", "abandoned"):
        index.tarball(name, "1.0.0", **({"deprecated": "gone"} if name == "abandoned" else {}))
        proven(box, name, "npm")
    index.tarball("tagged", "2.0.0", latest="1.0.0")
    index.tarball("withdrawn", "1.1.0")
    index.tarball("withdrawn", "1.2.0", deprecated="broken")
    index.tarball("previewed", "2.0.0-1")
    index.tarball("abandoned", "1.1.0", deprecated="gone")
    index.tarball("finished", "1.0.0")
    proven(box, "finished", "npm", "1.0.0-next.3")
    proven(box, "absent", "npm")

    assert answers(box) == {
        "lone": ("up to date", "1.0.0"),
        "tagged": ("up to date", "1.0.0"),
        "withdrawn": ("newer release", "1.1.0"),
        "previewed": ("up to date", "1.0.0"),
        "abandoned": ("newer release", "1.1.0"),
        "finished": ("newer release", "1.0.0"),
        "absent": ("unknown", None),
    }


@pytest.mark.parametrize("where", ["variable", "extra", "virtualenv", "install section"])
def test_pip_finds_a_private_mirror(box, index, other, where):
    other.private = True
    other.wheel("acme", "2.0")
    proven(box, "acme", "pypi")
    url = f"http://me:{SECRET}@{other.address}/simple"
    env = {"variable": {"PIP_INDEX_URL": url}, "extra": {"PIP_EXTRA_INDEX_URL": url}}.get(where, {})
    if not env:
        box.add({".venv/pip.conf": f"[{'global' if where == 'virtualenv' else 'install'}]\nindex-url = {url}\n"})

    assert answers(box, **env) == {"acme": ("newer release", "2.0")}
    assert bool(index.asked) == (where == "extra")


def test_npm_finds_the_scope_of_the_folder_that_has_the_package(box, index, other):
    other.private = True
    other.tarball("@acme/kit", "2.0.0")
    box.add({"web/.npmrc": f"@acme:registry={other.url}/\n//{other.address}/:_authToken=${{ACME}}\n"})
    box.add({"web/package.json": {}, "web/node_modules/@acme/kit/package.json": {"version": "1.0.0"}})
    box.record("@acme/kit widgets")

    assert answers(box, ACME=SECRET) == {"@acme/kit": ("newer release", "2.0.0")}
    assert answers(box, ACME="wrong") == {"@acme/kit": ("unknown", None)}
    assert index.asked == []


def fail(index, how):
    if how == "down":
        index.stop()
    index.hangs, index.status = how == "slow", how if isinstance(how, int) else None
    return ("--index-timeout", 3) if how == "slow" else ()


@both
@pytest.mark.parametrize("how", ["down", "slow", 401, 503])
def test_an_index_that_fails_is_unknown_though_it_answered_before(box, index, ecosystem, how):
    publish(index, "acme", "2.0.0")
    proven(box, "acme", ecosystem)
    assert answers(box) == {"acme": ("newer release", "2.0.0")}
    tools.sh("npm", "view", "acme", "--no-update-notifier", cwd=box.root, env=box.env)
    before = snapshot(box.root / ".ll")

    assert answers(box, "--mark-stale", *fail(index, how), npm_config_prefer_offline="true") == {
        "acme": ("unknown", None)
    }
    assert snapshot(box.root / ".ll") == before


@pytest.mark.parametrize("how", ["down", "slow", 403])
def test_one_failing_index_of_two_is_unknown(box, index, other, how):
    index.wheel("acme", "1.0.0")
    proven(box, "acme", "pypi")
    done = box.run("audit", *fail(other, how), PIP_EXTRA_INDEX_URL=f"http://{SECRET}@{other.address}/{SECRET}/simple")

    assert (done.returncode, done.stderr) == (0, "")
    assert "| unknown: " in done.stdout
    assert "up to date" not in done.stdout
    assert SECRET not in done.stdout


def test_an_index_that_hangs_before_pip_is_installed_is_unknown(box, index):
    library = libraries.folder()
    built = (box.home / library).resolve()
    box.without_libraries()
    (box.home / "env").mkdir()
    (box.home / library).symlink_to(built)
    proven(box, "acme", "pypi")

    assert answers(box, *fail(index, "slow"), UV_OFFLINE="1") == {"acme": ("unknown", None)}


def test_packages_are_asked_about_at_the_same_time_and_once_each(box, index):
    for name, ecosystem in (("one", "pypi"), ("two", "pypi"), ("three", "npm")):
        publish(index, name, "1.0.0")
        proven(box, name, ecosystem)
    box.record("one again", packages=[{"name": "one", "ecosystem": "pypi", "version": "1.0.0"}])
    index.barrier = threading.Barrier(3, timeout=60)

    assert set(answers(box).values()) == {("up to date", "1.0.0")}
    assert sorted(index.asked) == ["/simple/one/", "/simple/two/", "/three"]


def test_only_packages_are_looked_up(box, index):
    (box.root / "package.json").unlink()
    site = str(next(box.root.glob(".venv/lib/*/site-packages")).relative_to(box.root))
    config = box.read(".venv/pyvenv.cfg")
    box.pretend_installed("PyYAML", "5.0", "yaml/__init__.py", site=site)
    box.pretend_installed("asyncio", "3.4", site=site)
    box.pretend_installed("stripe", "1.0", site=site)
    box.add({".venv/pyvenv.cfg": config})
    index.wheel("pyyaml", "6.0")
    for target in ("yaml.safe_load booleans", "git worktrees", "asyncio tasks", "requests retries"):
        box.record(target)
    box.record("stripe HTTP API", proof={"path": "gone.py"})
    box.record("old", proven_package="removed", proven_version="1.0")
    box.record("unversioned", proven_package="vague")
    proven(box, "--registry=x", "npm")
    proven(box, "a b; c", "pypi")
    proven(box, "odd", "pypi", "latest")

    unknown = dict.fromkeys(["removed", "vague", "--registry=x", "a b; c", "odd"], ("unknown", None))
    assert answers(box) == {"PyYAML": ("newer release", "6.0"), **unknown}
    assert sorted(index.asked) == ["/simple/pyyaml/", "/simple/removed/"]


@both
def test_offline_asks_nothing(box, index, ecosystem):
    publish(index, "acme", "2.0.0")
    proven(box, "acme", ecosystem)
    report = json.loads(box.run("audit", "--offline", "--mark-stale", "--json").stdout)

    assert [(it["group"], it["marked"]) for it in report["records"]] == [("unknown", False)]
    box.without_libraries()
    assert box.run("audit", "--offline").returncode == 2
    assert index.asked == []


@pytest.mark.parametrize(
    ("complaint", "shown"),
    [
        ("GET https://me:p@ss@mirror.test/t0ken/@acme/kit failed", "GET mirror.test failed"),
        ("404 for http://mirror.test:8080?key=t0ken", "404 for mirror.test:8080"),
        ("Max retries exceeded with url: /t0ken/a.whl (reset)", "Max retries exceeded with url: … (reset)"),
    ],
)
def test_an_installer_s_complaint_keeps_only_hosts(complaint, shown):
    assert without_credentials(complaint) == shown
