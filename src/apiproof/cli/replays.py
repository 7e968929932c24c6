"""The results of replays, as text, JSON and JUnit."""

from __future__ import annotations

from collections import Counter
from xml.etree import ElementTree

from apiproof.cli.output import note_skipped
from apiproof.packages.package import canonical
from apiproof.packages.usage import usages
from apiproof.project.project import Project
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, NO_PROOF, VERIFIED, Comparison, Replay, said
from apiproof.registry.record import UNTESTED
from apiproof.registry.state import present_versions
from apiproof.support.text import count, one_line, shell_word

_MOST_FILES = 10
Importers = dict[str, list[str]]  # by the record's file


def importers(results: list[Replay], project: Project) -> Importers:
    """For each record that changed or broke, the files that import the same copy of its packages."""
    broken = [result.record for result in results if result.outcome in (CHANGED, COULD_NOT_RUN) and result.packages]
    used = usages(project, note_skipped) if broken else []
    found: Importers = {}
    for record in broken:
        present = present_versions(record, project)
        uses = (
            use
            for use in used
            for covered, versions in present.items()
            if covered.is_about(use.package) and (not versions or use.package.version in (None, *versions))
        )
        found[record.file] = sorted({file for use in uses for file in use.files})
    return found


def print_report(results: list[Replay], files: Importers, tried: dict[str, str] | None) -> None:
    if not results:
        print("There are no records to verify.")
        return
    if tried:
        print(one_line("With " + ", ".join(f"{name} {version}" for name, version in sorted(tried.items())) + ":", 1000))
    for result in results:
        print("\n".join(lines(result, files.get(result.record.file, []))))
    totals = Counter(result.outcome for result in results)
    updated = sum(result.updated for result in results)
    summary = ", ".join(f"{number} {outcome}" for outcome, number in totals.most_common())
    print(f"\n{count(len(results), 'record')}: {summary}." + (f" {updated} updated." if updated else ""))
    if tried and not any(canonical(it.name, it.ecosystem) in tried for result in results for it in result.packages):
        print("No proof is about these packages themselves, so this says little about the upgrade.")
    if tried is None and any(result.outcome == CHANGED and not result.updated for result in results):
        print("Mend the code that relies on what changed, then record it with: apiproof verify --update")
    elif tried is None and any(result.outcome == CHANGED for result in results):
        print("The records now say what changed. Check the files above for code that relies on it.")


def lines(result: Replay, files: list[str]) -> list[str]:
    record = result.record
    recorded = {package.name: package.version for package in record.packages}
    versions = ", ".join(
        f"{it.name} {it.version}"
        if recorded.get(it.name) in (None, it.version)
        else f"{it.name} {recorded[it.name]} -> {it.version}"
        for it in result.packages
    )
    found = [f"{result.outcome:14}{one_line(record.target)}" + (f" ({one_line(versions)})" if versions else "")]
    if result.outcome == NO_PROOF:
        found[0] += f": run /apiproof:explore-api {shell_word(record.target)}"
    found += [f"  {one_line(result.detail, 600)}"] if result.detail else []
    for each in (each for each in result.claims if each.outcome != VERIFIED):
        found += [
            f"  - {one_line(each.after.claim)}",
            f"    before: {said(each.before)}",
            f"    after:  {said(each.after)}",
        ]
    if files:
        more = f" and {len(files) - _MOST_FILES} more" if len(files) > _MOST_FILES else ""
        found.append(f"  imported by: {one_line(', '.join(files[:_MOST_FILES]), 1000)}{more}")
    if result.outcome == VERIFIED and record.tampering and not result.updated:
        found.append(f"  still stale, since {record.tampering}: pass --update")
    return found + ([f"  output: {result.output}"] if result.output and result.outcome == COULD_NOT_RUN else [])


def as_json(result: Replay, files: Importers) -> dict[str, object]:
    recorded = {package.name: package.version for package in result.record.packages}
    return {
        "target": result.record.target,
        "path": result.record.path,
        "outcome": result.outcome,
        "detail": result.detail,
        "updated": result.updated,
        "packages": [
            {**package.replace(missing=()).given(), "recorded": recorded.get(package.name)}
            for package in result.packages
        ],
        "claims": [each.as_json() for each in result.claims],
        "files": files.get(result.record.file, []),
    }


def as_junit(results: list[Replay]) -> bytes:
    """A suite for each record and a case for each claim. A claim that is false as recorded passes."""
    suites = ElementTree.Element("testsuites", name="apiproof verify")
    for result in results:
        target = one_line(result.record.target)
        suite = ElementTree.SubElement(suites, "testsuite", name=target)
        cases = list(map(_case, result.claims))
        if result.detail or not cases:
            cases = [
                (target, "error" if result.outcome == COULD_NOT_RUN else "skipped", result.detail or result.outcome)
            ]
        for name, tag, message in cases:
            case = ElementTree.SubElement(suite, "testcase", classname=target, name=one_line(name, 1000))
            if tag:
                ElementTree.SubElement(case, tag, message=one_line(message, 1000))
    for element in (suites, *suites):
        for attribute, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True)) + b"\n"


def _case(each: Comparison) -> tuple[str, str | None, str]:
    tag = {CHANGED: "failure", COULD_NOT_RUN: "error"}.get(
        each.outcome, "skipped" if each.after.result == UNTESTED else None
    )
    return each.after.claim, tag, f"before: {said(each.before)}; after: {said(each.after)}"
