"""Uses of what a package's typings mark `@deprecated`."""

from __future__ import annotations

import re

from apiproof.calls.problem import Problem
from apiproof.calls.tsc.checked_file import CheckedFile
from apiproof.calls.tsc.shapes import ANYTHING, CALL, CONSTRUCT
from apiproof.calls.tsc.tree import Kind, Node
from apiproof.calls.verdict import Fault, FaultKind
from apiproof.support import files
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json

_LONGEST_ADVICE = 170
_MOST_LINES = 12


def review(node: Node, diagnostic: Json, doubted_calls: set[Node], file: CheckedFile) -> list[Problem]:
    """`doubted_calls` are those that the compiler objects to, and for which it has only guessed the overload."""
    tags = [tag for tag in diagnostic.get("relatedInformation", []) if "fileName" in tag]
    runtime = file.runtime_for(tags[0]["fileName"]) if tags else None
    if runtime is None or node.kind != Kind.NAME or node.parent.kind == Kind.IMPORT_SPECIFIER:
        return []
    callee = node.parent if node.parent.kind == Kind.MEMBER else node
    call = callee.parent
    subject = node.text
    if call.kind in (Kind.CALL, Kind.NEW) and call.children[0] == callee and _is_overloaded(call, file):
        if call in doubted_calls or any(file.type_of(each)["flags"] & ANYTHING for each in call.arguments):
            return []
        subject = f"this form of {node.text}()"
    fault = Fault(FaultKind.DEPRECATED, node.text, f"{subject} is deprecated", _advice(tags[0]))
    return file.problem(node, runtime, fault)


def _is_overloaded(call: Node, file: CheckedFile) -> bool:
    kind = CONSTRUCT if call.kind == Kind.NEW else CALL
    return len(file.shapes.signatures(file.type_of(call.children[0]), kind)) > 1


def _advice(tag: Json) -> str:
    """The first paragraph of the tag."""
    first_line = tag["startPosition"]["line"]
    lines = files.peek(tag["fileName"]).split("\n")[first_line : first_line + _MOST_LINES]
    comment = "\n".join(lines).partition("@deprecated")[2].partition("*/")[0]
    text = re.sub(r"(?m)^[ \t]*\*[ \t]?", "", comment).strip()
    paragraph = re.split(r"\n\s*\n|(?:^|\n)\s*@|```", text)[0]
    advice = " ".join(re.sub(r"\{@link\w*\s+([^}\s|]+)[^}]*\}", r"\1", paragraph).split()).lstrip("-: ")
    return one_line(advice, _LONGEST_ADVICE)
