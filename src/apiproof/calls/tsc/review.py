"""Turns the compiler's diagnostics on a file into problems, keeping only those that the packages' code bears out."""

from __future__ import annotations

from functools import cache, cached_property

from apiproof.calls.problem import Job, Problem
from apiproof.calls.tsc import arguments, codes, deprecations, exports, members, options
from apiproof.calls.tsc.checked_file import CheckedFile
from apiproof.calls.tsc.compiler import Program
from apiproof.calls.tsc.installed import Packages
from apiproof.calls.tsc.shapes import Shapes
from apiproof.calls.tsc.texts import Texts, TooLarge, project_files
from apiproof.calls.tsc.tree import Kind, Node, Tree
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.project.project import Project
from apiproof.support.budget import Budget
from apiproof.support.rpc import RequestFailed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json


class Reviewer:
    def __init__(self, project: Project, budget: Budget) -> None:
        self._project = project
        self._budget = budget
        self._packages = Packages(budget)
        self._shapes_in = cache(Shapes)

    def problems(
        self, job: Job, environment: NodeEnvironment, program: Program, path: str, text: str, diagnostics: list[Json]
    ) -> list[Problem]:
        if program.ask("getSyntacticDiagnostics", files=[path]):
            return []  # such as Flow's types, after which the compiler only guesses
        unsaved = Texts.of_text(job.path, job.code.text, self._budget)
        tree = Tree(program, path, text)
        shapes = self._shapes_in(program)
        file = CheckedFile(
            job, path, environment, program, tree, shapes, self._packages, lambda: [unsaved, self._saved]
        )
        places = _places(diagnostics, tree)
        doubted_calls = {_call_at(node, each) for node, each in places if each["code"] not in codes.DEPRECATED}
        problems = []
        for node, diagnostic in places:
            try:
                problems += _review(node, diagnostic, doubted_calls, file)
            except (TooLarge, RequestFailed):
                continue  # nothing is known about this one use
        return list(dict.fromkeys(problems))

    @cached_property
    def _saved(self) -> Texts:
        return Texts(project_files(self._project.top, self._budget), self._budget)


def _places(diagnostics: list[Json], tree: Tree) -> list[tuple[Node, Json]]:
    """The node that each is about. An object is given once, however many complaints there are about it."""
    places = {}
    for diagnostic in diagnostics:
        node = tree.node_at(diagnostic["pos"], diagnostic["end"])
        is_about_object = diagnostic["code"] in codes.BAD_OBJECT
        if is_about_object:
            node = options.outermost_literal(node)
        places[node, is_about_object or diagnostic["code"]] = node, diagnostic
    return list(places.values())


def _call_at(node: Node, diagnostic: Json) -> Node:
    """A complaint is on the callee, on an argument, which may itself be a call, or on several arguments."""
    is_on_several = node.start < diagnostic["pos"]
    candidates = [node, *node.ancestors()] if is_on_several else list(node.ancestors())
    return next((each for each in candidates if each.kind in (Kind.CALL, Kind.NEW)), node)


def _review(node: Node, diagnostic: Json, doubted_calls: set[Node], file: CheckedFile) -> list[Problem]:
    code = diagnostic["code"]
    if code in codes.BAD_OBJECT:
        return options.review(node, file)
    if code in codes.NO_MEMBER:
        return members.review(node, file)
    if file.is_guarded(node):
        return []
    if code in codes.NO_EXPORT:
        return exports.review(node, file)
    if code in codes.DEPRECATED:
        return deprecations.review(node, diagnostic, doubted_calls, file)
    return arguments.review(_call_at(node, diagnostic), file)
