"""`apiproof about` with a name, as a finding tells the agent to run it."""

import re
import shlex

import pytest


@pytest.fixture
def project(box):
    box.use_python("httpx==0.28.1")
    box.use_npm("commander@11.0.0")
    box.configure("block", ours={"baseline": ["*"]})
    box.add({".gitignore": ".venv\nnode_modules\n"})
    return box


@pytest.mark.parametrize(
    ("file", "code", "shown"),
    [
        ("a.py", "import httpx\nhttpx.Client().get('/', proxies=1)\n", "follow_redirects"),
        ("a.py", "import httpx\nhttpx.get('/').ok\n", "is_success"),
        ("a.mjs", "import { Command } from 'commander';\nnew Command().addFlag('-v');\n", "addOption"),
    ],
)
def test_the_command_in_a_finding_shows_what_there_is(project, file, code, shown):
    [command] = re.findall(r"See: apiproof (about .*?) \(line", project.write(file, code).reason)
    output = project.run(*shlex.split(command)).stdout
    assert shown in output
    assert "names no installed package" not in output


def test_json_has_the_description_beside_the_rest(project):
    answer = project.json("about", "httpx.Client.get", "--json")
    assert "Send a `GET` request." in "\n".join(answer["description"])
    assert [package["name"] for package in answer["packages"]] == ["httpx"]
    assert project.json("about", "httpx query params", "--json")["description"] == []
