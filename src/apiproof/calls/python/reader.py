"""The three answers for a Python name: present, missing and unknown."""

from __future__ import annotations

from apiproof.calls.python import signatures as calls
from apiproof.calls.python.lookup import OPAQUE, Defined, Lookup, is_spelt_in
from apiproof.calls.python.model import Class
from apiproof.calls.python.modules import Late, Module, Modules
from apiproof.calls.verdict import MISSING, PRESENT, UNKNOWN, Verdict, near
from apiproof.source.reference import Reference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.lookup import Thing
    from apiproof.calls.python.search import Found

_EXTENDED_BY_PLUGINS = ("pytest",)


class Names:
    """Those of one environment."""

    def __init__(self, modules: Modules) -> None:
        self._modules, self._lookup = modules, Lookup(modules)
        self._verdicts: dict[tuple[object, ...], Verdict] = {}

    def verdict(self, reference: Reference) -> Verdict:
        key = (reference.module, reference.names, reference.keyword)
        if key not in self._verdicts:
            try:
                self._modules.check_time()
                self._verdicts[key] = self._verdict(reference)
            except (Late, RecursionError):
                return Verdict(UNKNOWN)
        return self._verdicts[key]

    def _verdict(self, reference: Reference) -> Verdict:
        words = reference.dotted.split(".")
        imported = reference.module.count(".") + 1
        things: list[Thing] = []
        for length, word in enumerate(words, 1):
            owners = things
            if length <= imported:
                things = self._lookup.module(".".join(words[:length]))
            else:
                things = self._lookup.follow(owners, (word,))
            if not things:
                return self._missing(reference, length, owners)
        if reference.keyword:
            return self._keyword(reference, things)
        return Verdict(PRESENT if any(map(_is_sure, things)) else UNKNOWN)

    def _keyword(self, reference: Reference, things: list[Thing]) -> Verdict:
        found = calls.signatures(things, self._lookup)
        if found is None or "__" in reference.keyword:  # a class mangles such names
            return Verdict(UNKNOWN)
        taken = [keyword for signature in found for keyword in signature.keywords if keyword not in ("self", "cls")]
        if any(reference.keyword in signature.keywords for signature in found):
            return Verdict(PRESENT)
        stubs = (it.module for it in things if isinstance(it, Defined) and it.path.endswith(".pyi"))
        if any(is_spelt_in(module.binary, reference.keyword) for module in stubs):
            return Verdict(UNKNOWN)
        shown = max((signature.shown for signature in found), key=len)
        fault = f"{reference.dotted}() takes no keyword {reference.keyword}"
        return Verdict(MISSING, fault, f"{near(reference.keyword, taken)} It takes ({shown})".strip(), 1000)

    def _missing(self, reference: Reference, length: int, owners: list[Thing]) -> Verdict:
        from contextlib import suppress

        from apiproof.calls.python.search import search

        *above, name = reference.dotted.split(".")[:length]
        owner, is_module = ".".join(above), length <= reference.module.count(".") + 1
        modules = [it if isinstance(it, Module) else it.module for it in owners if not isinstance(it, str)]
        tops = list(dict.fromkeys(filter(None, map(self._distribution_of, [owner, *(it.name for it in modules)]))))
        found = [search(self._modules, top, name) for top in tops]
        if any(it.has_import_hook for it in found) if is_module else self._may_be_supplied(owner, modules, found):
            return Verdict(UNKNOWN)
        fault = f"there is no module {owner}.{name}" if is_module else f"{owner} has no {name}"
        advice = next((it.note for it in found if it.note), "")
        members = (name for each in owners for name in self._members(each, is_module))
        with suppress(Late):
            if is_module and reference.names:  # what was wanted from it says more than its own name
                homes = [home for top in tops for home in search(self._modules, top, reference.names[0]).homes]
                advice = self._moved(reference.names[0], homes)
            elif not is_module:
                advice = advice or self._moved(name, [home for it in found for home in it.homes])
            advice = advice or near(name, members)
        return Verdict(MISSING, fault, advice, length)

    def _may_be_supplied(self, owner: str, modules: list[Module], found: list[Found]) -> bool:
        """By a plugin, by the package's other code, by a helper that it calls, or by C code that names both."""
        if owner in _EXTENDED_BY_PLUGINS or any(it.is_patched for it in found):
            return True
        inner = [module.name for module in modules if "." in module.name]
        if any(is_spelt_in(binary, f"{name}\0") for it in found for binary in it.binaries for name in inner):
            return True
        return any(map(self._lookup.is_filled_by_a_helper, modules))

    def _distribution_of(self, name: str) -> Module | None:
        """The outermost package around the name that is no namespace."""
        words = name.split(".")
        found = (self._modules.find(".".join(words[:length])) for length in range(1, len(words) + 1))
        return next((module for module in found if module and (module.source or module.binary)), None)

    def _moved(self, name: str, homes: list[str]) -> str:
        """The shortest public path that leads to a definition of that name."""
        places = {home.rsplit(".", cut)[0] for home in homes for cut in range(home.count(".") + 1)}
        for place in sorted(places, key=lambda it: (it.count("."), it)):
            is_public = "._" not in f".{place}"
            if is_public and any(map(_is_sure, self._lookup.follow(self._lookup.module(place), (name,)))):
                return f"{name} is in {place}."
        return ""

    def _members(self, thing: Thing, only_modules: bool, depth: int = 0) -> list[str]:
        if isinstance(thing, Module):
            path = thing.source or thing.stub
            if only_modules or not path or depth > 3:
                return self._modules.submodules(thing)
            outline = self._modules.outline(thing, path)
            starred = (it for star in outline.stars for it in self._lookup.module(star))
            own = outline.exported if depth and outline.exported else [*outline.names, *self._modules.submodules(thing)]
            return own + [name for each in starred for name in self._members(each, False, depth + 1)]
        if isinstance(thing, Defined) and isinstance(thing.form, Class) and depth < 10:
            inherited = (self._members(base, False, depth + 1) for base in self._lookup.bases(thing))
            return [*thing.form.names, *(name for names in inherited for name in names)]
        return []


def _is_sure(thing: Thing) -> bool:
    return not isinstance(thing, str) or thing == OPAQUE
