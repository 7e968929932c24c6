"""Notes which packages a conversation writes code for. Without it, the report would only know of work that failed."""

from __future__ import annotations

from contextlib import suppress

from apiproof.lessons import events
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.source.code import Code
from apiproof.support.errors import Undecided


def installed_packages(path: str, code: Code, project: Project) -> list[Package]:
    origins = environments_of(project).origins(path, code)
    return list({origin.package: None for origin in origins if origin.package and origin.package.installed})


def log_write(path: str, code: Code, session: object, project: Project) -> None:
    place = {"conversation": events.conversation(session), "file": project.relative(path)}
    with suppress(OSError, Undecided):  # a log that cannot be written changes no answer
        for package in installed_packages(path, code, project):
            events.append(project, events.WORK, events.TOOL, **events.about(package), **place)
