"""The part of a CommonJS file in which `exports` is the file's own: inside UMD, and outside bundled modules."""

from __future__ import annotations

import re

from apiproof.calls.node.script import NAME, Script, word

_UMD_CALL = re.compile(
    rf"typeof exports[^;{{}}?]{{0,80}}\?\s*{NAME}\(exports\b|typeof module[^;{{}}?]{{0,40}}\?\s*{NAME}\(exports\b"
)
_UMD_FACTORY = re.compile(rf"\}}\s*\)?\s*\(\s*(?:this|globalThis|self)\s*,\s*\(?\s*function\s*\(({NAME})[^()]*\)\s*\{{")
_REACH_OF_UMD = 3000  # characters from the start
_INNER_MODULE = re.compile(r"\((?:[\w$]+,\s*){0,3}exports\b[\w$,\s]{0,80}\)\s*(?:=>\s*)?\{")
_NOT_A_FUNCTION = ("if", "while", "switch", "with")


def own_code(script: Script) -> Script | None:
    """None if the wrapper is not understood."""
    if _UMD_CALL.search(script.code, 0, _REACH_OF_UMD):
        factory = _UMD_FACTORY.search(script.code, 0, _REACH_OF_UMD)
        if not factory or script.code[script.after(factory.end() - 1) :].strip("); \n"):
            return None
        body = script.code[factory.end() : script.brackets.closer(factory.end() - 1)]
        if factory[1] != "exports":
            body = _renamed(Script(body), factory[1])
        script = Script(body)
    return _without_inner_modules(script)


def _renamed(body: Script, alias: str) -> str:
    """A minifier gives `exports` a short name, which inner functions use for other things too.

    It keeps the name free in any function that needs the outer one, so only a function that declares it is passed over.
    """
    pieces = []
    pos = 0
    for match in re.finditer(word(alias), body.code):
        if match.start() >= pos:
            shadow_end = _end_of_shadow(body, match)
            pieces += [body.code[pos : match.start()], "exports" if shadow_end is None else alias]
            pos = match.end()
            if shadow_end is not None:
                pieces.append(body.code[pos:shadow_end])
                pos = max(shadow_end, pos)
    return "".join([*pieces, body.code[pos:]])


def _end_of_shadow(body: Script, name: re.Match[str]) -> int | None:
    opener = body.brackets.innermost(name.start())
    if opener < 0:
        return None
    if body.code[opener] == "{" and body.before(name.start(), 8).endswith(("var", "let", "const")):
        return body.brackets.closer(opener)
    after = body.after(opener)
    is_function = body.code[opener] == "(" and not body.before(opener, 8).endswith((*_NOT_A_FUNCTION, "for"))
    if is_function and body.code.startswith(("{", "=>{"), after):
        return body.brackets.closer(body.code.index("{", after))
    return None


def _without_inner_modules(script: Script) -> Script:
    """A function with a parameter `exports` can reach the real one only if it is handed it, which is seen outside."""
    pieces = []
    pos = 0
    for function in _INNER_MODULE.finditer(script.code):
        if function.start() < pos or script.before(function.start(), 8).endswith(_NOT_A_FUNCTION):
            continue
        end = script.after(function.end() - 1)
        if "module" in function[0] or "module.exports" not in script.code[function.end() : end]:
            pieces += [script.code[pos : function.start()], "(){}"]
            pos = end
    return Script("".join([*pieces, script.code[pos:]])) if pieces else script
