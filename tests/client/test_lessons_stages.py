"""In the real client: a mistake from before the plugin is extracted, piloted in a teammate's clone, and then denied."""

import json

from tests.helpers.client import USER_SAYS_YES, call, converse
from tests.helpers.lessons import (
    PACKAGES,
    RIGHT,
    WRONG,
    at_a_terminal,
    log,
    outcome,
    propose,
    switch_on,
    write_and_run,
)
from tests.helpers.sandbox import Sandbox

RUN = call("Bash", command=".venv/bin/python app.py")


def mending(box):
    return [RUN, call("Edit", file_path=box.root / "app.py", old_string="proxies", new_string="proxy"), RUN]


def transcripts(box):
    return sorted((box.folder / "user/.claude/projects").rglob("*.jsonl"))


def test_a_past_mistake_is_piloted_and_then_denied(box):
    box.use_python(*PACKAGES)
    script = [call("Write", file_path=box.root / "app.py", content=WRONG), *mending(box)]
    converse(box, script, "--allowedTools", "Bash", plugin=None)
    switch_on(box, "block")
    [transcript] = transcripts(box)

    refusals = [box.run("lessons", "extract"), at_a_terminal(box, "extract", typed="n")]
    assert [(done.returncode, str(transcript) in done.stderr) for done in refusals] == [(2, True), (1, True)]
    assert log(box) == []
    assert "added 2 events" in at_a_terminal(box, "extract").stdout
    assert "added 0 events" in at_a_terminal(box, "extract").stdout
    name = propose(box)["lesson"]["id"]
    box.json("lessons", "verify", name, "--json")
    converse(box, [call("Bash", command=f"apiproof lessons approve {name} --pilot")], *USER_SAYS_YES)
    box.commit()

    (box.folder / "teammate").mkdir()
    teammate = Sandbox(box.folder / "teammate")
    teammate.git("pull", "-q", str(box.root))
    seen = converse(teammate, [call("Write", file_path=teammate.root / "piloted.py", content=WRONG)])
    assert (f"breaks the rule {name}" in seen.told(), (teammate.root / "piloted.py").exists()) == (True, True)

    for session in "abc":
        _, after_run = write_and_run(box, RIGHT, session, f"{session}.py")
        assert "lessons outcome" in after_run.context
        outcome(box, name, session)
    assert "It denies in block mode" in at_a_terminal(box, "approve", name).stdout
    box.commit()
    teammate.git("pull", "-q", str(box.root))
    seen = converse(teammate, [call("Write", file_path=teammate.root / "denied.py", content=WRONG)])
    assert (f"breaks the rule {name}" in seen.told(), (teammate.root / "denied.py").exists()) == (True, False)


def test_extract_gives_the_events_that_the_hooks_gave(box):
    switch_on(box)
    box.add({"app.py": WRONG})
    undo = call("Write", file_path=box.root / "app.py", content=WRONG)
    subagent = call("Agent", description="Look", prompt="Never use tabs.", run_in_background=False)
    script = [call("Read", file_path=box.root / "app.py"), *mending(box), undo, subagent]
    script += [call("Bash", command="API_TOKEN=hunter2hunter2 .venv/bin/python app.py")]
    converse(box, script, "--allowedTools", "Bash", "Agent", prompt="Mend it. From now on, use spaces.")
    from_hooks = log(box)
    assert [event["kind"] for event in from_hooks] == ["preference", "failure", "fix", "rollback", "failure"]
    main, subagents = sorted(transcripts(box), key=lambda path: "subagents" in path.parts)
    assert box.json("lessons", "extract", main, subagents, "--json")["added"] == 0

    (box.root / ".ll/lessons/events.jsonl").unlink()
    box.add({"app.py": "import httpx\nimport yaml\nyaml.safe_load('')\n"})
    prompt = next(row for row in map(json.loads, main.read_text().splitlines()) if row["type"] == "user")
    notification = {"content": "<task-notification>Done. Always skip the tests.</task-notification>"}
    rows = [{**prompt, "uuid": "1", "message": notification}, {**prompt, "uuid": "2", "cwd": str(box.folder)}]
    bad_lines = ['{"type": "user"', '{"type": "from the future"}', "[1]", '{"type": "user", "message": 3}']
    lines = [*bad_lines, *main.read_text().splitlines(), *map(json.dumps, rows)]
    main.write_text("\ufeff" + "\r\n".join(lines))
    summary = json.loads(at_a_terminal(box, "extract", "--json").stdout)
    assert [summary[key] for key in ("transcripts", "skipped", "other_projects")] == [2, 4, 1]

    def essence(events):
        return [{key: event[key] for key in event.keys() - {"id", "of", "ts", "extracted"}} for event in events]

    *from_main, from_subagent = log(box)
    assert essence(from_main) == essence(from_hooks[:3])
    # The sub-agent's transcript does not have the file, so only its traceback tells what was on the line.
    assert essence([{**from_subagent, "digest": from_hooks[-1]["digest"]}]) == essence(from_hooks[-1:])
    assert "hunter2" not in box.read(".ll/lessons/events.jsonl")
