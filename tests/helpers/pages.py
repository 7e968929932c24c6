"""Reads the commands, and the output that is shown for them, out of a page of the docs."""

import re
from dataclasses import dataclass

from tests.helpers import tools


@dataclass
class Step:
    command: str
    shown: list[str] | None = None  # None if the page shows no output for it


def blocks_in(page):
    """The language and the text of each fenced block."""
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", (tools.CHECKOUT / page).read_text())


def steps_in(page):
    steps = []
    for language, text in blocks_in(page):
        if language == "sh":
            steps += [Step(command) for command in _commands(text)]
        elif language == "console":
            for transcript in re.split(r"(?m)^\$ ", text)[1:]:
                command, *shown = transcript.splitlines()
                steps.append(Step(command, shown))
    return steps


def _commands(script):
    """Each is a line, or a line with its here-document."""
    commands = re.findall(r"(?ms)^[^\n]*<<'EOF'\n.*?^EOF$|^[^\n]+", script)
    return [command if "\n" in command else command.partition(" #")[0].strip() for command in commands]


def pattern_for(shown):
    """In shown output, … stands for text that is left out."""
    parts = "\n".join(shown).split("…")
    return re.compile(".*?".join(map(re.escape, parts)), re.DOTALL)
