"""What `status` and `gate --only calls` say about how far the calls were checked.

"No wrong calls" must never stand for "nothing was looked at".
"""

from __future__ import annotations

from apiproof.gate import shortfalls
from apiproof.gate.batch import Result
from apiproof.gate.wording import partly_checked
from apiproof.packages.protocol import Environment
from apiproof.project.root import CONFIG
from apiproof.support.text import listed, one_line

NONE_FOUND = "No wrong calls found."
SWITCHED_OFF = f"Calls are not checked, because apiproof.check_names is false in {CONFIG}"
_MOST_NAMES = 4


def is_conclusive(result: Result) -> bool:
    """One optional package that is not installed is ordinary. A checker that failed, or no packages at all, is not."""
    return not result.gaps and not lacks_an_environment(result)


def lacks_an_environment(result: Result) -> bool:
    return any(shortfalls.has_nothing_installed(environment) for environment in set(result.not_installed.values()))


def unchecked_lines(result: Result) -> list[str]:
    lines = [f"{partly_checked(gap)}." for gap in result.gaps]
    about_environments: dict[Environment, str] = {}
    names = set()
    for package, environment in result.not_installed.items():
        shortfall = shortfalls.not_installed(package, environment)
        if shortfall and shortfalls.has_nothing_installed(environment):
            about_environments.setdefault(environment, f"{shortfall.text}.")
        else:
            names.add(one_line(package.name, 60))
    lines += dict.fromkeys(about_environments.values())
    if names:
        lines.append(f"Not installed, so not checked: {listed(sorted(names), _MOST_NAMES)}.")
    return lines
