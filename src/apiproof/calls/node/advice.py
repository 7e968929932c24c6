"""What to use instead of an export that is not there: its new home, a near name, or the package's own message."""

from __future__ import annotations

import re

from apiproof.calls.node.entries import subpath_table
from apiproof.calls.node.lookup import UNSURE, Lookup, OutOfTime, Value
from apiproof.calls.node.module import Module
from apiproof.calls.verdict import nearest, spelling_advice
from apiproof.source.javascript.lexer import STRING
from apiproof.source.reference import REQUIRE
from apiproof.support import files

_MOST_HOMES_TRIED = 40
_MOST_LISTED = 6
_SECONDS_TO_SEARCH = 0.5
_LONGEST_MESSAGE = 160
_NOT_HOMES = ("package.json", "*", "internal", ".css")


def for_name(name: str, way: list[str], owners: list[Value], module: Module) -> str:
    lookup = module.lookup
    if not way and _has(lookup.member(lookup.member(owners, "default"), name)):
        if module.loader == REQUIRE:
            return f"Its default export has it: require('{module.specifier}').default.{name}."
        return "Its default export has it."
    names = lookup.names(owners)
    home = _new_home(name, module) if way in ([], ["default"]) else ""
    if home:
        return f"Import it from {home}."
    if names == {"default"}:
        return "It has only a default export."
    return _near(name, names)


def for_default(module: Module) -> str:
    namesakes = nearest(_last_word(module), module.lookup.names(module.loaded()), most=1, cutoff=0.6)
    if namesakes:
        return f"Import by name, as in {{ {namesakes[0]} }}, or use import * as."
    return "Import by name, or use import * as."


def may_be_on_default(owners: list[Value], name: str, module: Module) -> bool:
    return bool(module.lookup.member(module.lookup.member(owners, "default"), name))


def for_commonjs(name: str, module: Module) -> str:
    lookup = module.lookup
    exports = lookup.member(module.loaded(), "default")
    near = "" if _has(lookup.member(exports, name)) else _near(name, lookup.names(exports))
    return f"Import its default and take members from that. {near}".strip()


def for_call(values: list[Value], module: Module) -> str:
    names = module.lookup.names(values)
    if "default" in names:
        return "Use its .default."
    namesakes = nearest(_last_word(module), names, cutoff=0.5)
    if not namesakes and len(names) > _MOST_LISTED:
        return "Use one of its members."
    return f"Use one of its members, such as {', '.join(namesakes or sorted(names))}."


def removal_message(stub: Value) -> str:
    """What the stub throws, with its maker's arguments filled in. Empty unless it speaks of a removal."""
    maker = re.search(
        rf"function {re.escape(stub.shape.source)}\s*\(([^()]*)\)[^;]{{0,200}}?"
        rf"throw new \w+\(((?:{STRING}|[^()'\"]){{1,400}})\)",
        files.peek(stub.file),
    )
    if not maker:
        return ""
    arguments = dict(zip(re.findall(r"[\w$]+", maker[1]), stub.shape.path, strict=False))
    message = ""
    for piece in re.findall(rf"{STRING}|`[^`]*`|[\w$]+", maker[2]):
        message += piece[1:-1] if piece[0] in "'\"`" else arguments.get(piece, "")
    for parameter, argument in arguments.items():
        message = message.replace(f"${{{parameter}}}", argument)
    return message[:_LONGEST_MESSAGE] if re.search(r"removed|renamed|no longer|instead", message) else ""


def _near(name: str, names: set[str]) -> str:
    """Renamed things often keep their words in another order, as AlertTriangle and TriangleAlert do."""
    words = _words(name)
    reordered = [
        other for other in sorted(names) if other != name and len(other) == len(name) and _words(other) == words
    ]
    if reordered:
        return f"Near: {reordered[0]}."
    advice = spelling_advice(name, names)
    if not advice and 0 < len(names) <= _MOST_LISTED:
        return f"It has {', '.join(sorted(names))}."
    return advice


def _words(name: str) -> list[str]:
    return sorted(re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", name))


def _new_home(name: str, module: Module) -> str:
    """Another entry of the package, or a package of the same family that the project depends on."""
    lookup = Lookup(module.lookup.runtime, module.lookup.budget.at_most(_SECONDS_TO_SEARCH))
    for home in _other_homes(module)[:_MOST_HOMES_TRIED]:
        try:
            if _has(lookup.member(home.replace(lookup=lookup).loaded(), name)):
                return home.specifier
        except OutOfTime:
            break
    return ""


def _other_homes(module: Module) -> list[Module]:
    exports = subpath_table(module.lookup.entries.manifest(module.folder).get("exports"))
    subpaths = {key[2:] for key in exports if not any(mark in key for mark in _NOT_HOMES)} - {module.subpath}
    ordered = sorted(subpaths, key=lambda subpath: (subpath.count("/"), len(subpath), subpath))
    homes = []
    for name in module.environment.layout.declared:
        is_relative = name != module.package and _family(name) == _family(module.package)
        if is_relative and (folder := module.environment.installed_at(name)):
            homes.append(module.replace(package=name, subpath="", folder=folder))
    own_homes = [module.replace(subpath=subpath) for subpath in ordered]
    return own_homes[: _MOST_HOMES_TRIED // 2] + homes + own_homes[_MOST_HOMES_TRIED // 2 :]


def _family(package: str) -> str:
    return re.split(r"[/-]", package.removeprefix("@"))[0]


def _last_word(module: Module) -> str:
    return module.specifier.rpartition("/")[2].replace("-", "")


def _has(members: list[Value]) -> bool:
    return any(member is not UNSURE for member in members)
