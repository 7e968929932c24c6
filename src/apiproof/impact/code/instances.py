"""The methods that JavaScript calls on what a package makes: the `app.del()` after `const app = express()`.

For a package with typings the checker follows these. For any other, only the package itself can be asked.
"""

from __future__ import annotations

import re

from apiproof.source.code import JSX, TYPESCRIPT, Code
from apiproof.source.javascript.bindings import Text
from apiproof.source.javascript.guards import Guards, guards_of
from apiproof.source.reference import CALLED, CONSTRUCTED, INSTANCE, Reference

NEW = "new()"  # as INSTANCE stands for a call among the names, this stands for one with `new`

_MAKING = re.compile(
    r"(?<![\w$.])(?:(?P<variable>(?:this\.)?[\w$]+)\s*=\s*)?(?P<new>new\s+)?(?P<callee>[A-Za-z_$][\w$.]*)\("
)
_METHOD = re.compile(r"\s*\.([\w$]+)\(")
# The probe calls a factory, so it must be one by its name: a module's default export, `createApp`, `Router`.
_NAME_OF_A_FACTORY = re.compile(r"default|create(?![a-z])\w*|[A-Z][a-z]\w*")


def instance_references(code: Code) -> list[Reference]:
    makers: dict[int, list[Reference]] = {}
    for reference in code.references():
        if reference.usage in (CALLED, CONSTRUCTED) and not reference.is_guarded:
            makers.setdefault(reference.line, []).append(reference)
    if not makers or code.language not in (JSX, TYPESCRIPT):
        return []
    lexed, text = guards_of(code.text, code.language), Text(code.text)
    references = []
    for making in _MAKING.finditer(lexed.code):
        maker = _maker_of(making, makers.get(text.line_at(making.end("callee")), []), code)
        if maker is None or not (making["new"] or _is_a_plain_factory(making, maker)):
            continue
        for method in _methods_called_on(making, lexed):
            names = (*maker.names, NEW if making["new"] else INSTANCE, method[1])
            line, is_guarded = text.line_at(method.start(1)), lexed.covers(method.start(1))
            references.append(maker.replace(line=line, names=names, usage=CALLED, is_guarded=is_guarded))
    return references


def _maker_of(making: re.Match[str], on_its_line: list[Reference], code: Code) -> Reference | None:
    local, *members = making["callee"].split(".")
    modules = {statement.module for statement in code.imports() if local in statement.bound}
    fitting = [reference for reference in on_its_line if reference.module in modules]
    if members:
        fitting = [reference for reference in fitting if reference.names[-1:] == (members[-1],)]
    return fitting[0] if len(fitting) == 1 else None


def _is_a_plain_factory(making: re.Match[str], maker: Reference) -> bool:
    has_no_arguments = making.string.startswith(")", making.end())
    return has_no_arguments and (not maker.names or bool(_NAME_OF_A_FACTORY.fullmatch(maker.names[-1])))


def _methods_called_on(making: re.Match[str], lexed: Guards) -> list[re.Match[str]]:
    end = lexed.brackets.closer(making.end() - 1) + 1
    if chained := _METHOD.match(lexed.code, end):
        return [chained]
    if not making["variable"] or not re.compile(r"[ \t]*(?:[;,]|\n(?!\s*[.?])|\Z)").match(lexed.code, end):
        return []
    variable = rf"(?<![\w$.]){re.escape(making['variable'])}"
    makings = re.findall(rf"{variable}\s*=(?![=>])\s*((?:new\s+)?[\w$.]*)", lexed.code)
    if len(set(makings)) > 1:
        return []  # it holds other things too
    own_methods = re.findall(rf"{variable}\.([\w$]+)\s*=[^=]", lexed.code)
    calls = re.finditer(rf"{variable}\.([\w$]+)\(", lexed.code)
    return [call for call in calls if call[1] not in own_methods]
