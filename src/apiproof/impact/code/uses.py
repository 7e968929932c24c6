"""The project's uses of packages, and what both sides reply when they are asked about them."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from apiproof.calls.node.runtime import runtime_of
from apiproof.impact.code import probing
from apiproof.impact.code.conditional import OwnModules
from apiproof.impact.code.declarations import Declaration, declarations_in, decorations_in
from apiproof.impact.code.instances import instance_references
from apiproof.impact.code.members import member_references
from apiproof.impact.code.probing import Question, Reply, State
from apiproof.impact.sides import Side, Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.package import Package
from apiproof.source.code import only_declares_types
from apiproof.source.imports import Import
from apiproof.source.reference import INSTANCE, Reference
from apiproof.support.errors import Undecided

_NAMESPACE_DEPTH = 2  # after `import google`, it takes two more names to tell the package
_NO_REPLY = Reply(State.UNKNOWN)


@dataclass(frozen=True)
class Use:
    source: SourceFile
    reference: Reference
    package: Package  # as the old side has it
    question: Question

    @property
    def is_import(self) -> bool:
        reference = self.reference
        return not (reference.settled or reference.usage or (reference.loader and reference.names))


@dataclass(frozen=True)
class Replies:
    new: Reply
    old: Reply  # unknown if the new side gave no cause to ask

    @property
    def is_regression(self) -> bool:
        return self.old.state is State.PRESENT and self.new.state in (State.MISSING, State.BROKEN)


def find_uses(sources: list[SourceFile], in_reach: list[SourceFile], sides: Sides) -> dict[SourceFile, list[Use]]:
    """Those of third-party packages, installed or not."""
    by_environment: dict[Hashable, list[SourceFile]] = {}
    for source in in_reach:
        by_environment.setdefault(source.installed.identity, []).append(source)
    members: dict[SourceFile, list[Reference]] = {}
    for its_sources in by_environment.values():
        with suppress(Undecided):  # ty has failed, which the call check reports
            members |= member_references(its_sources, sides)
    own_modules = OwnModules(sources)
    conditions = {source: own_modules.conditional_references(source) for source in in_reach}
    return {source: _uses_in(source, members.get(source, []), conditions.get(source, {}), sides) for source in sources}


def _uses_in(source: SourceFile, members: list[Reference], conditions: dict[Reference, str], sides: Sides) -> list[Use]:
    if source.path.endswith(".pyi") or only_declares_types(source.path):
        return []
    environment = sides.old.at(source.code.ecosystem, source.installed.scope)

    @cache
    def package_of(module: str) -> Package | None:
        origin = environment.origins(Import(module, 1), source.path)[0]
        return origin.package if origin.is_a_use else None

    declarations = cache(partial(declarations_in, source.code))
    decorations = cache(partial(decorations_in, source.code))
    lines = source.code.text.split("\n")
    direct = source.code.references()
    if conditions:
        direct = [reference for reference in direct if reference.replace(is_guarded=False) not in conditions]
    uses = []
    for reference in dict.fromkeys([*direct, *conditions, *instance_references(source.code), *members]):
        module = reference.module
        if not reference.loader:
            module = ".".join([module, *reference.names[:_NAMESPACE_DEPTH]]).partition(f".{INSTANCE}")[0]
        package = package_of(module)
        if package and (question := _question(reference, source)):
            use = Use(source, reference, package, replace(question, condition=conditions.get(reference, "")))
            if reference.keyword and sides.is_moved(package):
                use = _as_declaration(use, declarations())
            elif reference.names and lines[reference.line - 1].lstrip().startswith("@") and sides.is_moved(package):
                use = _as_decoration(use, decorations())
            uses.append(use)
    return uses


def _as_decoration(use: Use, decorations: dict[tuple[int, str], tuple[str, str]]) -> Use:
    decoration = decorations.get((use.reference.line, use.reference.names[-1]))
    if decoration is None:
        return use
    arguments, parameters = decoration
    return replace(use, question=replace(use.question, arguments=arguments, decorated=parameters))


def _as_declaration(use: Use, declarations: dict[tuple[int, str, str], Declaration]) -> Use:
    reference = use.reference
    declaration = declarations.get((reference.line, reference.dotted.rpartition(".")[2], reference.keyword))
    if declaration is None:
        return use
    if declaration.is_sure_to_run:
        reference = reference.replace(is_guarded=False)
    return replace(use, reference=reference, question=replace(use.question, arguments=declaration.arguments))


def _question(reference: Reference, source: SourceFile) -> Question | None:
    environment = source.installed
    if not isinstance(environment, NodeEnvironment):
        return Question(reference.module, reference.names, reference.keyword)
    runtime = runtime_of(reference, source.path, environment.layout)
    may_be_a_type = runtime.has_types and reference.names and not reference.usage
    if may_be_a_type or environment.has_alias_for(reference.module):
        return None
    return Question(reference.module, reference.names, "", reference.loader, reference.usage, not runtime.is_plain_node)


def ask_both(uses: list[Use], sides: Sides, timeout: float) -> dict[Use, Replies]:
    """The new side is asked about all, and the old only about what the new has against it."""
    by_environment: dict[Hashable, list[Use]] = {}
    for use in uses:
        if _may_differ(use, sides):
            by_environment.setdefault(use.source.installed.identity, []).append(use)
    replies = {}
    for its_uses in by_environment.values():
        replies.update(_ask_in_one_environment(its_uses, sides, timeout))
    return replies


def _may_differ(use: Use, sides: Sides) -> bool:
    """A Python package may import one that it does not declare. An npm package that an overlay leaves be, cannot."""
    if not use.reference.loader:
        return use.package.installed or use.is_import
    old, new = (side.at(use.package.ecosystem, use.source.installed.scope) for side in (sides.old, sides.new))
    return use.package.installed and old.sources(use.package) != new.sources(use.package)


def _ask_in_one_environment(uses: list[Use], sides: Sides, timeout: float) -> dict[Use, Replies]:
    def ask(side: Side, asked: list[Use]) -> dict[Question, Reply]:
        questions = [use.question.about_module for use in asked] + [use.question for use in asked]
        environment = side.at(asked[0].package.ecosystem, asked[0].source.installed.scope)
        return probing.ask(environment, questions, sides.scratch, timeout)

    new = ask(sides.new, uses)
    doubted = {use.package for use in uses if use.package.installed and _raises_doubt(new[use.question])}
    old = ask(sides.old, [use for use in uses if use.package in doubted]) if doubted else {}
    if len({use.package for use in uses}) > 1:
        # Two packages may not get on in one process, so one that fails is tried again by itself.
        failing = {use.package for use in uses if _newly_fails_to_load(use.question, old, new)}
        for package in failing:
            new |= ask(sides.new, [use for use in uses if use.package == package])
    return {use: Replies(new[use.question], old.get(use.question, _NO_REPLY)) for use in uses}


def _raises_doubt(reply: Reply) -> bool:
    return reply.state in (State.MISSING, State.BROKEN, State.STUCK) or bool(reply.error or reply.warning)


def _newly_fails_to_load(question: Question, old: dict[Question, Reply], new: dict[Question, Reply]) -> bool:
    return new[question].state is State.BROKEN and old.get(question, _NO_REPLY).state is State.PRESENT
