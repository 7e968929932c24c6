"""Verdicts on the Python names of one environment."""

from __future__ import annotations

from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import is_certain
from apiproof.calls.python.modules import Modules, OutOfTime
from apiproof.calls.verdict import PRESENT, UNKNOWN, UNREAD, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target
    from apiproof.source.reference import Reference
    from apiproof.support.budget import Budget


class PythonReader:
    def __init__(self, prefix: str, editable_sources: list[str], budget: Budget) -> None:
        self._lookup = Lookup(Modules(prefix, editable_sources, budget))
        self._verdicts: dict[tuple[str, tuple[str, ...], str], Verdict] = {}

    def verdict(self, use: Reference) -> Verdict:
        key = (use.module, use.names, use.keyword)
        if key not in self._verdicts:
            try:
                self._lookup.modules.require_time()
                self._verdicts[key] = self._judge(use)
            except OutOfTime:
                return UNREAD
            except RecursionError:
                return UNKNOWN
        return self._verdicts[key]

    def _judge(self, use: Reference) -> Verdict:
        """Follows the name word by word: first the modules that are imported, then the attributes."""
        words = use.dotted.split(".")
        module_words = len(use.module.split("."))
        targets: list[Target] = []
        for length, word in enumerate(words, start=1):
            owners = targets
            dotted = ".".join(words[:length])
            is_module = length <= module_words
            targets = self._lookup.import_module(dotted) if is_module else self._lookup.follow(owners, (word,))
            if not targets:
                from apiproof.calls.python.absence import Absence

                absence = Absence(self._lookup, dotted, owners)
                return absence.of_module(use.names) if is_module else absence.of_attribute()
        if use.keyword:
            from apiproof.calls.python.signatures import keyword_verdict

            return keyword_verdict(self._lookup, targets, use.keyword, use.dotted)
        if any(is_certain(target) for target in targets):
            return PRESENT
        return UNKNOWN
