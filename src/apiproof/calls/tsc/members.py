"""Members that a package's instance or result does not have."""

from __future__ import annotations

from apiproof.calls.problem import Problem
from apiproof.calls.tsc import usage
from apiproof.calls.tsc.checked_file import CheckedFile, choices
from apiproof.calls.tsc.compiler import files_of
from apiproof.calls.tsc.shapes import CALL, CLASS, INTERFACE, MODULE, Shape, is_object, is_own
from apiproof.calls.tsc.tree import Kind, Node
from apiproof.calls.tsc.veto import Veto, is_added_by_project, is_given_by_project
from apiproof.calls.verdict import Fault, FaultKind

_ADDED_FROM_OUTSIDE = ("mock", "should", "$")  # by test tools, and by the plugins of frameworks
_LONGEST_LABEL = 40
_MOST_OVERLOADS = 12


def review(name_node: Node, file: CheckedFile) -> list[Problem]:
    name = name_node.text
    receiver = _receiver(name_node)
    if receiver is None or name.startswith(_ADDED_FROM_OUTSIDE) or is_added_by_project(name, file.project_code()):
        return []
    if _may_be_other_than_typed(receiver) or file.is_guarded(name_node):
        return []
    arms = file.shapes.arms(file.type_of(receiver))
    if not arms or not all(map(is_object, arms)):
        return []
    shapes = [file.shapes.of(arm) for arm in arms]
    if any(name in shape.members for shape in shapes) or _may_come_from_another_overload(name, receiver, file):
        return []
    is_called = name_node.parent.kind == Kind.MEMBER and usage.is_called(name_node.parent)
    vetoes = [file.veto(shape) for shape in shapes]
    for shape, veto in zip(shapes, vetoes, strict=True):
        if not _is_judged(name, receiver, shape, veto, file, is_called=is_called) or veto.may_have_member(
            name, is_called=is_called
        ):
            return []
    shape, veto = shapes[0], vetoes[0]
    is_tentative = _is_own_class(shape) and not file.job.is_whole
    fault = _fault(name, receiver, shape, veto, file)
    return file.problem(name_node, veto.runtimes[0], fault, is_tentative=is_tentative)


def _receiver(name: Node) -> Node | None:
    """The `a` of `a.name`, or the pattern of `const {name} = a`. None if the code copes without the member."""
    parent = name.parent
    if name.kind != Kind.NAME:
        return None
    if parent.kind == Kind.MEMBER:
        return None if usage.tolerates_absence(parent) else parent.children[0]
    if parent.kind == Kind.BINDING and parent.parent.kind == Kind.OBJECT_PATTERN and "=" not in parent.text:
        return None if usage.is_variable_tested(parent.children[-1]) else parent.parent
    return None


def _may_be_other_than_typed(receiver: Node) -> bool:
    is_assertion = receiver.text.startswith(("expect(", "expect."))  # a setup file adds matchers
    return is_assertion or usage.uses_mocks(receiver.tree.text) or usage.is_reassigned(receiver)


def _may_come_from_another_overload(name: str, receiver: Node, file: CheckedFile) -> bool:
    """With loosely typed arguments, the compiler takes the first overload that fits, which may not be what runs."""
    call = _origin(receiver, file)
    if call.kind != Kind.CALL:
        return False
    signatures = file.shapes.signatures(file.type_of(call.children[0]), CALL)
    if len(signatures) <= 1:
        return False
    for signature in signatures[:_MOST_OVERLOADS]:
        returned = file.program.ask("getReturnTypeOfSignature", objectId=signature["id"])
        for result in filter(None, [returned, file.program.ask("getAwaitedType", type=returned["id"])]):
            apparent = file.program.ask("getApparentType", objectId=result["id"])
            if file.program.ask("getPropertyOfType", type=apparent["id"], name=name):
                return True
    return False


def _origin(value: Node, file: CheckedFile) -> Node:
    """The expression that a variable of this file was given, without its `await`."""
    if value.kind == Kind.OBJECT_PATTERN:
        value = value.parent.children[-1]
    if value.kind == Kind.NAME:
        symbol = file.program.ask("getSymbolAtLocation", location=value.location) or {}
        declaration = symbol.get("valueDeclaration", "")
        if f".#{file.tree.number}." in declaration:
            value = Node(file.tree, int(declaration.partition(".")[0]))
    while value.kind in (Kind.VARIABLE, Kind.AWAIT, Kind.PARENTHESES):
        value = value.children[-1]
    return value


def _is_judged(name: str, receiver: Node, shape: Shape, veto: Veto, file: CheckedFile, *, is_called: bool) -> bool:
    """A call fails if the method is absent. A read only gives undefined, so more must be known about the value."""
    if not veto.declared or _is_global(shape, file):
        return False
    if _is_own_class(shape):
        return is_called
    if any(map(is_own, shape.files)) or receiver.kind == Kind.THIS:
        return False  # its members come from the project's schema or config
    if not file.shapes.has_behaviour(shape, veto.declared):
        return is_called and not _is_method_of_text(name, file)
    if is_called:
        return True
    has_its_own_typings = not any(package.is_only_typings for package in veto.typings)
    return has_its_own_typings and (shape.is_class or not is_given_by_project(name, file.project_code()))


def _is_global(shape: Shape, file: CheckedFile) -> bool:
    """`Window` does not become a package's type because the package declares one more member of it."""
    for symbol in shape.symbols:
        paths = files_of(symbol)
        is_outside = not paths or any(not is_own(path) and not file.packages.declaring(path) for path in paths)
        if symbol["flags"] & (CLASS | INTERFACE | MODULE) and is_outside:
            return True
    return False


def _is_method_of_text(name: str, file: CheckedFile) -> bool:
    """Functions that return data or its text, as an option says, are often typed for only one of the two."""
    text_type = file.program.ask("getApparentType", objectId=file.program.ask("getStringType")["id"])
    return bool(file.program.ask("getPropertyOfType", type=text_type["id"], name=name))


def _is_own_class(shape: Shape) -> bool:
    return any(symbol["flags"] & CLASS and any(map(is_own, files_of(symbol))) for symbol in shape.symbols)


def _fault(name: str, receiver: Node, shape: Shape, veto: Veto, file: CheckedFile) -> Fault:
    is_module = shape.is_module
    if shape.names:
        label = shape.names[0]
    elif receiver.kind == Kind.NAME and len(receiver.text) < _LONGEST_LABEL:
        label = receiver.text
    else:
        label = "the value"
    kind = FaultKind.NO_ATTRIBUTE if is_module else FaultKind.NO_MEMBER
    about = file.about(label, veto.runtimes[0]) if shape.names else ""
    return Fault(kind, f"{label}.{name}", f"{label} has no {name}", choices(name, veto.declared, "It has"), about)
