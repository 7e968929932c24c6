"""Syntax trees of installed code, for the questions that an outline is too brief to answer."""

from __future__ import annotations

import ast
import gc
import warnings

from apiproof.calls.python.model import DefinedClass, DefinedFunction, ModuleFile
from apiproof.calls.python.modules import Modules
from apiproof.calls.python.syntax import AnyFunction, ParsedModule


class Unreadable(Exception):
    """The code does something that is not followed, so the answer is unknown."""


def parse(source: bytes) -> ast.Module:
    """Also of syntax that is newer than our own Python."""
    was_collecting = gc.isenabled()
    gc.disable()  # a tree has no cycles, and looking for them as it grows takes a third of the time
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as for invalid escapes, which are the package's own business
            return _parse_any_version(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unreadable from error
    finally:
        if was_collecting:
            gc.enable()


def _parse_any_version(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        from apiproof.source.python.newer_syntax import as_older_syntax

        return ast.parse(as_older_syntax(source.decode("utf-8-sig").replace("\r\n", "\n")))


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
