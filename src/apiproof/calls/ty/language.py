"""When a write needs ty, and how it is started."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable

    from apiproof.calls.problem import Job, Session
    from apiproof.packages.protocol import Environment
    from apiproof.project.project import Project
    from apiproof.support.budget import Budget

NAME = "ty"


def is_needed(job: Job, environment: Environment) -> bool:
    return False


def session_key(environment: Environment) -> Hashable:
    return environment.folder


def open_session(environment: Environment, project: Project, budget: Budget) -> Session:
    raise NotImplementedError
