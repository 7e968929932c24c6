"""What a new user sees first: `status`, `gate` at a terminal, and `gate --only calls`."""

import pytest

WRONG = "import httpx\n\nclient = httpx.Client(proxies={})\nhttpx.Client().gett('/')\n"
RIGHT = "import httpx\n\nhttpx.Client().get('/')\n"


@pytest.fixture
def project(box):
    box.use_python("httpx==0.28.1", "PyYAML==6.0.2", "pydantic==2.10.6")
    box.add({".gitignore": ".venv\n"})
    return box


def test_status_leads_with_wrong_calls(project):
    old_model = "import pydantic\n\nclass A(pydantic.BaseModel): ...\n\nA().dict()\n"
    project.add({"app/client.py": WRONG, "app/model.py": old_model, "tests/test_a.py": "import yaml"})
    done = project.run("status")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "2 calls that the installed versions do not have:",
        '  app/client.py:3: "httpx" 0.28.1: httpx.Client() takes no keyword proxies',
        '  app/client.py:4: "httpx" 0.28.1: httpx.Client has no gett',
        "1 deprecated call. See: apiproof gate --only calls --deprecated",
        "",
        "The project imports 3 packages, and has no records of them. Mode: warn.",
        "Most worth proving:",
        "  httpx 0.28.1     in 1 file",
        "  pydantic 2.10.6  in 1 file",
        "  PyYAML 6.0.2     in 1 file",
        "",
        "Next: mend the wrong calls. To see each in full: apiproof gate --only calls",
    ]


def test_status_fits_a_screen_however_much_is_wrong(project):
    for number in range(30):
        project.pretend_installed(f"kit{number}", "1.0", site="more/.venv/lib/python3.11/site-packages")
        project.add({f"more/m{number}.py": f"import kit{number}"})
        project.add({f"a{number}.py": f"import yaml, absent{number}\nyaml.gone{number}\nyaml.also_gone\n"})
    lines = project.at_a_terminal("status")
    report = lines[lines.index("60 calls that the installed versions do not have:") :]
    assert len(report) <= 23
    assert '  a0.py:3: "yaml" 6.0.2: yaml has no also_gone (and 29 more lines)' in report
    assert "  …and 26 more." in report
    assert "kit29" in project.run("status", "--all").stdout


def test_a_package_that_only_tests_use_is_least_worth_proving(project):
    project.add({"app.py": RIGHT, "tests/test_a.py": "import yaml", "b_test.py": "import yaml"})
    last_line = project.run("status").stdout.splitlines()[-1]
    assert last_line == 'Next: in Claude Code, run /apiproof:explore-api "httpx" to prove a package.'


def test_with_everything_proven_the_next_step_is_an_upgrade(project):
    project.add({"app.py": RIGHT})
    project.record("httpx")
    assert project.run("status").stdout.endswith("apiproof impact --latest\n")


def test_a_large_project_shows_progress(project):
    project.add({f"m{number}.py": RIGHT for number in range(200)})
    assert "Checking calls" in "".join(project.at_a_terminal("status", TERM="xterm"))
    assert project.run("status").stderr == "Checking the calls in 200 files...\n"
    assert project.run("gate", "--json").stderr == project.run("status", "--json").stderr == ""


def test_with_no_packages_installed_nothing_is_called_clean(box):
    box.add({"app.py": WRONG, "requirements.txt": "httpx\n"})
    status, gate = box.run("status"), box.run("gate", "--only", "calls")
    assert gate.returncode == 2
    for text in (status.stdout, gate.stderr):
        assert text.startswith("Calls to Python packages are not checked: no environment was found")
    assert "Next: install the project's packages" in status.stdout


def test_with_calls_switched_off_nothing_is_called_clean(project):
    project.add({"app.py": WRONG})
    project.configure(ours={"check_names": False})
    assert project.run("status").stdout.startswith("Calls are not checked, because apiproof.check_names is false")
    assert project.run("gate", "--only", "calls").returncode == 2


