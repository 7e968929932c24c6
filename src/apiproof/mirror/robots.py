"""robots.txt as RFC 9309 has it. `urllib.robotparser` knows neither wildcards nor that the longest rule wins."""

from __future__ import annotations

from apiproof.mirror.address import escaped


class Robots:
    def __init__(self, text: str, agent: str) -> None:
        groups: dict[str, list[tuple[str, bool]]] = {}
        readers: set[str] = set()
        after_rule = False
        for line in text.splitlines():
            key, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            if key.lower() == "user-agent":
                readers, after_rule = set() if after_rule else readers, False
                if (name := value.partition("/")[0].lower()) in (agent, "*"):
                    readers.add(name)
                    groups.setdefault(name, [])
            elif key.lower() in ("allow", "disallow"):
                after_rule = True
                for name in readers if value else ():
                    groups[name].append((escaped(value), key.lower() == "allow"))
        self._rules = groups.get(agent, groups.get("*", []))

    def allow(self, path: str) -> bool:
        matching = ((len(pattern), allowed) for pattern, allowed in self._rules if _matches(pattern, path))
        return max(matching, default=(0, True))[1]


def _matches(pattern: str, path: str) -> bool:
    first, *rest = (f"{pattern[:-1]}\n" if pattern.endswith("$") else pattern).split("*")
    if not f"{path}\n".startswith(first):
        return False
    left = f"{path}\n"[len(first) :]
    for piece in filter(None, rest):
        _, found, left = left.partition(piece)
        if not found:
            return False
    return True
