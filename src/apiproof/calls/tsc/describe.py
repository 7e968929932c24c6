"""What the installed typings say of a dotted name, such as `zod.string` or `@scope/kit/sub.Client.get`."""

from __future__ import annotations

import os
import textwrap

from apiproof.calls.tsc import compiler, settings
from apiproof.calls.tsc.compiler import Program, files_of
from apiproof.calls.tsc.shapes import ALIAS, CALL, CLASS, CONSTRUCT, INTERFACE, MODULE, Shapes, is_built_in, is_object
from apiproof.packages.node import specifiers
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.support.budget import UNLIMITED
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json

_TYPE = CLASS | INTERFACE | 1 << 19  # the last is a type alias
_NAMESPACE = MODULE | 1 << 10  # the last has only types
_MOST_SIGNATURES = 6
_MOST_NAMES = 300
_LONGEST_SIGNATURE = 500
_WIDTH = 120


def describe(dotted: str, environment: Environment, project: Project) -> list[str] | None:
    """None if there is no such name, or the package has no typings. Raises `Undecided` if the compiler fails."""
    assert isinstance(environment, NodeEnvironment)
    readings = _readings(dotted, environment)
    if not readings:
        return None
    path = os.path.join(environment.folder, "apiproof-about.ts")
    lines = [f"import {specifier!r};\n" for specifier, _ in readings]
    options = settings.compiler_options(settings.config_folder(environment.folder, project), environment)
    server = compiler.start(project.root, UNLIMITED)
    try:
        program = Program(server, {path: "".join(lines)}, options, settings.borrowed_modules(environment, project))
        for index, (_, names) in enumerate(readings):
            position = len("".join(lines[:index])) + len("import '")
            module = program.ask("getSymbolAtPosition", file=path, position=position)
            if module and (description := _Describer(program).describe(dotted, module, names)):
                return description
        return None
    finally:
        server.close()


def _readings(dotted: str, environment: NodeEnvironment) -> list[tuple[str, list[str]]]:
    """Each way to part it into a module and names, since `socket.io` and `kit/a.js` have dots of their own."""
    words = dotted.split(".")
    readings = []
    for length in range(len(words), 0, -1):
        specifier = ".".join(words[:length])
        name = specifiers.package_name(specifier)
        if name and specifier.isascii() and environment.installed_at(name):
            readings.append((specifier, words[length:]))
    return readings


class _Describer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._shapes = Shapes(program)

    def describe(self, dotted: str, module: Json, names: list[str]) -> list[str] | None:
        symbol = module
        for name in names:
            members = self._members(symbol)
            if name not in members and "default" in members:
                members = self._members(self._target(members["default"]))  # `axios.get` is `axios.default.get`
            if name not in members:
                return None
            symbol = self._target(members[name])
        signatures = self._signatures(dotted, symbol)
        members_lines = self._members_lines(symbol)
        if not signatures and not members_lines:
            signatures = [f"{dotted}: {self._type_text(symbol)}"]
        return [*(signatures or [dotted]), *self._summary(symbol), *members_lines]

    def _target(self, symbol: Json) -> Json:
        if symbol["flags"] & ALIAS:
            symbol = self._program.ask("getAliasedSymbol", symbol=symbol["reference"])
        return symbol

    def _types(self, symbol: Json) -> list[Json]:
        """That of its value, and for a class or an interface that of its instances too."""
        methods = ["getTypeOfSymbol"]
        if symbol["flags"] & _TYPE:
            methods.append("getDeclaredTypeOfSymbol")
        arms = []
        for method in methods:
            arms += self._shapes.arms(self._program.ask(method, symbol=symbol["reference"])) or []
        return list(filter(is_object, arms))

    def _members(self, symbol: Json) -> dict[str, Json]:
        members = []
        if symbol["flags"] & _NAMESPACE:
            members += self._program.ask_list("getExportsOfModule", symbol=symbol["reference"])
        for member in members:
            if member["name"] == "export=":
                return self._members(self._target(member))
        for value_type in self._types(symbol):
            members += self._program.ask_list("getPropertiesOfType", type=value_type["id"])
        return {member["name"]: member for member in members}

    def _signatures(self, dotted: str, symbol: Json) -> list[str]:
        lines = []
        for value_type in self._types(symbol):
            for kind, lead in ((CALL, ""), (CONSTRUCT, "new ")):
                for signature in self._shapes.signatures(value_type, kind)[:_MOST_SIGNATURES]:
                    text = self._program.ask("signatureToString", signature=signature["id"]).removeprefix("new ")
                    lines.append(one_line(f"{lead}{dotted}{text}", _LONGEST_SIGNATURE))
        return lines

    def _summary(self, symbol: Json) -> list[str]:
        comment = self._program.ask("getDocumentationComment", symbol=symbol["reference"]) or ""
        lines = [one_line(comment.strip().partition("\n\n")[0], _LONGEST_SIGNATURE)]
        for tag in self._program.ask_list("getJsDocTags", symbol=symbol["reference"]):
            if tag["name"] == "deprecated":
                lead = "Deprecated" if len(files_of(symbol)) == 1 else "Deprecated, at least in one form"
                lines.append(one_line(f"{lead}. {tag.get('text', '')}"))
        return list(dict.fromkeys(filter(None, lines)))

    def _members_lines(self, symbol: Json) -> list[str]:
        names = []
        for name, member in sorted(self._members(symbol).items()):
            is_of_the_language = any(map(is_built_in, files_of(member)))
            if name[:1] not in "_#~" and name != "prototype" and not is_of_the_language:
                names.append(name)
        if not names:
            return []
        more = f", and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
        return textwrap.wrap(one_line(f"Members: {', '.join(names[:_MOST_NAMES])}{more}", 20_000), _WIDTH)

    def _type_text(self, symbol: Json) -> str:
        method = "getDeclaredTypeOfSymbol" if symbol["flags"] & _TYPE else "getTypeOfSymbol"
        value_type = self._program.ask(method, symbol=symbol["reference"])
        return one_line(self._program.ask("typeToString", type=value_type["id"]), _LONGEST_SIGNATURE)
