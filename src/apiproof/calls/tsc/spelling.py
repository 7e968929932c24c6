"""What it means that code spells a name in a certain place. These only veto, so each errs towards "it may"."""

from __future__ import annotations

import re
from collections.abc import Iterable

from apiproof.calls.tsc.texts import Site

_QUOTE = "['\"`]"
_MODIFIERS = r"(?:(?:static|async|get|set|public|protected|private|readonly|override|abstract|declare)\s+|\*\s*)*"
_START_OF_MEMBER = rf"(?:^|[\n{{}};,]|\*/)\s*{_MODIFIERS}"
_ASSIGNMENT = r"\s*(?:\?\?|\|\|)?=(?![=>])"
_ADDING_WORDS = "decorate|define|virtual|method|static|extend|add|set|register|expose|mixin|macro|alias|plugin|use"
_COPYING_WORDS = "assign|extend|mixin|merge|defineProperties|method|static|proto|expose"
_ADDS_BY_NAME = re.compile(rb"decorate\w*\(\s*[^'\"\s]|\b(?:proto\w*|req|request|res|ctx|app)\[[\w$.]+\]\s*=(?!=)")
_BRACES = re.compile(rb"[{}]")
_LONGEST_OBJECT = 4000  # bytes on each side of a key


def is_assigned(site: Site) -> bool:
    """`a.name = …`"""
    return site.follows(r"\.") and site.precedes(_ASSIGNMENT)


def is_method_or_field(site: Site) -> bool:
    """`name(a) {` in a class or an object, or `name = …` and `name;` in a class."""
    if not site.follows(_START_OF_MEMBER):
        return False
    if site.precedes(r"\s*(?:<[^()]*>)?\((?:[^()]|\([^()]*\))*(?:\)\s*[{:]|\Z)"):
        return True
    return site.precedes(rf"{_ASSIGNMENT}|;|[?!]?:") and not is_key(site) and site.enclosing_class() is not None


def is_passed_as_text(site: Site) -> bool:
    """As in `define(a, 'name')`, `a['name']`, or a list of methods, which may be one string with spaces."""
    if site.follows(rf"[(\[,]\s*{_QUOTE}") and site.precedes(_QUOTE):
        return not site.precedes(r". in\b") and not site.follows(
            rf"\.(?:indexOf|includes|startsWith|endsWith|emit|on|once)\({_QUOTE}"
        )
    return site.follows(rf"{_QUOTE}[\w ,|]*") and site.precedes(rf"[\w ,|]*{_QUOTE}\s*\.split")


def may_name_an_addition(site: Site) -> bool:
    """As in `app.decorate('name', …)`, `a['name'] = …` and `{property: 'name'}`, or in a file that adds by name."""
    if not site.follows(_QUOTE) or not site.precedes(rf"{_QUOTE}|\."):
        return False
    if site.follows(rf"(?i:{_ADDING_WORDS})\w*\((?:[^()]*,)?\s*.") or site.precedes(rf".\]{_ASSIGNMENT}"):
        return True
    return site.follows(r"(?i:name|namespace|key|prop|property|as|alias|field)\s*[:=]\s*.") or bool(
        _ADDS_BY_NAME.search(site.data)
    )


def is_key(site: Site) -> bool:
    """`name: …` or `name,` between braces."""
    if not site.follows(rf"(?:[{{,]|\*/|//.*\n)\s*{_QUOTE}?"):
        return False
    return site.precedes(rf"{_QUOTE}?\s*(?:[:,}}]|//)")


def is_key_of_function(site: Site) -> bool:
    return is_key(site) and site.precedes(rf"{_QUOTE}?\s*:\s*(?:async\b|function\b|\([^()]*\)\s*=>|[\w$]+\s*=>)")


def is_given_its_namesake(site: Site) -> bool:
    """`name: a.b().name()` uses the member, and does not supply it."""
    return site.precedes(rf"\s*:[^,\n]*\)\.{re.escape(site.name)}\(")


def is_copied_onto_something(site: Site) -> bool:
    """A key in `Object.assign(a, {name})` and its like."""
    if not is_key(site) or is_given_its_namesake(site):
        return False
    lead, _ = object_around(site)
    return bool(re.search(rf"(?i)(?:{_COPYING_WORDS})\w*(?:\([^;{{}}]*|\s*[:=]\s*)\Z", lead))


def may_define(site: Site) -> bool:
    return is_assigned(site) or is_method_or_field(site) or is_passed_as_text(site) or is_key(site)


def may_read(site: Site) -> bool:
    """`a.name`, `a['name']`, or a name in a pattern. Not a key that is merely given a literal value."""
    if site.follows(r"\.") or (site.follows(_QUOTE) and site.precedes(rf"{_QUOTE}(?!\s*:)")):
        return True
    if not site.follows(r"(?:[{,]|\*/|//.*\n)\s*"):
        return False
    return site.precedes(r"\s*(?:[,}=]|//|:\s*(?!true|false|null)[A-Za-z_${])")


def is_in_pattern(site: Site) -> bool:
    """Whether the braces around it take a value apart, as in `const {name} = a` and `({name}) => …`."""
    _, text = object_around(site)
    return bool(re.search(r"\}\s*(?:=|:|of\b|(?:,[^(){}]*)?\)\s*(?:=>|\{))[^{}]*\{?[^}]*\Z", text))


def object_around(site: Site) -> tuple[str, str]:
    """What leads up to the nearest opening brace, and the text from there to a little past its closing one."""
    start = _unmatched(site, reversed(_braces(site, site.start - _LONGEST_OBJECT, site.start)), b"{")
    end = _unmatched(site, _braces(site, site.start, site.start + _LONGEST_OBJECT), b"}")
    lead = site.data[max(start - 200, 0) : start]
    return lead.decode(errors="replace"), site.data[start : end + 8].decode(errors="replace")


def _braces(site: Site, start: int, end: int) -> list[int]:
    return [match.start() for match in _BRACES.finditer(site.data, max(start, 0), end)]


def _unmatched(site: Site, positions: Iterable[int], wanted: bytes) -> int:
    depth = 0
    position = site.start
    for position in positions:
        depth += -1 if site.data.startswith(wanted, position) else 1
        if depth < 0:
            break
    return position
