"""The members that Python code uses on a package's instances, where their definition differs between the sides.

The call check cannot rule on a class with `__getattr__`, or on a method behind a decorator. ty still knows the class,
which is enough to ask the package.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from contextlib import closing

from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.modules import Modules
from apiproof.calls.ty import syntax
from apiproof.calls.ty.locator import Locator
from apiproof.calls.ty.receivers import Receivers
from apiproof.calls.ty.server import TyServer
from apiproof.calls.ty.veto import own_classes_may_give
from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.installed import site_folders
from apiproof.source.python.references import is_in_guarded_code, parse
from apiproof.source.reference import INSTANCE, Reference
from apiproof.support import files
from apiproof.support.budget import UNLIMITED

_BRACKETED = r"(?:[^()]|\([^()]*\))*"
_CLASS_OR_METHOD = re.compile(
    rf"\nclass (\w+)|((?:\n    @[\w.]+(?:\({_BRACKETED}\))?)*)\n    (?:async )?def ([^\W_]\w*)\(({_BRACKETED})"
)
_SET_ATTRIBUTE = re.compile(r"\.([a-zA-Z]\w*)(?:: [^=\n]+)? = ")
_ATTRIBUTE = re.compile(r"\.(\w+)")
_SET_ON_SELF = re.compile(f"self{_SET_ATTRIBUTE.pattern}")
_CLASS = re.compile(r"\nclass (\w+)")
_QUOTED_WORD = re.compile(r"""["'](\w+)["']""")  # in a decorator, it may be a parameter's former name
_PARAMETER = re.compile(r"(?:^|,)\s*(\w+)")


def member_references(sources: list[SourceFile], sides: Sides) -> dict[SourceFile, list[Reference]]:
    """`sources` share one installed environment."""
    old, new = (side.at(sources[0].code.ecosystem, sources[0].installed.scope) for side in (sides.old, sides.new))
    if not isinstance(old, PythonEnvironment) or not isinstance(new, PythonEnvironment) or not new.prefix:
        return {}
    wanted = {name for source in sources for name in _ATTRIBUTE.findall(source.code.text)}
    lost = _lost_members(old, new, sides, wanted)
    for source in sources:
        lost -= {(name, "") for name in _SET_ATTRIBUTE.findall(source.code.text)}
    candidates = {source: uses for source in sources if (uses := _uses_of(lost, source))}
    if not candidates:
        return {}
    locator = Locator(Lookup(Modules(new.prefix, [], UNLIMITED)), site_folders(new.prefix))
    references: dict[SourceFile, list[Reference]] = {}
    with closing(TyServer(new.prefix, sides.project.root, UNLIMITED)) as server:
        receivers = Receivers(server, locator)
        for source, uses in candidates.items():
            path = server.open(f"{source.path.removesuffix('.py')}.py", source.code.text)
            for nodes, keyword in uses:
                if reference := _reference(nodes, keyword, source, path, receivers, locator):
                    references.setdefault(source, []).append(reference)
    return references


def _lost_members(
    old: PythonEnvironment, new: PythonEnvironment, sides: Sides, wanted: set[str]
) -> set[tuple[str, str]]:
    """Each method or attribute that is no longer defined, with "", and each parameter that a method has lost."""
    lost: set[tuple[str, str]] = set()
    for move in sides.moves:
        if move.old and move.new:
            lost |= _lost_between(_texts_of(old, move.name), _texts_of(new, move.name), wanted)
    return lost


def _lost_between(before: set[str], after: set[str], wanted: set[str]) -> set[tuple[str, str]]:
    """A file that is the same in both releases has lost nothing."""
    members: set[tuple[str, str, str]] = set()
    attributes: set[tuple[str, str]] = set()
    for text in before - after:
        members.update(_members_in_text(text, wanted))
        attributes.update(_attributes_in_text(text, wanted))
    classes = set()
    for text in after:
        if text not in before:
            members.difference_update(_members_in_text(text, wanted))
            attributes.difference_update(_attributes_in_text(text, wanted))
        classes.update(_CLASS.findall(text))
    methods = {(method, parameter) for owner, method, parameter in members if owner in classes}
    names = {attribute for owner, attribute in attributes if owner in classes}
    return methods | {(name, "") for name in names if not _is_set_from_outside(name, after)}


def _attributes_in_text(text: str, wanted: set[str]) -> Iterator[tuple[str, str]]:
    """Each class with each wanted attribute that it sets on `self`."""
    parts = _CLASS.split(text)
    for owner, body in zip(parts[1::2], parts[2::2], strict=True):
        for attribute in wanted.intersection(_SET_ON_SELF.findall(body)):
            yield owner, attribute


def _is_set_from_outside(name: str, texts: set[str]) -> bool:
    assignment = re.compile(rf"\.{name} = (?<!\bself\.{name} = )")
    return any(assignment.search(text) for text in texts)


def _texts_of(environment: PythonEnvironment, name: str) -> set[str]:
    texts: set[str] = set()
    for source in environment.sources(environment.package(name)):
        paths = [source]
        for folder, folders, names in os.walk(source):
            folders[:] = [inner for inner in folders if inner not in ("tests", "__pycache__")]
            paths += [f"{folder}/{file}" for file in names]
        texts.update(files.peek(path) for path in paths if path.endswith((".py", ".pyi")))
    return texts


def _members_in_text(text: str, wanted: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each class with each of its wanted methods, and with each of their parameters and an empty one."""
    owner = ""
    for cls, decorators, method, signature in _CLASS_OR_METHOD.findall(text):
        owner = cls or owner
        if method not in wanted:
            continue
        for parameter in ["", *_PARAMETER.findall(signature), *_QUOTED_WORD.findall(decorators)]:
            yield owner, method, parameter


def _uses_of(lost: set[tuple[str, str]], source: SourceFile) -> list[tuple[list[ast.AST], ast.keyword | None]]:
    """Each is the nodes down to an attribute, and the keyword that it is called with if that is what was lost."""
    text = source.code.text
    attributes, keywords = set(_ATTRIBUTE.findall(text)), {"", *re.findall(r"\b(\w+) ?=", text)}
    is_mentioned = any(method in attributes and parameter in keywords for method, parameter in lost)
    tree = parse(text) if is_mentioned else None
    if tree is None:
        return []
    places: list[tuple[ast.Attribute, ast.keyword | None]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and (node.attr, "") in lost:
            places.append((node, None))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            places += [(node.func, keyword) for keyword in node.keywords if (node.func.attr, keyword.arg) in lost]
    uses = []
    for attribute, keyword in places:
        start = syntax.name_place(source.path, attribute)
        uses.append((syntax.path_to(tree, start, start.replace(column=start.column + 1)), keyword))
    return uses


def _reference(
    nodes: list[ast.AST],
    keyword: ast.keyword | None,
    source: SourceFile,
    path: str,
    receivers: Receivers,
    locator: Locator,
) -> Reference | None:
    attribute = nodes[-1]
    if not isinstance(attribute, ast.Attribute) or not isinstance(attribute.value, ast.Name | ast.Attribute | ast.Call):
        return None
    line = keyword.lineno if keyword else attribute.end_lineno or attribute.lineno
    keyword_name = (keyword and keyword.arg) or ""
    classes = receivers.of(attribute.value, path, nodes) or []
    if len(classes) != 1 or len(classes[0].bases) != 1:
        return None
    text = source.code.text
    if classes[0].own_classes and (keyword or own_classes_may_give(classes[0], attribute.attr, is_called=False)):
        return None
    if is_in_guarded_code(text, line, keyword_name or attribute.attr) or _asks_for(attribute.attr, text):
        return None
    module, _, name = locator.public_name(classes[0].bases[0]).rpartition(".")
    return Reference(line, module, (name, INSTANCE, attribute.attr), keyword_name, settled=module.count(".") + 2)


def _asks_for(name: str, text: str) -> bool:
    """A `getattr` with a default allows for the absence only where it stands."""
    return bool(re.search(rf"""(?:hasattr|setattr|patch|object|stub)\([^\n]*[.'"]{name}['"]""", text))
