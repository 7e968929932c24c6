"""What an installed package has under a dotted name: its signature and summary, or its members."""

from __future__ import annotations

from apiproof.calls.node.describe import describe as describe_exports
from apiproof.calls.python.describe import describe as describe_python
from apiproof.calls.tsc.describe import describe as describe_typings
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support.errors import Undecided


def describe(dotted: str, environment: Environment, project: Project) -> list[str]:
    """Lines of other people's text. There are none if the name leads to nothing that is installed."""
    if environment.ecosystem == PYPI:
        return describe_python(dotted, environment) or []
    try:
        lines = describe_typings(dotted, environment, project)
    except Undecided:
        lines = None  # without the checker, the package's own code still gives its exports
    return lines or describe_exports(dotted, environment) or []
