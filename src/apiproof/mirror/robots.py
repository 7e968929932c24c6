"""A site's robots.txt. `urllib.robotparser` knows neither wildcards nor that the longest rule wins; Protego does."""

from __future__ import annotations

import re

from protego import Protego

_AGENT_LINE = re.compile(r"\s*user[-\s]*agent[:\s]+([^#/]*)", re.IGNORECASE)


class Robots:
    def __init__(self, text: str, agent: str) -> None:
        self._agent = agent
        lines = [_with_other_agents_merged(line, agent) for line in text.splitlines()]
        self._rules = Protego.parse("\n".join(lines))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._agent)


def _with_other_agents_merged(line: str, agent: str) -> str:
    """Protego copies each rule for each agent of its group, so a file that names many could fill the memory."""
    match = _AGENT_LINE.match(line)
    if match is None:
        return line
    name = match[1].strip().lower()
    if name in (agent, "*"):
        return f"User-agent: {name}"
    return "User-agent: other"
