import json
import textwrap

ENDS = "done: {terminal: true}\nblocked: {terminal: true, failure: true}\n"


def add_loop(box, states, name="mine", top="", ends=ENDS):
    """It starts at its first state, and has those of the usual ends that it mentions."""
    states = textwrap.dedent(states).strip("\n") + "\n"
    states += "".join(end for end in ends.splitlines(True) if end.partition(":")[0] in states)
    head = f"name: {name}\ninitial: {states.partition(':')[0]}\n{top}\nstates:\n"
    box.add({f".loops/{name}.yaml": head + textwrap.indent(states, "  ")})


def runs(box):
    return sorted(path.parent for path in (box.root / ".loops/runs").glob("*/state.json"))


def events(box, *kinds, run=0):
    found = map(json.loads, (runs(box)[run] / "events.jsonl").read_text().splitlines())
    return [event for event in found if not kinds or event["event"].startswith(kinds)]


def entered(box, run=0):
    return [event["state"] for event in events(box, "state_enter", run=run)]
