"""What the plugin costs the model's context."""

import json

from tests.helpers.client import call, converse
from tests.helpers.lessons import plant


def sizes(box, script, **options):
    """Of each request, in characters."""
    requests = converse(box, script, **options).requests
    return [len(json.dumps([it["system"], it["tools"], it["messages"]], ensure_ascii=False)) for it in requests]


def test_at_most_3000_characters_when_idle_and_nothing_for_an_edit_that_needs_nothing(box):
    box.run("init", "--lessons")
    for number in range(60):
        box.record(f"package-{number} and what it does", status=("proven", "stale", "refuted")[number % 3])
        plant(box, f"rule-{number}", steps=["Do it this way, and not that way, whenever it comes up."])
    box.commit()

    def script(name):
        return [call("Write", file_path=box.root / name, content="import os\n")]

    bare, loaded = sizes(box, script("a.py"), plugin=None), sizes(box, script("b.py"))
    print(bare, loaded)
    assert 0 < loaded[0] - bare[0] <= 3000
    assert loaded[1] - loaded[0] == bare[1] - bare[0]
