"""A wrong method on an instance, in the real client."""

import pytest

from tests.helpers.client import call, converse

PYTHON = "import httpx\n\nwith httpx.Client() as client:\n    client.get('/').{}()\n"
JAVASCRIPT = "import {{ Command }} from 'commander';\n\nconst program = new Command();\nprogram.name('a').{}('-v');\n"


@pytest.mark.parametrize(
    ("file", "code", "wrong", "right"),
    [("fetch.py", PYTHON, "raise_for_error", "raise_for_status"), ("cli.mjs", JAVASCRIPT, "addFlag", "option")],
    ids=["python", "javascript"],
)
def test_it_is_denied_and_the_mended_write_goes_through(box, file, code, wrong, right):
    box.use_python("httpx==0.28.1")
    box.use_npm("commander@11.0.0")
    box.configure("block", ours={"baseline": ["*"]})
    box.add({".gitignore": ".venv\nnode_modules\n"})
    script = [call("Write", file_path=box.root / file, content=code.format(method)) for method in (wrong, right)]

    seen = converse(box, script)

    assert f"has no {wrong}" in seen.told(1)
    assert "(line 4)" in seen.told(1)
    assert [denial["tool_name"] for denial in seen.events[-1]["permission_denials"]] == ["Write"]
    assert box.read(file) == code.format(right)
