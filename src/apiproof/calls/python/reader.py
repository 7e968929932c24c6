"""Verdicts on the Python names of one environment."""

from __future__ import annotations

from functools import cached_property

from apiproof.calls import quirks
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import Module, ModuleFile, is_certain
from apiproof.calls.python.modules import Modules, OutOfTime
from apiproof.calls.verdict import PRESENT, UNKNOWN, UNREAD, FaultKind, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target
    from apiproof.calls.python.patches import Patches
    from apiproof.source.reference import Reference
    from apiproof.support.budget import Budget


class PythonReader:
    def __init__(
        self, prefix: str, editable_sources: list[str], budget: Budget, project_root: str | None = None
    ) -> None:
        self.lookup = Lookup(Modules(prefix, editable_sources, budget))
        self._prefix = prefix
        self._project_root = project_root
        self._verdicts: dict[tuple[str, tuple[str, ...], str], Verdict] = {}

    def verdict(self, use: Reference, text: str = "") -> Verdict:
        """`text` is that of the file with the use, which may not be saved yet."""
        key = (use.module, use.names, use.keyword)
        if key not in self._verdicts:
            try:
                self.lookup.modules.require_time()
                self._verdicts[key] = self._judge(use, text)
            except OutOfTime:
                return UNREAD
            except RecursionError:
                return UNKNOWN
        return self._verdicts[key]

    def _judge(self, use: Reference, text: str) -> Verdict:
        """Follows the name word by word: first the modules that are imported, then the attributes."""
        words = use.dotted.split(".")
        module_words = len(use.module.split("."))
        if self._lacks_top_level_module(words[0]):
            return _no_module(words[0], "The installed version does not ship it.")
        targets: list[Target] = []
        deprecated = None
        for length, word in enumerate(words, start=1):
            owners = targets
            dotted = ".".join(words[:length])
            is_module = length <= module_words
            targets = self.lookup.import_module(dotted) if is_module else self.lookup.follow(owners, (word,))
            if not targets:
                from apiproof.calls.python.absence import Absence

                self._patches.unsaved_text = text
                absence = Absence(self.lookup, self._patches, dotted, owners)
                return absence.of_module(use.names) if is_module else absence.of_attribute()
            if (refusal := self._refusal_of(targets)) is not None:
                return _no_module(dotted, refusal)
            if length < len(words) and (instead := self._advice_if_removed(owners, word)):
                name = f"{dotted}.{words[length]}"
                return Verdict.missing(FaultKind.NO_ATTRIBUTE, name, f"{dotted} was removed", instead)
            is_own_word = length == len(words) or is_module
            if is_own_word and (advice := self._deprecation_of(owners, word, targets)) is not None:
                deprecated = Verdict.deprecated(dotted, advice)
        if use.keyword:
            from apiproof.calls.python.signatures import keyword_verdict

            return keyword_verdict(self.lookup, targets, use.keyword, use.dotted)
        return deprecated or (PRESENT if any(is_certain(target) for target in targets) else UNKNOWN)

    def _lacks_top_level_module(self, name: str) -> bool:
        if self.lookup.modules.find(name):
            return False
        from apiproof.calls.python.top_level import is_absent

        return is_absent(self._prefix, name)

    def _refusal_of(self, targets: list[Target]) -> str | None:
        """The message of a module that is only there to raise an error."""
        module = targets[0]
        if len(targets) > 1 or not isinstance(module, Module) or module.binary:
            return None
        outline = self.lookup.modules.source_outline(module)
        return outline.refusal if outline else None

    def _advice_if_removed(self, owners: list[Target], name: str) -> str:
        """For a name that is only kept so that using it raises an error."""
        module = owners[0] if len(owners) == 1 else None
        outline = self.lookup.modules.source_outline(module) if isinstance(module, Module) else None
        if outline is None or name in outline.names:
            return ""
        for star_import in outline.star_imports:
            advice = quirks.ADVICE_BY_MODULE_OF_REMOVED_NAMES.get(star_import)
            holder = self.lookup.modules.find(star_import) if advice else None
            if advice and holder and holder.source and f'"{name}",'.encode() in self.lookup.modules.read(holder.source):
                return advice
        return ""

    def _deprecation_of(self, owners: list[Target], name: str, targets: list[Target]) -> str | None:
        for owner in owners:
            if isinstance(owner, Module) and owner.source:
                result = self.lookup.getattr_result(ModuleFile(owner, owner.source), name)
                if result and result.deprecation is not None:
                    return result.deprecation
        return self.lookup.deprecation_of(targets)

    @cached_property
    def _patches(self) -> Patches:
        from apiproof.calls.python.patches import Patches

        return Patches(self.lookup.modules, self._project_root)


def _no_module(name: str, advice: str) -> Verdict:
    return Verdict.missing(FaultKind.NO_MODULE, name, f"there is no module {name}", advice)
