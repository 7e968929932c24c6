import pytest

from apiproof.issues.blocks import blocks_in
from apiproof.issues.issue import parse
from tests.helpers.proofs import PACKAGES

CLAIM = "safe_load reads an unquoted no as a string"


@pytest.fixture
def project(box):
    box.use_python(*PACKAGES)
    claims = [
        {"claim": CLAIM, "result": "fail", "packages": ["PyYAML"], "names": ["yaml.safe_load"]},
        {"claim": "safe_load reads an unquoted no as False", "result": "pass", "packages": ["PyYAML"]},
    ]
    box.record("yaml", claims)
    box.record("httpx")
    box.add({"requirements.txt": "httpx\nPyYAML\n", "app.py": "from httpx import Client as Http\n"})
    return box


def check(box, text, code):
    [result] = box.json("issue", "check", "--json", stdin=text, code=code)
    rows = [row for row in result["rows"] if row["check"] in ("call", "claim")]
    return result["verdict"], [(row["check"], row["subject"], row["result"]) for row in rows]


def test_missing_names_and_a_false_claim(project):
    text = f"""# Load the settings
Since {CLAIM}, we need not quote it.

```python
import httpx
httpx.Client(proxies={{}})
```
```
yaml.safe_loads(text)
client = Http()
```
```python
client.fetch("/")
requests.append(client)
```
"""
    assert check(project, text, code=1) == (
        "NOT_READY",
        [
            ("call", "httpx.Client(proxies={})", "FAIL"),
            ("call", "yaml.safe_loads(text)", "FAIL"),
            ("call", 'client.fetch("/")', "FAIL"),
            ("claim", CLAIM, "FAIL"),
        ],
    )
    context = project.run("issue", "context", stdin=text).stdout
    assert "- FAIL call yaml.safe_loads(text): " in context
    assert f'- FAIL claim {CLAIM}: recorded as false in "yaml"' in context


def test_a_javascript_fragment(box):
    box.use_npm("js-yaml@4.1.0")
    box.add({"app.mjs": "import yaml from 'js-yaml'\n"})
    text = "```js\nconst settings = yaml.loadFile(path)\nyaml.dump(settings)\n```"
    assert check(box, text, code=1) == ("NOT_READY", [("call", "const settings = yaml.loadFile(path)", "FAIL")])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("safe_load does not read an unquoted no as a string.", []),
        (f"We wrongly believed that {CLAIM}.", []),
        ("safe_load reads an unquoted no as False.", []),
        ("Write:\n```py\nyaml.safe_load(text)\n```", [("claim", CLAIM, "WARN")]),
        ("This crashes:\n```py\nhttpx.Client(proxies=yaml.safe_load(text))\n```", []),
        ("```py\nimport httpx\nhttpx.get(<url>)\n```", [("call", "import httpx", "WARN")]),
        ("We rely on yaml.safe_load keeping an unquoted no as a string.", [("claim", CLAIM, "WARN")]),
        ("Upgrade httpx to 1.0.\n```py\nhttpx.Server()\n```", [("call", "httpx.Server()", "WARN")]),
    ],
)
def test_what_does_not_hold_an_issue_back(project, text, rows):
    assert check(project, text, code=0) == ("READY", rows)


@pytest.mark.parametrize(
    "text",
    [
        "```diff\n--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n def f():\n-    bad()\n+    good()\n     same()\n```",
        "```diff\n     same(),\n )\n-bad()\n+good()\n```",
        "Today we call:\n```py\nbad()\n```\nChange it to:\n```py\ngood()\n```",
        "Replace\n```py\nbad()\n```\nwith\n```py\ngood()\n```",
        "## Steps to reproduce\nRun this.\n```py\nbad()\n```\n## Plan\n```py\ngood()\n```",
        "```py\nbad()\n```\n```text\nTypeError: no\n```\n## Then\n```py\ngood()\n```",
        "```py\nbad()\n```\nThis now raises an error. It should be:\n```py\ngood()\n```",
        "```js\n// Before\nbad()\n// After\ngood()\n```",
        "```pycon\n>>> bad()  # TypeError\n>>> good()\nTrue\n```",
        "# Bug\nThe following raises with 0.28:\n```py\nbad()\n```\n# Next\n```py\ngood()\n```",
        "Right now there are no proxies.\n```py\ngood()\n```",
        "We need a client that raises on errors:\n\n    good()\n",
        "When I run\n```py\nbad()\n```\nI get `TypeError: no`. Use the existing helper:\n```py\ngood()\n```",
        "# Bug: it crashes\nThe current code is slow. Load it like so:\n```py\ngood()\n```",
    ],
)
def test_code_that_is_quoted_as_the_bug_is_not_proposed(text):
    proposed = []
    for block in blocks_in(parse(text, "-", None, "-")):
        lines = block.code.text.split("\n")
        proposed += [lines[number - 1].strip() for number in block.proposed_lines]
    assert [line for line in proposed if line.endswith("()")] == ["good()"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The docs page about YAML output has a typo", []),
        ("Export the report with YAML, as the yaml files do. Unlike httpx, we log it.", []),
        ("Thank the authors of httpx in the credits.", []),
        ("httpx times out on uploads. Parse the answer with PyYAML.", ["httpx", "pyyaml"]),
        ("Call yaml.safe_load there.", ["pyyaml"]),
    ],
)
def test_a_word_in_passing_is_no_target(project, text, expected):
    assert project.json("issue", "targets", "--json", stdin=text)["targets"] == expected
