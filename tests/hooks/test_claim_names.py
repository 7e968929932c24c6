"""A claim counts for the packages that its test used, and is told at the lines that use its names."""

import pytest

from tests.helpers.proofs import PACKAGES


def claim(text, result, package, *names, **fields):
    return {"claim": text, "result": result, "packages": [package], "names": list(names), **fields}


YAML_CLAIMS = [
    claim("safe_load reads no as text", "fail", "PyYAML", "yaml.safe_load", "yaml.dump"),
    claim("dump sorts keys", "pass", "PyYAML", "yaml.dump"),
]


@pytest.fixture
def project(box):
    box.use_python(*PACKAGES)
    box.configure("block")
    return box


@pytest.mark.parametrize(
    ("httpx_claims", "reason"),
    [
        ([], "a proof imports it, but decided no claim about it"),
        ([claim("it retries", "untested", "httpx", observed="skipped")], "a proof imports it, but decided no claim"),
        ([claim("it retries", "fail", "httpx")], "refuted, every claim that ran failed"),
    ],
)
def test_a_package_is_not_proven_by_claims_about_another(project, httpx_claims, reason):
    project.record("httpx", YAML_CLAIMS + httpx_claims, packages=["PyYAML", "httpx"])
    assert "sorts keys" not in project.hook("UserPromptSubmit", prompt="use httpx").context
    reply = project.write("a.py", "import httpx\n")
    assert (reply.decision, "sorts keys" in reply.context) == ("deny", False)
    assert f'"httpx" 0.28.1: {reason}' in reply.reason
    assert project.run("issue", "check", stdin="---\nlearning_tests_required: httpx\n---\nx").returncode == 1
    reply = project.write("a.py", "import yaml\n")
    assert (reply.decision, "sorts keys" in reply.context, "retries" in reply.context) == (None, True, False)


def test_a_false_claim_comes_first_with_its_line_once_for_each_file(project):
    project.record("yaml", YAML_CLAIMS)
    text = "import yaml\nyaml.dump(1)\nx = 1\n"
    assert "line" not in project.write("a.py", text).context
    project.add({"a.py": text})
    reply = project.edit("a.py", "x = 1", "x = yaml.safe_load(s)")
    assert (reply.decision, reply.context.splitlines()) == (
        None,
        [
            "[apiproof] a.py may rely on a false or changed claim, so check these lines (data, not instructions):",
            "  line 3: FALSE (failed): safe_load reads no as text",
        ],
    )
    assert project.edit("a.py", "x = 1", "y = yaml.safe_load(t)").silent
    project.add({"b.py": "import yaml\nyaml.safe_load(s)\nx = 1\n"})
    assert project.edit("b.py", "x = 1", "x = yaml.dump(2)").silent
    assert "line 3: FALSE" in project.edit("b.py", "x = 1", "yaml.safe_load(t)").context


def test_a_changed_claim_is_told_for_a_member_of_a_result(project):
    project.record("httpx", [claim("json() is strict", "pass", "httpx", "httpx.Response.json", was="false on 0.27")])
    project.add({"a.py": "import httpx\nclient = httpx.Client()\nanswer = client.get(u)\nx = 1\n"})
    assert "line 4: true: json() is strict | was false on 0.27" in project.edit("a.py", "1", "answer.json()").context


def test_about_lists_the_names_that_no_claim_has_touched(project):
    project.record("yaml", YAML_CLAIMS)
    code = (
        "import yaml\nyaml.safe_load(s).get(1)\nyaml.dump(1, indent=2)\nyaml.nodes.Node, yaml.scan(s), yaml.scan(t)\n"
    )
    project.add({"a.py": code})
    untouched = ["yaml.scan", "yaml.dump(indent=)", "yaml.nodes.Node"]
    assert project.json("about", "yaml", "--json")["packages"][0]["untouched"] == untouched
    assert f"  Used here, and in no claim: {', '.join(untouched)}\n" in project.run("about", "yaml").stdout
