"""What an installed name is, in a few lines: a signature and a summary, or a list of members."""

from __future__ import annotations

import ast
import textwrap

from apiproof.calls.python import hierarchy
from apiproof.calls.python.absence import members_of
from apiproof.calls.python.deprecations import deprecation_of
from apiproof.calls.python.keywords import accepted_by
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import DefinedClass, DefinedFunction, Imported, Module, ModuleFile
from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.reader import PythonReader
from apiproof.calls.python.signatures import methods_of
from apiproof.calls.python.syntax import AnyFunction, last_word, parameter_names
from apiproof.calls.python.trees import class_node, function_node, parsed_module
from apiproof.calls.verdict import Answer
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.source.reference import Reference
from apiproof.support.budget import UNLIMITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target
    from apiproof.packages.protocol import Environment

_WIDTH = 116
_LONGEST_SUMMARY = 400
_MOST_NAMES = 300
_MOST_DEFINITIONS = 4
_MOST_STUBS_FOLLOWED = 5


def describe(dotted: str, environment: Environment) -> list[str] | None:
    """None if the name does not start with an installed module."""
    if not isinstance(environment, PythonEnvironment) or not environment.prefix or not environment.installed:
        return None
    reader = PythonReader(environment.prefix, environment.installed.sources(), UNLIMITED)
    top, *names = dotted.split(".")
    if not all(word.isidentifier() for word in (top, *names)) or not reader.lookup.modules.find(top):
        return None
    verdict = reader.verdict(Reference(0, top, tuple(names)))
    if verdict.answer is Answer.MISSING and verdict.fault:
        return [f"{verdict.fault.description}. {verdict.fault.advice}".strip()]
    targets = _targets(reader.lookup, top, names)
    lines = []
    for target in targets[:_MOST_DEFINITIONS]:
        try:
            lines += _describe_target(reader.lookup, dotted, target)
        except Unreadable:
            continue
    advice = verdict.fault.advice if verdict.fault else deprecation_of(reader.lookup, targets)
    if advice is not None:
        lines.append(f"Deprecated. {advice}".strip())
    if lines:
        return lines
    if verdict.answer is Answer.PRESENT:
        return [f"{dotted} is there, but its source does not say what it is."]
    return [f"Whether {dotted} is there cannot be told without running the package."]


def _targets(lookup: Lookup, top: str, names: list[str]) -> list[Target]:
    targets = lookup.import_module(top)
    for name in names:
        owners, targets = targets, []
        for owner in owners:
            targets += _members_named(lookup, owner, name)
    definitions: list[Target] = [target for target in targets if isinstance(target, DefinedFunction | DefinedClass)]
    return list(dict.fromkeys(definitions or targets))


def _members_named(lookup: Lookup, owner: Target, name: str) -> list[Target]:
    """What is only shown need not be certain, so a class's bases and a module's stub are believed."""
    targets = lookup.attribute(owner, name)
    if any(isinstance(target, Module | DefinedFunction | DefinedClass) for target in targets):
        return targets
    if isinstance(owner, DefinedClass):
        return methods_of(lookup, owner, name) or lookup.resolve_bindings(owner.file, owner.definition.names[name])
    if isinstance(owner, Module):
        return _in_stubs(lookup, owner, name, _MOST_STUBS_FOLLOWED) or targets
    return targets


def _in_stubs(lookup: Lookup, module: Module, name: str, hops_left: int) -> list[Target]:
    if not module.stub or not hops_left:
        return []
    stub = ModuleFile(module, module.stub)
    targets = []
    for binding in lookup.modules.outline(stub).names[name]:
        if isinstance(binding, Imported) and binding.names and (origin := lookup.modules.find(binding.module)):
            targets += _in_stubs(lookup, origin, binding.names[0], hops_left - 1)
        else:
            targets += lookup.resolve_bindings(stub, [binding])
    return targets


