"""Syntax trees of installed code, for the questions that an outline is too brief to answer."""

from __future__ import annotations

import ast

from apiproof.calls.python.model import DefinedClass, DefinedFunction, ModuleFile
from apiproof.calls.python.modules import Modules
from apiproof.calls.python.parsing import Unreadable, parse
from apiproof.calls.python.syntax import AnyFunction, ParsedModule


def parsed_module(modules: Modules, file: ModuleFile) -> ParsedModule:
    source = modules.read(file.path)
    modules.require_time(len(source))
    return ParsedModule(file.module.name, source, parse(source))


def function_node(modules: Modules, function: DefinedFunction) -> AnyFunction:
    node = _definition_node(modules, function)
    if not isinstance(node, AnyFunction):
        raise Unreadable
    return node


def class_node(modules: Modules, cls: DefinedClass) -> ast.ClassDef:
    node = _definition_node(modules, cls)
    if not isinstance(node, ast.ClassDef):
        raise Unreadable
    return node


def _definition_node(modules: Modules, target: DefinedFunction | DefinedClass) -> ast.stmt | None:
    """Only its own lines are parsed, since the module may be very large."""
    definition = target.definition
    lines = modules.read(target.file.path).splitlines()[definition.first_line - 1 : definition.end_line]
    source = b"\n".join(lines)
    modules.require_time(len(source))
    is_indented = source[:1].isspace()
    block = parse(b"if True:\n" + source if is_indented else source).body
    if block and isinstance(block[0], ast.If):
        block = block[0].body
    return block[0] if block else None