def test_with_no_checker_nothing_is_called_clean(project):
    project.add({"app.py": RIGHT})
    project.without_libraries()
    done = project.run("gate", "--only", "calls", APIPROOF_NO_INSTALL="1")
    assert done.returncode == 2
    assert done.stderr.startswith("Calls were only partly checked: the checker ty is missing")


def test_only_calls_asks_for_no_proof(project):
    project.add({"a.py": RIGHT, "b.py": "try:\n    import stripe\nexcept ImportError:\n    pass\n"})
    done = project.run("gate", "--only", "calls")
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == "No wrong calls found.\nNot installed, so not checked: stripe.\n"

    project.commit()
    project.add({"c.py": WRONG})
    for scope in ([], ["--since", "HEAD"], ["c.py"]):
        rows = project.json("gate", "--only", "calls", "--json", *scope, code=1)
        assert [(row["file"], row["line"]) for row in rows] == [("c.py", 3), ("c.py", 4)]


def test_gate_at_a_terminal_groups_by_package(project):
    project.add({"a.py": "import yaml, pydantic, stripe", "b.py": "import yaml, pydantic", "z.py": WRONG})
    project.record("pydantic", status="stale")
    lines = project.at_a_terminal("gate", code=1)
    assert lines[0] == "2 wrong calls:"
    assert [line.partition(" ")[0] for line in lines[1:3]] == ["z.py:3:", "z.py:4:"]
    assert lines[4:12] == [
        "1 package with no current proof:",
        'a.py:1: stale "pydantic" 2.10.6: marked stale. Run /apiproof:explore-api "pydantic". (and in 1 more file)',
        "",
        "3 packages with no record:",
        "Package  Version        Files  First import",
        "yaml     6.0.2          2      a.py:1",
        "stripe   not installed  1      a.py:1",
        "httpx    0.28.1         1      z.py:1",
    ]
    assert lines[-1] == "Found: 2 wrong calls, 1 package with no current proof, 3 packages with no record."
    assert len(project.run("gate").stdout.splitlines()) == 8


def test_gate_says_that_it_found_nothing_only_at_a_terminal(project):
    project.add({"own.py": "import os"})
    assert project.at_a_terminal("gate", "own.py", code=0) == ["No findings."]
    assert project.run("gate", "own.py").stdout == ""


def test_with_records_every_package_is_listed(box):
    box.use_python("PyYAML==6.0.2", "zope.event==5.0", "jaraco.classes==3.4.0", "setuptools==75.8.0", "six==1.16.0")
    box.add({"a.py": "import yaml, six, stripe", "[b].py": "import yaml, yaml.nodes, httpx"})
    box.configure("block", skip=["httpx"])
    box.record("PyYAML", {"a": "pass", "b": "pass", "c": "fail"})
    box.record("six moves", status="stale")
    assert box.run("status").stdout.splitlines() == [
        "No wrong calls found.",
        "Not installed, so not checked: stripe.",
        "",
        "Package  Version  Files      State    True claims  False claims",
        "PyYAML   6.0.2    [b].py +1  proven   2            1",
        "six      1.16.0   a.py       stale    1            0",
        "stripe   ?        a.py       missing  -            -",
        "httpx    ?        [b].py     skipped  -            -",
        "",
        "4 packages: 1 proven, 1 stale, 1 missing, 1 skipped. Mode: block.",
        '- "six" 1.16.0: marked stale. Run /apiproof:explore-api "six moves".',
        "",
        'Next: renew the record of six. Run /apiproof:explore-api "six moves".',
    ]
    assert box.json("status", "--json")[1] == {
        "package": "PyYAML",
        "ecosystem": "pypi",
        "version": "6.0.2",
        "files": ["[b].py", "a.py"],
        "state": "proven",
        "reason": None,
        "waiver": None,
        "passed": 2,
        "failed": 1,
        "targets": ["PyYAML"],
    }
