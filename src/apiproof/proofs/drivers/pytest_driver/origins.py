"""Where the values in a statement come from: the package, a stand-in for it, or neither."""

from __future__ import annotations

import ast
import inspect
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType

from .source import last_name

# In an expression the highest wins, so a mock's answer is not redeemed by naming a class of the package beside it.
NEITHER, NAMED, FAKE, REAL = range(4)
_UNKNOWN = object()
_MOCK_MAKERS = {"patch", "Mock", "MagicMock", "AsyncMock", "NonCallableMock", "PropertyMock", "create_autospec"}
_INSPECTS = ("assert_", "called", "call_count", "call_args", "mock_calls", "method_calls", "await_count", "await_args")
_LOOKS_UP = {"import_module", "__import__", "importorskip", "find_spec", "version", "metadata", "distribution", "files"}
_STARTS_A_PROGRAM = {"subprocess", "asyncio.subprocess"}


class Origins:
    def __init__(self, modules: list[str], distributions: list[str]) -> None:
        self._modules = tuple(f"{module}." for module in modules)
        self._distributions = {name.lower() for name in distributions}
        self.variables: dict[str, int] = {}
        self.replaced: set[str] = set()  # attributes of the package that the proof has set
        self.mocks_called: set[int] = set()  # by the proof itself

    def is_package(self, module: object) -> bool:
        return isinstance(module, str) and f"{module}.".startswith(self._modules)

    def of(self, node: ast.AST, frame: FrameType) -> int:
        return self._evaluate(node, frame)[0]

    def value_of(self, node: ast.AST, frame: FrameType) -> object:
        return self._evaluate(node, frame)[1]

    def is_packages_own(self, node: ast.AST, frame: FrameType) -> bool:
        """A module or a class of the package, as opposed to something that the test made."""
        origin, value = self._evaluate(node, frame)
        return origin == NAMED and issubclass(type(value), (ModuleType, type))

    def _evaluate(self, node: ast.AST, frame: FrameType) -> tuple[int, object]:
        """The origin, and the value if it can be had without running anything."""
        if isinstance(node, ast.Name):
            value = frame.f_locals.get(node.id, frame.f_globals.get(node.id, _UNKNOWN))
            known = self.variables.get(node.id, NEITHER)
            return (FAKE if known == FAKE or _is_mock(value) else max(known, self._of_value(value))), value
        if isinstance(node, ast.Attribute):
            return self._attribute(node, frame)
        if isinstance(node, ast.Call):
            return self._call(node, frame)
        return max((self.of(child, frame) for child in ast.iter_child_nodes(node)), default=NEITHER), _UNKNOWN

    def _attribute(self, node: ast.Attribute, frame: FrameType) -> tuple[int, object]:
        origin, owner = self._evaluate(node.value, frame)
        if _is_mock(owner):
            # A mock that only the package called is a witness, not a stand-in.
            is_witness = node.attr.startswith(_INSPECTS) and id(owner) not in self.mocks_called
            return (NEITHER, _UNKNOWN) if is_witness else (FAKE, owner)
        value = _UNKNOWN if owner is _UNKNOWN else inspect.getattr_static(owner, node.attr, _UNKNOWN)
        if origin == FAKE or _is_mock(value) or (origin and node.attr in self.replaced):
            return FAKE, value
        return max(origin, self._of_value(value)), value

    def _call(self, node: ast.Call, frame: FrameType) -> tuple[int, object]:
        if self._replaces(node, frame):
            return FAKE, _UNKNOWN
        origin, callee = self._evaluate(node.func, frame)
        if origin == FAKE:
            self.mocks_called.add(id(callee))
            return FAKE, callee if _is_mock(callee) else _UNKNOWN
        if origin or self._reaches_package(node, callee):
            return REAL, callee if issubclass(type(callee), type) else _UNKNOWN
        if is_handmade(callee):
            return FAKE, _UNKNOWN
        arguments = (self.of(each, frame) for each in [*node.args, *node.keywords])
        return max(arguments, default=NEITHER), _UNKNOWN

    def _replaces(self, node: ast.Call, frame: FrameType) -> bool:
        """Whether the call makes or plants a stand-in. A planted value that is no mock is remembered by its name."""
        name, owner = last_name(node), last_name(getattr(node.func, "value", None))
        if name != "setattr" and name not in _MOCK_MAKERS and owner != "patch":
            return False
        if name == "patch" and self.of(node.func, frame):  # an HTTP client's method
            return False
        texts = [(at, it.value) for at, it in enumerate(node.args[:2]) if isinstance(it, ast.Constant)]
        for place, text in texts[:1]:
            has_value = bool(node.args[place + 1 :]) or any(word.arg in ("new", "value") for word in node.keywords)
            if has_value and (self.is_packages_own(node.args[0], frame) if place else self.is_package(text)):
                self.replaced.add(str(text).rpartition(".")[2])
        return name != "setattr" or bool(self.replaced)

    def _reaches_package(self, node: ast.Call, callee: object) -> bool:
        if _module_of(callee) in _STARTS_A_PROGRAM or last_name(node) in ("system", "popen"):
            return True
        first = getattr(node.args[0], "value", None) if node.args and last_name(node) in _LOOKS_UP else None
        return isinstance(first, str) and (self.is_package(first) or first.lower() in self._distributions)

    def _of_value(self, value: object) -> int:
        kind = type(value)
        if any(self.is_package(_module_of(base)) for base in kind.__mro__):
            return NAMED if issubclass(kind, (type, ModuleType)) else REAL
        bases = value.__mro__ if issubclass(kind, type) else [value]  # type: ignore[attr-defined]
        return NAMED if any(self.is_package(_module_of(base)) for base in bases) else NEITHER


def _module_of(value: object) -> object:
    kind = type(value)
    if issubclass(kind, ModuleType):
        return inspect.getattr_static(value, "__name__", None)
    if kind is FunctionType:
        return value.__globals__.get("__name__")  # type: ignore[attr-defined]
    return getattr(value, "__module__", None) if issubclass(kind, (type, BuiltinFunctionType, MethodType)) else None


def is_handmade(kind: object) -> bool:
    """A class that calls itself a stand-in."""
    return issubclass(type(kind), type) and getattr(kind, "__name__", "").startswith(("Fake", "Mock", "Stub", "Dummy"))


def _is_mock(value: object) -> bool:
    if type(value) is FunctionType:  # what autospec makes of a function
        value = vars(value).get("mock")
    is_mock = any(base.__name__ == "NonCallableMock" for base in type(value).__mro__)
    return is_mock and vars(value).get("_mock_wraps") is None
