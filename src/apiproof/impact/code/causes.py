"""Puts into words what a package replied."""

from __future__ import annotations

import re

from apiproof.calls.tsc.texts import package_files
from apiproof.calls.verdict import Fault, FaultKind, spelling_advice
from apiproof.impact.code.instances import NEW
from apiproof.impact.code.probing import Reply
from apiproof.impact.code.uses import Use
from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.node.specifiers import package_name
from apiproof.packages.package import Package
from apiproof.source.reference import INSTANCE, Reference
from apiproof.support import files
from apiproof.support.budget import UNLIMITED
from apiproof.support.text import one_line

_MOST_NAMES = 8


def fault_in_reply(reference: Reference, reply: Reply) -> Fault:
    existing = reference.names[: reply.depth]
    is_instance = not {INSTANCE, NEW}.isdisjoint(existing)
    owner = ".".join([reference.module, *(name for name in existing if name not in (INSTANCE, NEW, "default"))])
    if is_instance and reference.loader:
        owner += "()"
    if reply.depth < len(reference.names):
        name = reference.names[reply.depth]
        advice = one_line(reply.error) or spelling_advice(name, reply.others)
        kind = FaultKind.NO_MEMBER if is_instance else FaultKind.NO_ATTRIBUTE
        return Fault(kind, f"{owner}.{name}", f"{owner} has no {name}", advice)
    if keyword := reference.keyword:
        advice = one_line(reply.error) or spelling_advice(keyword, reply.others)
        return Fault(FaultKind.NO_KEYWORD, keyword, f"{owner}() takes no keyword {keyword}", advice)
    advice = f"It has: {', '.join(reply.others[:_MOST_NAMES])}." if reply.others else ""
    return Fault(FaultKind.NOT_CALLABLE, owner, f"{owner} {reply.error}", advice)


def reworded(fault: Fault, package: Package) -> tuple[str, str]:
    """The cause and the advice. The call check writes them to follow the name of an installed package."""
    cause = re.sub(r"^it(?= )", package.distribution, fault.description)
    return cause, fault.advice.replace("installed version", "new version")


def import_failure(use: Use, reply: Reply, sides: Sides) -> str:
    """Names the package whose code fails, which may be neither the one that is imported nor the one that moves."""
    cause = f"{use.reference.module} cannot be imported: {one_line(reply.error)}"
    if not reply.place:
        return cause
    path = reply.place.rpartition(":")[0]
    name = package_name(path) if use.reference.loader else path.removesuffix(".py").partition("/")[0]
    failing = sides.new.at(use.package.ecosystem, use.source.installed.scope).package(name or path)
    label = f"{failing.distribution} {failing.version or ''}".strip()
    return f"{cause.rstrip('.')}. It fails in {label}, at {reply.place}"


def old_release_mentions(word: str, package: Package, source: SourceFile, sides: Sides) -> bool:
    for folder in sides.old.at(package.ecosystem, source.installed.scope).sources(package):
        scripts, _ = package_files(folder, UNLIMITED)
        if any(word in files.peek(path) for path in scripts):
            return True
    return False
