"""Turns what ty proposes about one file into problems, keeping only those that our own reading confirms."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from apiproof.calls.problem import Job, Problem
from apiproof.calls.python.deprecations import deprecation_of
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.modules import Modules, OutOfTime
from apiproof.calls.python.signatures import CallShape, call_fault, methods_of
from apiproof.calls.ty import syntax
from apiproof.calls.ty.advice import member_advice
from apiproof.calls.ty.lineage import Lineage, lineage_of
from apiproof.calls.ty.locator import Located, Locator
from apiproof.calls.ty.receivers import Receiver, Receivers
from apiproof.calls.ty.server import Diagnostic, Place, TyServer
from apiproof.calls.ty.surroundings import Surroundings
from apiproof.calls.ty.suspects import Suspect
from apiproof.calls.ty.veto import Subject, Veto, removal_advice
from apiproof.calls.verdict import Fault, FaultKind
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.installed import site_folders
from apiproof.project.project import Project
from apiproof.source.imports import Import
from apiproof.source.python.references import is_guarded_at, is_in_guarded_code, parse
from apiproof.support.budget import Budget
from apiproof.support.rpc import ServerTooSlow
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target


class Use(Struct):
    """A place in the user's code that ty, or a glance at a definition, has doubts about."""

    job: Job
    path: str  # under which ty knows the file
    nodes: list[ast.AST]  # from the module down to the attribute or the call

    def is_guarded(self, line: int, name: str) -> bool:
        return is_guarded_at(self.job.code.text, line, name)


