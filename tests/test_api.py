import pytest

import apiproof


def test_the_api_returns_what_the_commands_print(box):
    box.record("httpx", days=40)
    assert apiproof.check("httpx", box.root) == box.json("check", "httpx")
    assert apiproof.list_records(box.root) == box.json("list")
    assert apiproof.check("other", box.root) is None
    box.add({".ll/ll-config.json": "{"})
    with pytest.raises(apiproof.Undecided, match="not valid JSON"):
        apiproof.check("httpx", box.root)
