"""The results of replays as a JUnit report, with a suite for each record and a case for each claim."""

from __future__ import annotations

from dataclasses import dataclass
from xml.etree import ElementTree

from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, Comparison, Replay, describe_result
from apiproof.registry.record import UNTESTED
from apiproof.support.text import one_line

_TEXT_LIMIT = 1000
_COUNTED_TAGS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


@dataclass(frozen=True)
class _Case:
    name: str
    tag: str | None  # of the element that says why it did not pass
    message: str


def as_xml(results: list[Replay]) -> bytes:
    suites = ElementTree.Element("testsuites", name="apiproof verify")
    for result in results:
        suites.append(_suite(result))
    _set_totals(suites)
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True)) + b"\n"


def _suite(result: Replay) -> ElementTree.Element:
    target = one_line(result.record.target)
    suite = ElementTree.Element("testsuite", name=target)
    for case in _cases(result, target):
        element = ElementTree.SubElement(suite, "testcase", classname=target, name=one_line(case.name, _TEXT_LIMIT))
        if case.tag:
            ElementTree.SubElement(element, case.tag, message=one_line(case.message, _TEXT_LIMIT))
    _set_totals(suite)
    return suite


def _cases(result: Replay, target: str) -> list[_Case]:
    """A replay that broke as a whole, or never ran, is a single case."""
    if result.claims and not result.detail:
        return [_claim_case(comparison) for comparison in result.claims]
    tag = "error" if result.outcome == COULD_NOT_RUN else "skipped"
    return [_Case(target, tag, result.detail or result.outcome)]


def _claim_case(comparison: Comparison) -> _Case:
    """A claim that is false, as recorded, passes."""
    tag = None
    if comparison.outcome == CHANGED:
        tag = "failure"
    elif comparison.outcome == COULD_NOT_RUN:
        tag = "error"
    elif comparison.after.result == UNTESTED:
        tag = "skipped"
    return _Case(
        comparison.after.claim,
        tag,
        f"before: {describe_result(comparison.before)}; after: {describe_result(comparison.after)}",
    )


def _set_totals(element: ElementTree.Element) -> None:
    for attribute, tag in _COUNTED_TAGS.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
