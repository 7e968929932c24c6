"""Where the values in a statement come from: the package, a stand-in for it, or neither.

Nothing of the proof's may run here. `isinstance` can ask an object for its `__class__`, hence `issubclass(type(…))`.
"""

from __future__ import annotations

import ast
import inspect
from enum import IntEnum
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType
from typing import Iterable, NamedTuple

from .job import Package
from .source import constant_value, last_name, receiver_name

UNKNOWN = object()
_MOCK_MAKERS = {"patch", "Mock", "MagicMock", "AsyncMock", "NonCallableMock", "PropertyMock", "create_autospec"}
_MOCK_HISTORY = (
    "assert_",
    "called",
    "call_count",
    "call_args",
    "mock_calls",
    "method_calls",
    "await_count",
    "await_args",
)
_PACKAGE_LOOKUPS = {
    "import_module",
    "__import__",
    "importorskip",
    "find_spec",
    "version",
    "metadata",
    "distribution",
    "files",
}
_SUBPROCESS_MODULES = {"subprocess", "asyncio.subprocess"}
_STAND_IN_PREFIXES = ("Fake", "Mock", "Stub", "Dummy")


class Origin(IntEnum):
    """In an expression the highest wins, so a mock's answer is not redeemed by naming the package beside it."""

    NEITHER = 0
    NAMED = 1  # a module, class or function of the package
    FAKE = 2  # a stand-in, or what one gave
    REAL = 3  # what the package gave


class _Evaluation(NamedTuple):
    origin: Origin
    value: object = UNKNOWN  # known if it can be had without running anything


