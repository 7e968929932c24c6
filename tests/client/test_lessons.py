"""One story in the real client: an error, its fix, a lesson, three uses, a rule, and the same mistake denied."""

import json

from tests.helpers.client import USER_SAYS_YES, call, converse
from tests.helpers.lessons import PROPOSAL, RIGHT, WRONG, lessons, log, switch_on


def test_a_mistake_becomes_a_rule(box):
    switch_on(box, "block")

    def coding(file, code):
        return [
            call("Write", file_path=box.root / file, content=code),
            call("Bash", command=f".venv/bin/python {file}"),
        ]

    def proposing(_):
        proposal = {**PROPOSAL, "evidence": [event["id"] for event in log(box, "failure", "fix")]}
        return call("Write", file_path=box.root / ".ll/lessons/drafts/proxy.json", content=json.dumps(proposal))

    script = [*coding("app.py", WRONG), *coding("app.py", RIGHT), call("Skill", skill="apiproof:learn")]
    script += [call("Bash", command="apiproof lessons candidates"), proposing]
    script += [
        call("Bash", command="apiproof lessons propose .ll/lessons/drafts/proxy.json && apiproof lessons verify")
    ]
    seen = converse(box, script, "--allowedTools", "Bash", "Skill")
    assert all(part in seen.told() for part in ("## 2. Decide", "Verified; seen 1 time", "its stage is lesson"))
    name = lessons(box)[0]["id"]

    for file in ("a.py", "b.py", "c.py"):
        tell = call("Bash", command=f"apiproof lessons outcome {name} --reason 'with proxy= the client was built'")
        seen = converse(box, [*coding(file, RIGHT), tell], "--allowedTools", "Bash", prompt="Add an httpx client.")
        assert ("Pass proxy=, not proxies=" in seen.told(0), "Success" in seen.told()) == (True, True)

    approve = [call("Bash", command=f"apiproof lessons approve {name}")]
    converse(box, approve, "--allowedTools", "Bash")
    assert [lessons(box)[0][key] for key in ("stage", "approved_by")] == ["rule", None]
    converse(box, approve, *USER_SAYS_YES)

    seen = converse(box, coding("again.py", WRONG)[:1])
    assert ("Pass proxy=" in seen.told(0), f"breaks the rule {name}" in seen.told()) == (True, True)
    assert not (box.root / "again.py").exists()
    assert {row["result"] for row in box.json("lessons", "report", "--json")["health"]} == {"ok"}
