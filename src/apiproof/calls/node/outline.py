"""Reads what one script of a package exports. Only a cache miss needs this."""

from __future__ import annotations

from apiproof.calls.node import commonjs, esm, lexed
from apiproof.calls.node.script import Script, masked
from apiproof.calls.node.shape import NOT_UNDERSTOOD, Outline
from apiproof.support import files

_LARGEST = 16 * files.MB


def read_outline(path: str) -> Outline:
    text = files.peek(path, _LARGEST) if path.endswith((".js", ".mjs", ".cjs")) else ""
    script = Script(masked(text))
    if not text or not script.brackets.is_balanced:  # JSX, or something that misled the lexer
        return NOT_UNDERSTOOD
    if esm.has_module_syntax(script):
        return Outline(True, [esm.namespace(script).values()])
    if path.endswith(".mjs"):
        return NOT_UNDERSTOOD
    exports = [shape.values() for shape in commonjs.exports(script)]
    return Outline(False, exports, lexed.names(script), lexed.stars(script))