class Origins:
    def __init__(self, packages: list[Package]) -> None:
        modules, distributions = [], []
        for package in packages:
            modules += package.modules
            distributions += package.distributions
        self._module_prefixes = tuple(f"{module}." for module in modules)
        self._distributions = {name.lower() for name in distributions}
        self.begin({})

    def begin(self, variables: dict[str, Origin]) -> None:
        """Forget the last test, and start from these variables."""
        self.variables = dict(variables)
        self.replaced_attributes: set[str] = set()  # of the package, which the proof has set
        self._called_mock_ids: set[int] = set()  # of those that the proof itself has called

    def is_package(self, module: object) -> bool:
        return isinstance(module, str) and f"{module}.".startswith(self._module_prefixes)

    def of(self, node: ast.AST, frame: FrameType) -> Origin:
        """Also notes the mocks that the node calls, and the attributes that it replaces."""
        return self._evaluate(node, frame).origin

    def highest(self, nodes: Iterable[ast.AST], frame: FrameType) -> Origin:
        origin = Origin.NEITHER
        for node in nodes:
            origin = max(origin, self.of(node, frame))
        return origin

    def value_of(self, node: ast.AST, frame: FrameType) -> object:
        return self._evaluate(node, frame).value

    def note_assignment(self, owner: ast.AST, attribute: str, frame: FrameType) -> None:
        """It replaces a part of the package if the owner is a module or class of it, and not the test's own object."""
        origin, value = self._evaluate(owner, frame)
        if origin is Origin.NAMED and issubclass(type(value), (ModuleType, type)):
            self.replaced_attributes.add(attribute)

    def _evaluate(self, node: ast.AST, frame: FrameType) -> _Evaluation:
        if isinstance(node, ast.Name):
            return self._variable(node.id, frame)
        if isinstance(node, ast.Attribute):
            return self._attribute(node, frame)
        if isinstance(node, ast.Call):
            return self._call(node, frame)
        return _Evaluation(self.highest(ast.iter_child_nodes(node), frame))

    def _variable(self, name: str, frame: FrameType) -> _Evaluation:
        value = frame.f_locals.get(name, frame.f_globals.get(name, UNKNOWN))
        assigned = self.variables.get(name, Origin.NEITHER)
        if assigned is Origin.FAKE or _is_mock(value):
            return _Evaluation(Origin.FAKE, value)
        return _Evaluation(max(assigned, self._of_value(value)), value)

    def _attribute(self, node: ast.Attribute, frame: FrameType) -> _Evaluation:
        origin, owner = self._evaluate(node.value, frame)
        if _is_mock(owner):
            # A mock that only the package called is a witness, not a stand-in.
            if node.attr.startswith(_MOCK_HISTORY) and id(owner) not in self._called_mock_ids:
                return _Evaluation(Origin.NEITHER)
            return _Evaluation(Origin.FAKE, owner)
        value = UNKNOWN
        if owner is not UNKNOWN:
            value = inspect.getattr_static(owner, node.attr, UNKNOWN)
        is_replaced = origin is not Origin.NEITHER and node.attr in self.replaced_attributes
        if origin is Origin.FAKE or _is_mock(value) or is_replaced:
            return _Evaluation(Origin.FAKE, value)
        return _Evaluation(max(origin, self._of_value(value)), value)

    def _call(self, call: ast.Call, frame: FrameType) -> _Evaluation:
        if self._installs_stand_in(call, frame):
            return _Evaluation(Origin.FAKE)
        origin, callee = self._evaluate(call.func, frame)
        if origin is Origin.FAKE:
            self._called_mock_ids.add(id(callee))
            if _is_mock(callee):  # what a mock returns is a mock
                return _Evaluation(Origin.FAKE, callee)
            return _Evaluation(Origin.FAKE)
        if origin is not Origin.NEITHER or _starts_a_program(call, callee) or self._looks_up_package(call):
            if issubclass(type(callee), type):  # a class stands for the instance that it makes
                return _Evaluation(Origin.REAL, callee)
            return _Evaluation(Origin.REAL)
        if is_stand_in_class(callee):
            return _Evaluation(Origin.FAKE)
        return _Evaluation(self.highest([*call.args, *call.keywords], frame))

    def _installs_stand_in(self, call: ast.Call, frame: FrameType) -> bool:
        """Whether the call makes a mock or patches something. What it patches in the package is noted."""
        name = last_name(call)
        if name != "setattr" and name not in _MOCK_MAKERS and receiver_name(call) != "patch":
            return False
        if name == "patch" and self.of(call.func, frame) is not Origin.NEITHER:  # an HTTP client's method
            return False
        self._note_patch(call, frame)
        return name != "setattr" or bool(self.replaced_attributes)

    def _note_patch(self, call: ast.Call, frame: FrameType) -> None:
        """The new value may be no mock, and can then be recognized only by the attribute's name."""
        arguments = call.args
        has_value_keyword = any(keyword.arg in ("new", "value") for keyword in call.keywords)
        if arguments and isinstance(arguments[0], ast.Constant):  # patch("pkg.name", value)
            path = arguments[0].value
            if (len(arguments) > 1 or has_value_keyword) and self.is_package(path):
                self.replaced_attributes.add(str(path).rpartition(".")[2])
        elif len(arguments) > 1 and isinstance(arguments[1], ast.Constant):  # setattr(pkg, "name", value)
            attribute = str(arguments[1].value).rpartition(".")[2]
            if len(arguments) > 2 or has_value_keyword:
                self.note_assignment(arguments[0], attribute, frame)

    def _looks_up_package(self, call: ast.Call) -> bool:
        """As `import_module("pkg")` and `metadata.version("pkg")` do."""
        if not call.args or last_name(call) not in _PACKAGE_LOOKUPS:
            return False
        name = constant_value(call.args[0])
        return isinstance(name, str) and (self.is_package(name) or name.lower() in self._distributions)

    def _of_value(self, value: object) -> Origin:
        kind = type(value)
        if self._any_in_package(kind.__mro__):
            if issubclass(kind, (type, ModuleType)):
                return Origin.NAMED
            return Origin.REAL
        definitions = value.__mro__ if issubclass(kind, type) else [value]  # type: ignore[attr-defined]
        if self._any_in_package(definitions):
            return Origin.NAMED
        return Origin.NEITHER

    def _any_in_package(self, definitions: Iterable[object]) -> bool:
        return any(self.is_package(_module_of(definition)) for definition in definitions)


def _starts_a_program(call: ast.Call, callee: object) -> bool:
    """A program that the proof starts counts as the package."""
    return _module_of(callee) in _SUBPROCESS_MODULES or last_name(call) in ("system", "popen")


def _module_of(value: object) -> object:
    """The name of the module that defines a function or class, or a module's own name."""
    kind = type(value)
    if issubclass(kind, ModuleType):
        return inspect.getattr_static(value, "__name__", None)
    if kind is FunctionType:
        return value.__globals__.get("__name__")  # type: ignore[attr-defined]
    if issubclass(kind, (type, BuiltinFunctionType, MethodType)):
        return getattr(value, "__module__", None)
    return None


def is_stand_in_class(value: object) -> bool:
    """A class whose name says that it is a stand-in."""
    return issubclass(type(value), type) and getattr(value, "__name__", "").startswith(_STAND_IN_PREFIXES)


def _is_mock(value: object) -> bool:
    """A spy, which wraps the real thing, does not count."""
    if type(value) is FunctionType:  # what autospec makes of a function
        value = vars(value).get("mock")
    is_mock = any(base.__name__ == "NonCallableMock" for base in type(value).__mro__)
    return is_mock and vars(value).get("_mock_wraps") is None
