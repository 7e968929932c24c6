import json
import textwrap

ENDS = "done: {terminal: true}\nblocked: {terminal: true, failure: true}\n"


def add_loop(box, states, name="mine", top="", ends=ENDS):
    """The loop starts at its first state, and gets those of `ends` that its states mention."""
    states = textwrap.dedent(states).strip("\n") + "\n"
    mentioned_ends = [end for end in ends.splitlines(keepends=True) if _first_key(end) in states]
    states += "".join(mentioned_ends)
    head = f"name: {name}\ninitial: {_first_key(states)}\n{top}\nstates:\n"
    box.add({f".loops/{name}.yaml": head + textwrap.indent(states, "  ")})


def _first_key(yaml_text):
    return yaml_text.partition(":")[0]


def runs(box):
    return sorted(path.parent for path in (box.root / ".loops/runs").glob("*/state.json"))


def events(box, *prefixes, run=0):
    """A run's events: all of them, or those whose name starts with one of the prefixes."""
    lines = (runs(box)[run] / "events.jsonl").read_text().splitlines()
    logged = [json.loads(line) for line in lines]
    if not prefixes:
        return logged
    return [event for event in logged if event["event"].startswith(prefixes)]


def entered(box, run=0):
    return [event["state"] for event in events(box, "state_enter", run=run)]
