"""A name that lookup did not find. Other code may still supply it; if none does, what should be used instead?"""

from __future__ import annotations

from apiproof.calls import quirks
from apiproof.calls.python.definitions import bases_of
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import DefinedClass, DefinedFunction, Module, ModuleFile, is_certain
from apiproof.calls.python.modules import OutOfTime, binary_may_spell
from apiproof.calls.python.patches import Patches
from apiproof.calls.python.search import Traces, search
from apiproof.calls.verdict import UNKNOWN, FaultKind, Verdict, spelling_advice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target

# How far to go for the names that a suggestion is picked from.
_MOST_STAR_IMPORTS = 3
_MOST_GENERATIONS = 10


class Absence:
    def __init__(self, lookup: Lookup, patches: Patches, dotted: str, owners: list[Target]) -> None:
        """The last word of `dotted` was not found. The words before it stand for one of the `owners`."""
        self._lookup = lookup
        self._modules = lookup.modules
        self._patches = patches
        self._dotted = dotted
        self._owner_name, _, self._name = dotted.rpartition(".")
        self._owners = owners
        self._owner_modules = _modules_of(owners)
        self._packages = self._top_packages([self._owner_name, *(module.name for module in self._owner_modules)])
        self._traces = self._search(self._name)

    def of_module(self, wanted_names: tuple[str, ...]) -> Verdict:
        """The verdict, if it was imported as a module in order to use these names."""
        if self._traces.has_import_hook:
            return UNKNOWN
        advice = self._traces.replacement_note
        try:
            if wanted_names:  # where these are now helps more than anything about the module's own name
                advice = self._new_home(wanted_names[0], self._search(wanted_names[0]).homes)
            advice = advice or spelling_advice(self._name, self._sibling_modules())
        except OutOfTime:
            pass  # the verdict stands without more advice
        return Verdict.missing(FaultKind.NO_MODULE, self._dotted, f"there is no module {self._dotted}", advice)

    def of_attribute(self) -> Verdict:
        """The verdict, if it was used as an attribute of a module or a class."""
        if self._may_be_supplied():
            return UNKNOWN
        advice = self._refusal() or self._traces.replacement_note
        try:
            advice = advice or self._new_home(self._name, self._traces.homes)
            advice = advice or spelling_advice(self._name, members_of(self._lookup, self._owners))
        except OutOfTime:
            pass  # the verdict stands without more advice
        return Verdict.missing_attribute(self._dotted, advice)

    def _top_packages(self, names: list[str]) -> list[Module]:
        """For each name, the outermost package around it that is not a namespace."""
        packages = []
        for name in names:
            for enclosing_name in _prefixes(name):
                package = self._modules.find(enclosing_name)
                if package and package.has_code:
                    packages.append(package)
                    break
        return list(dict.fromkeys(packages))

    def _search(self, name: str) -> Traces:
        traces = Traces()
        for package in self._packages:
            traces = traces.joined(search(self._modules, package, name))
        return traces

    # Whether other code supplies it.

    def _may_be_supplied(self) -> bool:
        if self._owner_name in quirks.PACKAGES_EXTENDED_BY_PLUGINS or self._traces.is_patched:
            return True
        if any(self._may_be_filled_from_c(module) for module in self._owner_modules):
            return True
        if any(self._may_be_filled_by_a_helper(module) for module in self._owner_modules):
            return True
        return self._patches.may_add(self._dotted.partition(".")[0], self._names_of_owners(), self._name)

    def _names_of_owners(self) -> set[str]:
        """What other code may call the owner, or a class that it inherits from."""
        names = {cls.definition.name for cls in self._with_ancestors(self._owners)}
        return {self._owner_name.rpartition(".")[2], *names}

    def _with_ancestors(self, targets: list[Target]) -> list[DefinedClass]:
        """The classes among the targets, and all that they inherit from."""
        classes: list[DefinedClass] = []
        for _ in range(_MOST_GENERATIONS):
            generation = [target for target in targets if isinstance(target, DefinedClass) and target not in classes]
            classes += generation
            targets = []
            for cls in generation:
                targets += bases_of(self._lookup, cls)
        return classes

    def _may_be_filled_from_c(self, module: Module) -> bool:
        """Whether one binary spells both the name and the module. Any binary may spell its top package's name."""
        if "." not in module.name:
            return False
        return any(binary_may_spell(binary, f"{module.name}\0") for binary in self._traces.binaries)

    def _may_be_filled_by_a_helper(self, module: Module) -> bool:
        """Whether it calls, or decorates with, something from another file that writes into its callers' modules."""
        if not module.source:
            return False
        source = ModuleFile(module, module.source)
        for name in self._modules.outline(source).helpers:
            helpers = self._lookup.resolve_name(source, (name,))
            for helper in [*helpers, *self._with_ancestors(helpers)]:
                if not isinstance(helper, DefinedFunction | DefinedClass) or helper.file.path == source.path:
                    continue
                if self._modules.outline(helper.file).fills_callers:
                    return True
        return False

    # What to use instead.

    def _refusal(self) -> str:
        """What the error from the module's own `__getattr__` says."""
        for owner in self._owners:
            if isinstance(owner, Module) and owner.source:
                result = self._lookup.getattr_result(ModuleFile(owner, owner.source), self._name)
                return result.refusal if result else ""
        return ""

    def _new_home(self, name: str, homes: tuple[str, ...]) -> str:
        """A sentence with the shortest public module that has the name, among these and the packages above them."""
        places: set[str] = set()
        for home in homes:
            places.update(_prefixes(home))
        for place in sorted(places, key=lambda place: (place.count("."), place)):
            if any(word.startswith("_") for word in place.split(".")):
                continue
            targets = self._lookup.follow(self._lookup.import_module(place), (name,))
            if any(is_certain(target) for target in targets):
                return f"{name} is in {place}."
        return ""

    def _sibling_modules(self) -> list[str]:
        names = []
        for module in self._owner_modules:
            names += self._modules.submodules(module)
        return names


def members_of(lookup: Lookup, owners: list[Target], depth: int = 0) -> list[str]:
    """`depth` counts the star imports or base classes that led to these owners."""
    names = []
    for owner in owners:
        if isinstance(owner, Module):
            names += _members_of_module(lookup, owner, depth)
        elif isinstance(owner, DefinedClass) and depth < _MOST_GENERATIONS:
            names += owner.definition.names
            names += members_of(lookup, bases_of(lookup, owner), depth + 1)
    return names


def _members_of_module(lookup: Lookup, module: Module, depth: int) -> list[str]:
    path = module.source or module.stub
    if not path or depth > _MOST_STAR_IMPORTS:
        return lookup.modules.submodules(module)
    outline = lookup.modules.outline(ModuleFile(module, path))
    if depth > 0 and outline.exported:
        names = list(outline.exported)
    else:
        names = [*outline.names, *outline.typed_imports, *lookup.modules.submodules(module)]
    for module_name in outline.star_imports:
        names += members_of(lookup, lookup.import_module(module_name), depth + 1)
    return names


def _modules_of(targets: list[Target]) -> list[Module]:
    """The module that each is, or is defined in."""
    modules = []
    for target in targets:
        if isinstance(target, Module):
            modules.append(target)
        elif isinstance(target, DefinedFunction | DefinedClass):
            modules.append(target.file.module)
    return modules


def _prefixes(dotted: str) -> list[str]:
    """For `a.b.c`: `a`, `a.b` and `a.b.c`."""
    words = dotted.split(".")
    return [".".join(words[:length]) for length in range(1, len(words) + 1)]