class Judge:
    def __init__(self, server: TyServer, environment: PythonEnvironment, project: Project, budget: Budget) -> None:
        assert environment.prefix
        assert environment.installed
        self._server = server
        self._environment = environment
        self._project = project
        self._lookup = Lookup(Modules(environment.prefix, environment.installed.sources(), budget))
        self._locator = Locator(self._lookup, site_folders(environment.prefix))
        self._receivers = Receivers(server, self._locator)
        unsaved = {path: text for path, text in server.texts.items() if not self._locator.module_name(path)}
        self._veto = Veto(Surroundings(environment, project, budget, unsaved))
        self._lineages: dict[tuple[tuple[str, str], ...], Lineage] = {}

    def problems(self, job: Job, path: str, diagnostics: list[Diagnostic], suspects: list[Suspect]) -> list[Problem]:
        try:
            suspects = [suspect for suspect in map(self._after_reading, suspects) if suspect]
            tree = parse(job.code.text) if diagnostics or suspects else None
            return self._problems(Use(job, path, [tree]), diagnostics, suspects) if tree else []
        except OutOfTime:
            raise ServerTooSlow("had findings that could not be confirmed in time") from None

    def _after_reading(self, suspect: Suspect) -> Suspect | None:
        """What doubt remains once the method is read. That is much quicker than finding out about the receiver."""
        methods = self._locator.methods_at(suspect.definition)
        if not methods:
            return None
        shape = CallShape(0, suspect.odd_keywords, has_star=True, has_double_star=True)
        refuses = bool(suspect.odd_keywords and call_fault(self._lookup, methods, shape, "", is_bound=True))
        is_deprecated = suspect.may_be_deprecated and deprecation_of(self._lookup, methods) is not None
        if not refuses and not is_deprecated:
            return None
        return suspect.replace(may_be_deprecated=is_deprecated, odd_keywords=suspect.odd_keywords if refuses else ())

    def _problems(self, file: Use, diagnostics: list[Diagnostic], suspects: list[Suspect]) -> list[Problem]:
        job, path, tree = file.job, file.path, file.nodes[0]
        questions: dict[tuple[str, ast.AST], Callable[[], Problem | None]] = {}
        for diagnostic in diagnostics:
            nodes = syntax.path_to(tree, diagnostic.start, diagnostic.end)
            if diagnostic.rule == "missing-attribute":
                questions["member", nodes[-1]] = partial(self._missing_member, Use(job, path, nodes))
            elif diagnostic.rule == "deprecated":
                questions["deprecation", nodes[-1]] = partial(
                    self._deprecation, Use(job, path, nodes), diagnostic.message
                )
            elif call := syntax.down_to_the_call(nodes, is_in_arguments=diagnostic.rule not in _ABOUT_THE_WHOLE_CALL):
                questions["call", call[-1]] = partial(self._wrong_call, Use(job, path, call))
        for suspect in suspects:
            nodes = syntax.path_to(tree, suspect.place, suspect.place.replace(column=suspect.place.column + 1))
            if not isinstance(nodes[-1], ast.Attribute) or not syntax.is_called(nodes):
                continue
            if suspect.odd_keywords:
                use = Use(job, path, nodes[:-1])
                questions.setdefault(("call", nodes[-2]), partial(self._wrong_call, use, keywords_only=True))
            if suspect.may_be_deprecated:
                questions.setdefault(
                    ("deprecation", nodes[-1]), partial(self._deprecation, Use(job, path, nodes), None)
                )
        answers = [answer() for answer in questions.values()]
        return [problem for problem in answers if problem]

    def _missing_member(self, use: Use) -> Problem | None:
        attribute = use.nodes[-1]
        if not isinstance(attribute, ast.Attribute) or not isinstance(attribute.ctx, ast.Load):
            return None
        name, line = attribute.attr, attribute.end_lineno or attribute.lineno
        if name.startswith("_") or not use.job.covers(line, line) or use.is_guarded(line, name):
            return None
        subjects = self._subjects(attribute.value, use)
        is_called = syntax.is_called(use.nodes)
        if is_called and not subjects:
            subjects = self._subjects_among(self._receivers.of_class_object(attribute.value, use.path), use)
        if not subjects or any(self._veto.may_have(subject, name, is_called=is_called) for subject in subjects):
            return None
        subject = subjects[0]
        advice = removal_advice(subject, name) or member_advice(self._lookup, subject.lineage, name)
        # On the project's own subclass, the name may be one of the project's that is yet to be written.
        own_classes = subject.receiver.own_classes
        may_be_own = bool(own_classes) and not advice
        if may_be_own and not is_called:
            return None
        is_complete = use.job.is_whole and all(syntax.is_same_file(cls.path, use.path) for cls in own_classes)
        owner = self._locator.public_name(subject.receiver.bases[0])
        fault = Fault(FaultKind.NO_MEMBER, f"{owner}.{name}", f"{owner} has no {name}", advice, about=owner)
        return Problem(line, subject.packages[0], fault, is_tentative=may_be_own and not is_complete)

    def _wrong_call(self, use: Use, *, keywords_only: bool = False) -> Problem | None:
        call = use.nodes[-1]
        assert isinstance(call, ast.Call)
        if not isinstance(call.func, ast.Name | ast.Attribute):
            return None
        found = self._fault_of_method(call, use) or self._fault_of_function(call, use)
        if found is None:
            return None
        package, fault = found
        name, line = syntax.last_word(call.func), call.func.end_lineno or call.lineno
        if use.is_guarded(line, name) or (keywords_only and fault.kind is not FaultKind.NO_KEYWORD):
            return None
        for keyword in call.keywords:
            if fault.kind is FaultKind.NO_KEYWORD and keyword.arg == fault.name:
                line = keyword.lineno
                if is_in_guarded_code(use.job.code.text, line, fault.name) or not use.job.covers(line, line):
                    return None
        return Problem(line, package, fault)

    def _fault_of_method(self, call: ast.Call, use: Use) -> tuple[Package, Fault] | None:
        if not isinstance(call.func, ast.Attribute):
            return None
        method = call.func.attr
        faults = []
        for subject in self._subjects(call.func.value, use):
            fault = self._fault_in_subject(subject, method, call)
            if fault is None:
                return None
            faults.append((subject.packages[0], fault))
        return faults[0] if faults else None

    def _fault_in_subject(self, subject: Subject, method: str, call: ast.Call) -> Fault | None:
        methods = self._methods(subject, method)
        if not methods:
            return None
        shown = f"{self._locator.public_name(subject.receiver.bases[0])}.{method}"
        fault = call_fault(self._lookup, methods, _shape_of(call), shown, is_bound=True)
        if fault is None:
            return None
        keyword = fault.name if fault.kind is FaultKind.NO_KEYWORD else None
        return None if self._veto.may_be_overridden(subject, method, keyword) else fault

    def _fault_of_function(self, call: ast.Call, use: Use) -> tuple[Package, Fault] | None:
        """Of a module's function, of a class, or of a method that is called on its class."""
        assert isinstance(call.func, ast.Name | ast.Attribute)
        callee = self._callee(call.func, use)
        if callee is None:
            return None
        located, method = callee
        targets, shown = list(located.targets), self._locator.public_name(located)
        if method:
            targets, shown = self._lookup.follow(targets, (method,)), f"{shown}.{method}"
        package = self._package_of(located.module, use)
        fault = call_fault(self._lookup, targets, _shape_of(call), shown, is_bound=False) if targets else None
        return (package, fault) if package and fault else None

    def _callee(self, function: ast.Name | ast.Attribute, use: Use) -> tuple[Located, str] | None:
        """What is called, and the method's name if it is called on a class."""
        if isinstance(function, ast.Attribute):
            owner = function.value
            if not isinstance(owner, ast.Name | ast.Attribute):
                return None
            if not self._receivers.type_text(owner, use.path).startswith("<module"):
                located = self._definition(owner, use)
                return (located, function.attr) if located and located.classes else None
        if located := self._definition(function, use):
            return located, ""
        return None

    def _definition(self, name: ast.Name | ast.Attribute, use: Use) -> Located | None:
        """A variable or a parameter that holds a class may hold a subclass, so only names of definitions count."""
        places = self._server.definitions(syntax.name_place(use.path, name))
        located = [self._locator.at(place) for place in places]
        named = [candidate for candidate in located if candidate]
        if named and all(self._locator.module_name(place.path) for place in places):
            return named[0] if len({(one.module, one.name) for one in named}) == 1 else None
        return self._only_base_of(places[0]) if places and len(set(places)) == 1 else None

    def _only_base_of(self, place: Place) -> Located | None:
        """The package's class whose constructor and methods the project's class inherits, if it adds none."""
        receiver = self._receivers.of_class(place, is_exact=lambda: True)
        if receiver is None or len(receiver.bases) != 1 or self._lineage(receiver).is_generated:
            return None
        for cls in receiver.own_classes:
            if cls.node.decorator_list or cls.node.keywords or cls.mentions("__init__") or cls.mentions("__new__"):
                return None
        return receiver.bases[0]

    def _deprecation(self, use: Use, message: str | None) -> Problem | None:
        """`message` is ty's, if the member is marked as PEP 702 has it. Names in modules are for reading to find."""
        attribute = use.nodes[-1]
        if not isinstance(attribute, ast.Attribute):
            return None
        name, line = attribute.attr, attribute.end_lineno or attribute.lineno
        subjects = self._subjects(attribute.value, use)
        if len(subjects) != 1 or not use.job.covers(line, line) or use.is_guarded(line, name):
            return None
        subject = subjects[0]
        if any(cls.mentions(name) for cls in subject.receiver.own_classes):
            return None
        advice = deprecation_of(self._lookup, self._methods(subject, name))
        if message and not advice:
            _, _, advice = message.partition("deprecated: ")
        if advice is None:
            return None
        dotted = f"{self._locator.public_name(subject.receiver.bases[0])}.{name}"
        return Problem(
            line, subject.packages[0], Fault(FaultKind.DEPRECATED, dotted, f"{dotted} is deprecated", advice)
        )

    def _methods(self, subject: Subject, name: str) -> list[Target]:
        """Empty if it cannot be told which method an instance has under that name."""
        if len(subject.receiver.bases) != 1:
            return []
        methods: list[Target] = []
        for cls in subject.receiver.bases[0].classes:
            of_class = methods_of(self._lookup, cls, name)
            if not of_class:
                return []
            methods += of_class
        return methods

    def _subjects(self, expression: ast.expr, use: Use) -> list[Subject]:
        """Empty unless the value is surely an instance of a package's class."""
        return self._subjects_among(self._receivers.of(expression, use.path, use.nodes), use)

    def _subjects_among(self, receivers: list[Receiver] | None, use: Use) -> list[Subject]:
        subjects = []
        for receiver in receivers or []:
            lineage = self._lineage(receiver)
            packages = [self._package_of(cls.file.module.name, use) for cls in lineage.classes]
            if not packages[0]:
                return []
            distinct = list(dict.fromkeys(package for package in packages if package))
            subjects.append(Subject(receiver, lineage, distinct, self._imported_packages(use.job)))
        return subjects

    def _lineage(self, receiver: Receiver) -> Lineage:
        key = tuple((base.module, base.name) for base in receiver.bases)
        if key not in self._lineages:
            classes = []
            for base in receiver.bases:
                classes += base.classes
            self._lineages[key] = lineage_of(self._lookup, classes)
        return self._lineages[key]

    def _package_of(self, module: str, use: Use) -> Package | None:
        return self._environment.origins(Import(module, 1), use.job.path)[0].package

    def _imported_packages(self, job: Job) -> list[Package]:
        origins = environments_of(self._project).origins(job.path, job.code)
        return [origin.package for origin in origins if origin.package]


_ABOUT_THE_WHOLE_CALL = ("missing-argument", "no-matching-overload")


def _shape_of(call: ast.Call) -> CallShape:
    starred = [argument for argument in call.args if isinstance(argument, ast.Starred)]
    return CallShape(
        positional=len(call.args) - len(starred),
        keywords=tuple(keyword.arg for keyword in call.keywords if keyword.arg),
        has_star=bool(starred),
        has_double_star=any(keyword.arg is None for keyword in call.keywords),
    )
