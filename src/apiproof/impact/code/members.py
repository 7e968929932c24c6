"""The members that Python code uses on a package's instances, where their definition differs between the sides.

The call check cannot rule on a class with `__getattr__`, or on a method behind a decorator. ty still knows the class,
which is enough to ask the package.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.modules import Modules
from apiproof.calls.ty import syntax
from apiproof.calls.ty.locator import Locator
from apiproof.calls.ty.receivers import Receivers
from apiproof.calls.ty.server import TyServer
from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.python.discovery import site_folders
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.source.python.references import is_guarded_at, parse
from apiproof.source.reference import INSTANCE, Reference
from apiproof.support import files
from apiproof.support.budget import UNLIMITED

_BRACKETED = r"(?:[^()]|\([^()]*\))*"
_CLASS_OR_METHOD = re.compile(
    rf"\nclass (\w+)|((?:\n    @[\w.]+(?:\({_BRACKETED}\))?)*)\n    (?:async )?def ([^\W_]\w*)\(({_BRACKETED})"
)
_QUOTED_WORD = re.compile(r"""["'](\w+)["']""")  # in a decorator, it may be a parameter's former name
_PARAMETER = re.compile(r"(?:^|,)\s*(\w+)")


def member_references(sources: list[SourceFile], sides: Sides) -> dict[SourceFile, list[Reference]]:
    """`sources` share one installed environment."""
    old, new = (side.at(sources[0].code.ecosystem, sources[0].folder) for side in (sides.old, sides.new))
    if not isinstance(old, PythonEnvironment) or not isinstance(new, PythonEnvironment) or not new.prefix:
        return {}
    lost = _lost_members(old, new, sides)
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


def _lost_members(old: PythonEnvironment, new: PythonEnvironment, sides: Sides) -> set[tuple[str, str]]:
    """Each method that a class no longer defines, with "", and each parameter that a method no longer spells."""
    lost = set()
    for move in sides.moves:
        if move.old and move.new:
            after = set(_members_in(new, move.name))
            classes = {owner for owner, _, _ in after}
            gone = set(_members_in(old, move.name)) - after
            lost |= {(method, parameter) for owner, method, parameter in gone if owner in classes}
    return lost


def _members_in(environment: PythonEnvironment, name: str) -> Iterator[tuple[str, str, str]]:
    for folder in environment.sources(environment.package(name)):
        for path in [folder, *map(str, Path(folder).rglob("*.py*"))]:
            if path.endswith((".py", ".pyi")) and "/tests/" not in path.removeprefix(folder):
                yield from _members_in_text(files.peek(path))


def _members_in_text(text: str) -> Iterator[tuple[str, str, str]]:
    """Each class, each of its methods and each of their parameters, padded with empty names."""
    owner = ""
    for cls, decorators, method, signature in _CLASS_OR_METHOD.findall(text):
        owner = cls or owner
        for parameter in ["", *_PARAMETER.findall(signature), *_QUOTED_WORD.findall(decorators)]:
            yield owner, method, parameter


def _uses_of(lost: set[tuple[str, str]], source: SourceFile) -> list[tuple[list[ast.AST], ast.keyword | None]]:
    """Each is the nodes down to an attribute, and the keyword that it is called with if that is what was lost."""
    text = source.code.text
    attributes, keywords = set(re.findall(r"\.(\w+)", text)), {"", *re.findall(r"\b(\w+) ?=", text)}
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
    if len(classes) != 1 or classes[0].own_classes:
        return None
    if is_guarded_at(source.code.text, line, keyword_name or attribute.attr):
        return None
    module, _, name = locator.public_name(classes[0].bases[0]).rpartition(".")
    return Reference(line, module, (name, INSTANCE, attribute.attr), keyword_name, settled=module.count(".") + 3)
