"""Signs that a package's objects get members whose names its code never spells."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apiproof.calls.tsc.installed import Installed
from apiproof.calls.tsc.shapes import Shape

_SMALL_FILE = 30_000  # bytes
_LONGEST_CLASS = 150_000
_PROXY_REACH = 2000
_NOT_A_SYMBOL = rb"(?![\w$.]*[sS]ymbol|k[A-Z]|[A-Z_])"
_COMPUTED_KEY = rb"\[" + _NOT_A_SYMBOL + rb"[\w$.\[\]]+\]\s*=(?!=)"
_NOT_LITERAL = rb",\s*" + _NOT_A_SYMBOL + rb"[\w$]"
_IN_A_LOOP = rb"(?:\bfor ?\(|forEach\()(?s:.{0,300}?)"
_COPIES_NAMES = (
    rb"\b(?:this|self|prototype)" + _COMPUTED_KEY + rb"|(?:assign|extend|defineProperties)\((?:this|self)\b"
    rb"|" + _IN_A_LOOP + rb"defineProperty\((?:this|self|[\w$.]*prototype)" + _NOT_LITERAL
)
# Unlike a loop over `Client.prototype` when the package is loaded, these run for each of the user's own classes.
_MAKES_METHODS = rb"\bthis\.(?:constructor\.)?prototype(?:" + _COMPUTED_KEY + rb"|" + _NOT_LITERAL + rb")"


def copies_names(shape: Shape, package: Installed) -> bool:
    """Whether its objects take members from what they are given, such as options or a server's answer."""
    return any(re.search(_COPIES_NAMES, code) for code in _implementations(shape, package))


def makes_methods(shape: Shape, package: Installed) -> bool:
    """As a model of an ORM does, with a `getPosts` for its relation to `Post`."""
    return any(re.search(_MAKES_METHODS, code) for code in _implementations(shape, package))


def may_be_a_proxy(shape: Shape, package: Installed) -> bool:
    """Most large packages have a Proxy somewhere, so it counts only near the type."""
    homes = {package.script_beside(path) for path in shape.files}
    is_small = sum(map(len, package.scripts.contents.values())) < 2 * _SMALL_FILE
    for site in package.scripts.sites("Proxy"):
        if not site.follows(r"\bnew\s+") and not site.precedes(r"\.revocable"):
            continue
        nearby = site.data[max(site.start - _PROXY_REACH, 0) : site.start + _PROXY_REACH]
        is_home = site.path in homes and len(site.data) < _SMALL_FILE
        if is_small or is_home or not shape.lineage.isdisjoint(re.findall(r"[\w$]+", nearby.decode(errors="replace"))):
            return True
    return False


def _implementations(shape: Shape, package: Installed) -> Iterator[bytes]:
    """The code of the type's class, of its bases, and of the classes that extend those."""
    for path in shape.files:
        script = package.scripts.contents.get(package.script_beside(path) or "", b"")
        if len(script) < _SMALL_FILE:
            yield script
    for name in shape.lineage:
        definition = re.compile(rb"(?:class|function|extends) _?%s\b" % re.escape(name.encode()))
        for data in package.scripts.contents.values():
            if name.encode() in data and (match := definition.search(data)):
                end = data.find(b"\n}", match.end()) if match[0].startswith((b"class", b"extends")) else -1
                yield data[match.start() : end if end > 0 else match.start() + _LONGEST_CLASS]
