"""Keys in an object of options that the package does not know, and so ignores or refuses."""

from __future__ import annotations

from apiproof.calls.problem import Problem
from apiproof.calls.tsc.checked_file import CheckedFile, choices
from apiproof.calls.tsc.compiler import file_of
from apiproof.calls.tsc.installed import Installed
from apiproof.calls.tsc.shapes import CALL, CONSTRUCT, Shape, is_object
from apiproof.calls.tsc.tree import Kind, Node
from apiproof.calls.verdict import Fault, FaultKind
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json

_INSIDE_A_LITERAL = (Kind.OBJECT, Kind.ARRAY, Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD)
_DEEPEST = 4
_SHARE_KEPT = 0.6


class Taker(Struct):
    """The function that is given the options, or the type that they are declared to have."""

    label: str
    runtime: Installed | None = None
    name: str = ""  # of the function


def outermost_literal(node: Node) -> Node:
    """The whole argument or value that a diagnostic is in."""
    while node.parent.kind in _INSIDE_A_LITERAL:
        node = node.parent
    return node


def review(literal: Node, file: CheckedFile) -> list[Problem]:
    if literal.kind != Kind.OBJECT or not file.job.covers(literal.line, literal.line + literal.text.count("\n")):
        return []
    call = literal.parent
    if call.kind in (Kind.CALL, Kind.NEW) and literal in call.arguments:
        return _review_argument(literal, call, file)
    if call.kind == Kind.VARIABLE:
        expected = file.program.ask("getContextualType", location=literal.location)
        return _review_object(literal, [expected], None, file) if expected else []
    return []


def _review_argument(literal: Node, call: Node, file: CheckedFile) -> list[Problem]:
    """A key is unknown only if no overload has it."""
    position = call.arguments.index(literal)
    if any(argument.kind == Kind.SPREAD for argument in call.arguments[:position]):
        return []
    callee = call.children[0]
    signatures = []
    for arm in file.shapes.arms(file.type_of(callee)) or []:
        signatures += file.shapes.signatures(arm, CONSTRUCT if call.kind == Kind.NEW else CALL)
    runtimes = [file.runtime_for(file_of(each["declaration"])) for each in signatures if "declaration" in each]
    if not runtimes or runtimes[0] is None:
        return []
    expected = []
    for signature in signatures:
        if position < len(signature.get("parameters", [])) or signature.get("flags", 0) & 1:  # 1: it has `...rest`
            expected.append(file.program.ask("getTypeParameterAtPosition", signature=signature["id"], index=position))
    name = callee.children[-1].text if callee.kind == Kind.MEMBER else callee.text
    label = f"{name}()" if name.replace("$", "a").isidentifier() else "the function"
    problems = _review_object(literal, expected, Taker(label, runtimes[0], name), file)
    if problems and not file.job.is_compared and _returns_its_options(signatures[0], expected, file):
        return []
    return problems


def _returns_its_options(signature: Json, expected: list[Json], file: CheckedFile) -> bool:
    """As `defineConfig` and `createTheme` do. Whoever gets the result may then read keys of their own."""
    result = file.program.ask("getReturnTypeOfSignature", objectId=signature["id"])
    results = [file.shapes.of(arm) for arm in file.shapes.arms(result) or [] if is_object(arm)]
    kept = {name for shape in results if not shape.is_class for name in shape.members}
    for shape in _shapes_of(expected, file):
        if len(kept & shape.members.keys()) > _SHARE_KEPT * len(shape.members):
            return True
    return False


def _review_object(
    literal: Node, expected: list[Json], taker: Taker | None, file: CheckedFile, depth: int = 0
) -> list[Problem]:
    shapes = _shapes_of(expected, file)
    if not shapes or depth > _DEEPEST:
        return []
    if taker is None:
        taker = Taker(next(iter(shapes[0].names), "the type"))
    problems = []
    for entry in literal.children:
        if entry.kind not in (Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD):
            continue
        key = next((child for child in entry.children if child.kind in (Kind.NAME, Kind.STRING)), entry)
        name = key.text.strip("'\"")
        if not name.isidentifier() or "[" in entry.tree.text[entry.start : key.start]:
            continue
        members = [shape.members[name] for shape in shapes if name in shape.members]
        if not members:
            problems += _review_key(key, name, shapes, taker, file)
        elif entry.children[-1].kind == Kind.OBJECT and _are_read(shapes, file):
            types = file.program.ask_list("getTypesOfSymbols", symbols=[member["reference"] for member in members])
            inner_taker = taker.replace(label=f"{name} in {taker.label}")
            problems += _review_object(entry.children[-1], types, inner_taker, file, depth + 1)
    return problems


def _shapes_of(expected: list[Json], file: CheckedFile) -> list[Shape]:
    """The object types among them that a package declares. None if any key at all might do."""
    shapes = []
    for expected_type in expected:
        arms = file.shapes.arms(expected_type)
        if arms is None:
            return []
        for arm in filter(is_object, arms):
            shape = file.shapes.of(arm)
            if file.shapes.signatures(arm, CALL) or "length" in shape.members:
                continue  # a function or a list, which an object of options is not
            if shape.is_open or not shape.members or shape.has_own_members:
                return []
            if file.veto(shape).declared:
                shapes.append(shape)
            elif not shape.has_methods:
                return []  # the options of Node or of the browser; `URL` and its like are not options
    return list(dict.fromkeys(shapes))


def _are_read(shapes: list[Shape], file: CheckedFile) -> bool:
    return all(file.veto(shape).reads_its_options() for shape in shapes)


def _review_key(key: Node, name: str, shapes: list[Shape], taker: Taker, file: CheckedFile) -> list[Problem]:
    if not file.job.covers(key.line, key.line) or name.startswith("_"):
        return []
    vetoes = [file.veto(shape) for shape in shapes if not (shape.is_class and shape.has_methods)]
    if any(veto.may_take_option(name, taker.runtime, is_compared=file.job.is_compared) for veto in vetoes):
        return []
    if not vetoes or file.is_guarded(key):
        return []
    known = {known_name for veto in vetoes for known_name in veto.declared}
    description = f"{taker.label} takes no option {name}"
    runtime = taker.runtime or vetoes[0].runtimes[0]
    candidates = [file.about(each, runtime) for each in [*shapes[0].names[:1], taker.name] if each]
    about = next(filter(None, candidates), "")
    fault = Fault(FaultKind.NO_OPTION, name, description, choices(name, sorted(known), "It takes"), about)
    return file.problem(key, runtime, fault)
