"""What a module's `__getattr__` does with one name: a lazy import, a deprecated alias, or an error that explains."""

from __future__ import annotations

import re

from apiproof.calls.python.branches import Raised
from apiproof.calls.python.evaluator import Evaluator, Importer
from apiproof.calls.python.model import GetattrResult, ModuleFile
from apiproof.calls.python.notices import as_advice
from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.values import Named

_MOST_TRACES = 100
_EXPLAINS = re.compile(r"(?i)moved|deprecated|renamed|replaced|instead|no longer|install|\buse\b")
_USUAL_COMPLAINT = re.compile(r"(?i)^[^\n]*?(?:has no attribute|cannot import name|^no \S+ attribute)[^\n]*?(?:\.\s|$)")


def trace_getattr(lookup: Importer, file: ModuleFile, name: str) -> GetattrResult:
    try:
        return _trace_every_branch(Evaluator(lookup), file, name)
    except Unreadable:
        return GetattrResult(may_give_others=True)


def _trace_every_branch(evaluator: Evaluator, file: ModuleFile, name: str) -> GetattrResult:
    values = []
    warnings: list[str | None] = []
    message = ""
    for trace in range(_MOST_TRACES):
        try:
            values.append(evaluator.call_getattr(file, name))
            warnings.append(evaluator.deprecation)
        except Raised as raised:
            if raised.kind == "AttributeError":
                warnings.append(None)  # the name may as well be missing
            if trace == 0:  # the others took a branch that may well be meant for other names
                message = raised.message
        if not evaluator.choices.advance():
            break
    else:
        raise Unreadable
    places = [(value.module, value.names) for value in values if isinstance(value, Named)]
    is_deprecated = bool(warnings) and None not in warnings
    return GetattrResult(
        places=tuple(dict.fromkeys(places)),
        may_give_others=len(places) < len(values),
        deprecation=as_advice(warnings[0] or "") if is_deprecated else None,
        refusal=_explanation_in(message),
    )


def _explanation_in(message: str) -> str:
    explanation = as_advice(_USUAL_COMPLAINT.sub("", message))
    return explanation if _EXPLAINS.search(explanation) else ""
