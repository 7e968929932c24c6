"""When a write needs ty, and how it is started."""

from __future__ import annotations

import builtins
import re

from apiproof.packages.python.environment import PythonEnvironment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.problem import Job, Session
    from apiproof.packages.protocol import Environment
    from apiproof.project.project import Project
    from apiproof.support.budget import Budget

NAME = "ty"
_DEFINITIONS = ("def ", "async def ", "class ")
_CHAIN = r"(?<![\w.])([^\W\d]\w*)((?:\.\w+)*)(\()?"  # a variable, its attributes, and whether it is called
_ATTRIBUTE_OF_A_RESULT = r"(?:^|[)\]] ?)\.[^\W\d]"
_ARGUMENT_ON_ITS_OWN_LINE = r"\w+=[^= ]|.*[^\W_].*,$"
_KEYWORDS_BEFORE_BRACKETS = {"if", "in", "not", "and", "or", "return", "yield", "assert", "while", "await", "else"}


def is_needed(job: Job, environment: Environment) -> bool:
    if session_key(environment) is None or job.path.endswith(".pyi"):
        return False
    standard_names: set[str] = set()
    modules: set[str] = set()
    may_reach_a_package = False
    for statement in job.code.imports():
        if environment.is_standard(statement.module):
            standard_names.update(statement.bound)
        else:
            may_reach_a_package = True
            if not statement.members:
                modules.update(statement.bound)
    if not may_reach_a_package:
        return False
    lines = job.code.text.split("\n")
    if job.lines is not None:
        lines = [lines[number - 1] for number in job.lines]
    distinct_lines = dict.fromkeys(map(str.strip, lines))
    return any(_may_use_a_value(line, standard_names, modules) for line in distinct_lines)


def _may_use_a_value(line: str, standard_names: set[str], modules: set[str]) -> bool:
    """Whether the line has a call or an attribute that reading packages cannot settle. In doubt it has."""
    if line.startswith(("#", "import ", "from ")):
        return False
    if line.startswith(_DEFINITIONS):
        _, _, line = line.partition("(")
    elif re.match(_ARGUMENT_ON_ITS_OWN_LINE, line):
        return True
    if re.search(_ATTRIBUTE_OF_A_RESULT, line):
        return True
    for variable, attributes, bracket in re.findall(_CHAIN, line):
        if variable in standard_names or variable in _KEYWORDS_BEFORE_BRACKETS:
            continue
        if bracket and (attributes or not hasattr(builtins, variable)):
            return True
        settled_by_reading = 1 if variable in modules else 0
        if attributes.count(".") > settled_by_reading:
            return True
    return False


def session_key(environment: Environment) -> str | None:
    assert isinstance(environment, PythonEnvironment)
    return environment.prefix


def open_session(environment: Environment, project: Project, budget: Budget) -> Session:
    from apiproof.calls.ty.session import TySession

    assert isinstance(environment, PythonEnvironment)
    return TySession(environment, project, budget)