def _describe_target(lookup: Lookup, dotted: str, target: Target) -> list[str]:
    if isinstance(target, DefinedFunction):
        node = function_node(lookup.modules, target)
        return [*_signature(dotted, node, target), *_further_keywords(lookup, target, node), *_summary(node)]
    if isinstance(target, DefinedClass):
        return _describe_class(lookup, dotted, target)
    if isinstance(target, Module):
        return _describe_module(lookup, dotted, target)
    return []


def _describe_class(lookup: Lookup, dotted: str, cls: DefinedClass) -> list[str]:
    node = class_node(lookup.modules, cls)
    lines = [f"class {dotted}"]
    constructor = _constructor(lookup, cls)
    if constructor:
        init = function_node(lookup.modules, constructor)
        lines = [*_signature(f"class {dotted}", init, constructor), *_further_keywords(lookup, cls, init)]
    elif fields := [ast.unparse(field) for field in node.body if isinstance(field, ast.AnnAssign)]:
        lines += _listed("Fields", fields)
    return [*lines, *_summary(node), *_listed("Members", _public(members_of(lookup, [cls])))]


def _constructor(lookup: Lookup, cls: DefinedClass) -> DefinedFunction | None:
    try:
        order = hierarchy.resolution_order(lookup, cls)
    except Unreadable:
        order = [cls]
    for ancestor in order:
        for name in ("__init__", "__new__"):
            if isinstance(ancestor, DefinedClass):
                for method in lookup.resolve_bindings(ancestor.file, ancestor.definition.names[name]):
                    if isinstance(method, DefinedFunction):
                        return method
    return None


def _describe_module(lookup: Lookup, dotted: str, module: Module) -> list[str]:
    path = module.source or module.stub
    if not path:
        return [f"module {dotted}", *_listed("Modules", lookup.modules.submodules(module))]
    file = ModuleFile(module, path)
    outline = lookup.modules.outline(file)
    names = outline.exported or [*members_of(lookup, [module]), *outline.possible_names]
    summary = _summary(parsed_module(lookup.modules, file).tree)
    return [f"module {dotted}", *summary, *_listed("Names", _public([*names, *lookup.modules.submodules(module)]))]


def _signature(shown_name: str, node: AnyFunction, function: DefinedFunction) -> list[str]:
    decorators = [last_word(decorator) for decorator in node.decorator_list]
    returns = f" -> {ast.unparse(node.returns)}" if node.returns and node.name != "__init__" else ""
    if {"property", "cached_property"} & set(decorators):
        return [f"property {shown_name}{returns}"]
    if {"setter", "deleter"} & set(decorators):
        raise Unreadable
    if function.definition.is_method and "staticmethod" not in decorators and function.definition.positional:
        del (node.args.posonlyargs or node.args.args)[0]
    keyword = "async " if isinstance(node, ast.AsyncFunctionDef) else ""
    return _wrapped(f"{keyword}{shown_name}({ast.unparse(node.args)}){returns}")


def _further_keywords(lookup: Lookup, callee: Target, node: AnyFunction) -> list[str]:
    accepted = accepted_by(lookup, callee) if node.args.kwarg else None
    if accepted is None or node.args.kwarg is None:
        return []
    shown = {*parameter_names(node), "self", "cls"}
    return _listed(f"**{node.args.kwarg.arg}", [keyword for keyword in accepted.keywords if keyword not in shown])


def _summary(node: AnyFunction | ast.ClassDef | ast.Module) -> list[str]:
    paragraph = (ast.get_docstring(node) or "").strip().partition("\n\n")[0]
    return textwrap.wrap(textwrap.shorten(paragraph, _LONGEST_SUMMARY, placeholder=" …"), _WIDTH)


def _public(names: list[str]) -> list[str]:
    return sorted({name for name in names if name.isidentifier() and not name.startswith("_")})


def _listed(title: str, names: list[str]) -> list[str]:
    if not names:
        return []
    rest = f", and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return _wrapped(f"{title}: {', '.join(names[:_MOST_NAMES])}{rest}")


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
