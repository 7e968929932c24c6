"""Calls with a wrong number of arguments.

JavaScript allows any number, and typings often demand more than the code does. So the function's code must show that
the call fails: it looks into a parameter that is not given, or has none for a callback that is.
"""

from __future__ import annotations

import re

from apiproof.calls.problem import Problem
from apiproof.calls.tsc import spelling, usage
from apiproof.calls.tsc.checked_file import CheckedFile
from apiproof.calls.tsc.compiler import file_of
from apiproof.calls.tsc.installed import Installed
from apiproof.calls.tsc.shapes import CALL
from apiproof.calls.tsc.texts import Site
from apiproof.calls.tsc.tree import Kind, Node
from apiproof.calls.verdict import Fault, FaultKind
from apiproof.support.struct import Struct
from apiproof.support.text import count

_LONGEST_BODY = 20_000  # bytes
_PARAMETERS = r"\s*\((?P<parameters>[^()]*)\)\s*\{"
_START_OF_DEFINITION = r"\n[ \t]*(?:export )?(?:static )?(?:async )?(?:function )?"
_MAY_SKIP = r"\b(?:if|try|switch|for|while|function|typeof)\b|[?]|&&|\|\||=>|\breturn\b.*;|//|/\*|['\"`]$"


class Definition(Struct):
    parameters: list[str]
    body: str

    def fails_without(self, position: int) -> bool:
        """Whether it looks into that parameter before anything could have tested it."""
        if position >= len(self.parameters) or "arguments" in self.body:
            return False
        parameter = self.parameters[position]
        if parameter.startswith("{"):
            return parameter.endswith("}") and not re.search(r"\}\s*=", parameter)
        first_use = parameter.isidentifier() and re.search(rf"(?<![\w$.]){parameter}(?![\w$])(\.?)", self.body)
        if not first_use or not first_use[1]:
            return False
        return not re.search(_MAY_SKIP, self.body[: first_use.start()])

    def ignores(self, position: int) -> bool:
        takes_any_number = "arguments" in self.body or any(name.startswith("...") for name in self.parameters)
        return position >= len(self.parameters) and not takes_any_number


def review(call: Node, file: CheckedFile) -> list[Problem]:
    if call.kind != Kind.CALL or usage.uses_mocks(file.tree.text):
        return []
    callee, arguments = call.children[0], call.arguments
    name_node = callee.children[-1] if callee.kind == Kind.MEMBER else callee
    symbol = file.program.ask("getSymbolOfType", objectId=file.type_of(callee)["id"])
    signatures = file.shapes.signatures(file.type_of(callee), CALL)
    if not symbol or not signatures or "declaration" not in signatures[0] or usage.is_reassigned(callee):
        return []
    typings_path = file_of(signatures[0]["declaration"])
    runtime = file.runtime_for(typings_path)
    name = symbol["name"]
    definition = runtime and _definition(name, typings_path, runtime)
    if not runtime or not definition or any(argument.kind == Kind.SPREAD for argument in arguments):
        return []
    if any(map(_replaces, [site for texts in file.project_code() for site in texts.sites(name)])):
        return []
    if definition.fails_without(len(arguments)):
        description = f"{name}() needs more than {count(len(arguments), 'argument')}"
    elif arguments and arguments[-1].kind in (Kind.ARROW, Kind.FUNCTION) and definition.ignores(len(arguments) - 1):
        description = f"{name}() takes no callback as argument {len(arguments)}, and would never call it"
    else:
        return []
    advice = f"It takes ({', '.join(definition.parameters)})."
    fault = Fault(FaultKind.BAD_ARGUMENTS, name, description, advice, file.about(name, runtime))
    return file.problem(name_node, runtime, fault)


def _replaces(site: Site) -> bool:
    return spelling.is_assigned(site) or spelling.is_passed_as_text(site)


def _definition(name: str, typings_path: str, runtime: Installed) -> Definition | None:
    """None unless the script beside the typings defines the name just once, and nothing in the package replaces it."""
    script = runtime.script_beside(typings_path)
    definitions = []
    for site in runtime.scripts.sites(name):
        if spelling.is_assigned(site) and not site.precedes(rf"\s*=\s*(?:{re.escape(name)}\s*;|exports\.|void 0)"):
            return None
        header = re.match(_PARAMETERS, site.after)
        if site.path == script and header and site.follows(_START_OF_DEFINITION):
            definitions.append(Definition(_split(header["parameters"]), _body(site)))
    return definitions[0] if len(definitions) == 1 and definitions[0].body else None


def _split(parameters: str) -> list[str]:
    return [" ".join(each.split()) for each in re.findall(r"(?:\{[^{}]*\}|[^,])+", parameters) if each.strip()]


def _body(site: Site) -> str:
    """Up to the brace that is indented as the definition is. Empty if there is none."""
    line = site.before.rpartition("\n")[2]
    indent = line.removesuffix(line.lstrip())
    text = site.data[site.start : site.start + _LONGEST_BODY].decode(errors="replace")
    match = re.match(rf"(?s)[^()]*\([^()]*\)\s*\{{(.*?)\n{indent}\}}", text)
    return match[1] if match else ""
