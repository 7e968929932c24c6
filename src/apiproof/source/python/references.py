"""What Python code uses of the modules that it imports.

    import numpy as np          numpy
    np.linalg.norm(v, ord=1)    numpy.linalg, numpy.linalg.norm, and its keyword ord

There are two steps, because a function may use a name that is only bound further down the file:

1. A walker goes through the syntax tree. It notes each name that a scope binds, each use of a variable, and whether
   the use is *guarded*: in code that allows for a missing name, such as a `try` that catches `ImportError`.
2. Each use whose variable turns out to stand for an import becomes references, one for each attribute and keyword.

`scan` walks the whole file. `skim` is the hook's quick first look, and walks only a few statements.
"""

from __future__ import annotations

import _ast as ast
import re
import sys
from functools import lru_cache

from apiproof.source.python import imports
from apiproof.source.python.scopes import Scope, Target
from apiproof.source.python.syntax import MarkedLines, children, lines_mentioning
from apiproof.source.python.walker import DEFINITIONS, Notes, Use, Walker
from apiproof.source.reference import INSTANCE, Reference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOTEBOOK_MAGIC = r"(?m)^(?P<indent>[ \t]*)(?P<assignment>\w+ *= *)?(?:[%!?].*|[\w.]+\?+)$"  # `%time`, `x = !ls`, `f?`
_MOST_ALIAS_HOPS = 2


def scan(text: str) -> list[Reference]:
    """Every reference. There are none in code that does not parse."""
    return _resolve(_notes_on_whole_file(text))


def scan_knowing(text: str, targets: dict[str, Target], settled_tests: set[int]) -> list[Reference]:
    """As `scan`, for a caller that knows what these global names stand for, and evaluates the `if` on these lines."""
    from apiproof.source.python.full_walker import FullWalker

    walker = FullWalker(text)
    walker.settled_tests = settled_tests
    notes = _notes(text, walker)
    for name, target in targets.items():
        walker.module_scope.settle(name, target)
    return _resolve(notes)


def skim(text: str, names: set[str], wanted_lines: list[int] | None = None) -> list[Reference]:
    """The references in the statements that mention these names. One may be guarded or shadowed by other code.

    With `wanted_lines`, a function or class that has none of them is left out.
    """
    marked = _lines_using(text, names)
    wanted = marked if wanted_lines is None else MarkedLines(wanted_lines)
    return _resolve(_notes(text, _SkimWalker(text, marked, wanted)))


def parse(text: str) -> Any:
    """The syntax tree, with true positions, also of a notebook's cells or newer syntax. None if there is none."""
    return imports.parse(text) or imports.parse(_without_notebook_magic(text))


def is_guarded_at(text: str, line: int, name: str) -> bool:
    """Whether the code allows for the absence of the attribute on that line, whatever it belongs to."""
    notes = _notes_on_whole_file(text)
    if notes is None or name in notes.excused_names or name in notes.set_on_self:
        return True
    return is_in_guarded_code(text, line, name)


def is_in_guarded_code(text: str, line: int, word: str) -> bool:
    """As `is_guarded_at`, whatever the rest of the file does with an attribute of that name. So it suits a keyword."""
    notes = _notes_on_whole_file(text)
    return notes is None or line in notes.excused_lines or (line, word) in notes.guarded_words


@lru_cache(maxsize=2)
def _notes_on_whole_file(text: str) -> Notes | None:
    from apiproof.source.python.full_walker import FullWalker

    return _notes(text, FullWalker(text))


def _notes(text: str, walker: Walker) -> Notes | None:
    tree = parse(text)
    if tree is None:
        return None
    try:
        return walker.walk(tree)
    except RecursionError:
        return None


def _without_notebook_magic(text: str) -> str:
    return re.sub(_NOTEBOOK_MAGIC, r"\g<indent>\g<assignment>None", text)


def _resolve(notes: Notes | None) -> list[Reference]:
    if notes is None:
        return []
    references = list(notes.imports)
    for use in notes.uses:
        target = use.scope.resolve(use.variable.id)
        if target and not _is_standard_library(target.module):
            is_guarded = use.is_guarded or use.variable.id in notes.patched_variables
            references += _references_of(use, target, is_guarded)
    for index, reference in enumerate(references):
        if _is_excused(reference, notes):
            references[index] = reference.replace(is_guarded=True)
    return references


def _is_standard_library(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _references_of(use: Use, target: Target, is_guarded: bool) -> list[Reference]:
    """One for each attribute, on that attribute's own line, or else one for the variable. Then one for each keyword."""
    module, names = target.module, target.names
    settled = len(module.split(".")) + len(names)  # the import or the alias already answers for these words
    references = []
    if not use.attributes:
        references.append(Reference(use.variable.lineno, module, names, "", settled, is_guarded))
    for attribute in use.attributes:
        names = (*names, attribute.attr)
        references.append(Reference(attribute.end_lineno, module, names, "", settled, is_guarded))
        settled += 1
    for keyword in use.keywords:
        if keyword.arg:  # `**options` has none
            references.append(Reference(keyword.lineno, module, names, keyword.arg, settled, is_guarded))
    return references


def _is_excused(reference: Reference, notes: Notes) -> bool:
    """Whether something elsewhere in the file guards it: a comment, or code that asks for the name or sets it."""
    if reference.line in notes.excused_lines:
        return True
    if INSTANCE in reference.names and not notes.set_on_self.isdisjoint(reference.names):
        return True
    if reference.names:
        return not notes.excused_names.isdisjoint(reference.names)
    _, *submodules = reference.module.split(".")
    return not notes.excused_names.isdisjoint(submodules)


class _SkimWalker(Walker):
    """Visits only what is on the marked lines, and looks for no guards around it."""

    def __init__(self, text: str, marked: MarkedLines, wanted: MarkedLines) -> None:
        super().__init__(text)
        self._marked = marked
        self._wanted = wanted

    def visit_block(self, statements: list[Any], scope: Scope, guarded: bool) -> None:
        for node in statements:
            if not self._marked.may_be_in(node):
                continue
            kind = type(node)
            if kind is ast.Import:
                self.visit_import(node, scope, guarded=False)
            elif kind is ast.ImportFrom:
                self.visit_from_import(node, scope, guarded=False)
            elif kind is ast.Assign:
                self.visit_assignment(node, scope, guarded=False)
            elif kind is ast.Match:
                self.visit_match(node, scope, guarded=False)
            elif isinstance(node, ast.expr):
                self.visit_expression(node, scope, guarded=False)
            elif kind in DEFINITIONS:
                if self._wanted.may_be_in(node):
                    self.visit_block(children(node), Scope(scope), guarded=False)
            else:
                self.visit_block(children(node), scope, guarded=False)


def _lines_using(text: str, names: set[str]) -> MarkedLines:
    """The lines that mention one of the names, or an alias of one."""
    lines = text.split("\n")
    numbers = lines_mentioning(lines, names)
    for _ in range(_MOST_ALIAS_HOPS):
        aliases = _aliases_made_on([lines[number - 1] for number in numbers])
        if aliases <= names:
            break
        names = names | aliases
        numbers = lines_mentioning(lines, names)
    return MarkedLines(numbers)


def _aliases_made_on(lines: list[str]) -> set[str]:
    """The `C` of each line like `C = kit.Client`."""
    aliases = set()
    for line in lines:
        code = line.partition("#")[0]
        variable, _, value = code.partition("=")
        is_dotted_name = value.strip().replace(".", "_").isidentifier()
        if is_dotted_name and variable.strip().isidentifier():
            aliases.add(variable.strip())
    return aliases
