"""What an issue needs proven: the targets that it declares, or else those that its text shows."""

from __future__ import annotations

import os
from dataclasses import dataclass

from apiproof.gate.waivers import is_skipped
from apiproof.issues.discovery import packages_in
from apiproof.issues.issue import SIZE_LIMIT, TARGETS_KEY, Issue
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided
from apiproof.support.markdown_edit import with_keys

_WITHOUT_A_MODEL = "only imports, installs and the project's dependencies were looked for"


@dataclass(frozen=True)
class Target:
    name: str
    package: Package | None = None  # if it was discovered as a package in the issue's text


@dataclass(frozen=True)
class Targets:
    items: list[Target]
    declared: bool = False
    extracted: bool = False  # a model has read the issue
    extraction_error: str | None = None  # why none has, if one was wanted

    @property
    def names(self) -> list[str]:
        return [target.name for target in self.items]

    @property
    def caveat(self) -> str | None:
        """Why the list may be incomplete."""
        if self.declared or self.extracted:
            return None
        if self.extraction_error is None:
            return _WITHOUT_A_MODEL
        return f"{_WITHOUT_A_MODEL}: {self.extraction_error}"


def targets_of(issue: Issue, project: Project, *, extract: bool = False) -> Targets:
    """With `extract`, a model is asked too, unless the issue declares its targets."""
    if issue.targets is not None:
        return Targets([Target(name) for name in issue.targets], declared=True)
    packages = packages_in(issue, project)
    discovered = [Target(package.name, package) for package in packages if not is_skipped(package, project.config)]
    if not extract:
        return Targets(discovered)
    from apiproof.issues.extraction import extract_targets  # slow to import

    try:
        names = extract_targets(issue, project)
    except Undecided as error:
        return Targets(discovered, extraction_error=str(error))
    specific = []
    for name in names:
        if not any(package.is_called(name) for package in packages):
            specific.append(Target(name))
    # The specific ones go first, since proving one of them also proves its package.
    return Targets(specific + discovered, extracted=True)


def declare(issue: Issue, names: list[str]) -> None:
    """Add the targets to the frontmatter of the issue's file, and change nothing else."""
    if issue.path is None:
        raise Undecided("an issue on stdin has no file to write to")
    path = os.path.realpath(issue.path)
    with files.Lock(os.path.dirname(path)):
        saved = files.Saved(files.read_bytes(path, SIZE_LIMIT) or b"")
        text = saved.text
        if text != issue.text:
            raise Undecided(f"{issue.name} changed while its targets were being found")
        if not markdown.has_frontmatter(text):
            text = f"---\n---\n{text}"
        files.write(path, saved.encode(with_keys(text, {TARGETS_KEY: names})))
