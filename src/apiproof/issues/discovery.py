"""Finds the packages that an issue imports, installs or mentions, without a model."""

from __future__ import annotations

import re

from apiproof.briefing.mentions import names_in
from apiproof.issues import prose
from apiproof.issues.blocks import added_code, language_of, without_prompts
from apiproof.issues.issue import Issue
from apiproof.issues.passing import is_relied_on
from apiproof.issues.prose import Snippet
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.packages.python import well_known
from apiproof.project.project import Project
from apiproof.source.code import Code
from apiproof.source.shell.installs import has_no_api, installs_in

_IMPORT_KEYWORDS = ("import", "require", "export")
_INSTALL_IN_PROSE = r"\b(pip3? install|(?:uv|poetry|pnpm|yarn) add|npm install)((?: [\w@][\w@/.=-]*\w){1,8})"
# After an install command in a sentence, one of these shows that the packages have ended.
_PLAIN_WORDS = """
after again all also an and are as at be before but by can did do does everything fails failed first for from has have
if in inside instead into is it its locally not now of on once or runs should so step still takes that the then there
this to under using was when which will with without works would
"""
_TEST_RUNNERS = ("pytest", "jest", "vitest", "mocha")


def packages_in(issue: Issue, project: Project) -> list[Package]:
    """Each package once, those in code first."""
    parts = prose.split(issue.body)
    packages = []
    for snippet in [*parts.snippets(), *_installs_in_prose(parts.prose)]:
        packages += _imported(snippet, project)
        packages += _installed(without_prompts(snippet.code), project)
    packages += _mentioned_dependencies(f"{issue.title}\n\n{parts.prose}", project)

    by_key: dict[str, Package] = {}
    for package in packages:
        by_key.setdefault(package.key, package)
    return list(by_key.values())


def _installs_in_prose(text: str) -> list[Snippet]:
    """Install commands that are part of a sentence, as in "then pip install stripe and try again"."""
    snippets = []
    for installer, following in re.findall(_INSTALL_IN_PROSE, text):
        snippets.append(Snippet("sh", " ".join([installer, *_likely_packages(following.split())])))
    return snippets


def _likely_packages(words: list[str]) -> list[str]:
    """The first word is taken as a package. A later one must be well known, or have more than letters in it."""
    names: list[str] = []
    for word in words:
        if word.lower() in _PLAIN_WORDS.split():
            break
        if not names or well_known.look_up(word) or not word.isalpha():
            names.append(word)
    return names


def _imported(snippet: Snippet, project: Project) -> list[Package]:
    if not any(keyword in snippet.code for keyword in _IMPORT_KEYWORDS):
        return []
    language = language_of(snippet)
    if not language:
        return []
    origins = environments_of(project).origins(f"{project.root}/<issue>", Code(language, (added_code(snippet),)))
    return [origin.package for origin in origins if origin.package and origin.is_a_use]


def _installed(code: str, project: Project) -> list[Package]:
    packages = []
    for install in installs_in(code):
        if not has_no_api(install.name):
            packages.append(environments_of(project).at(install.ecosystem, project.root).package(install.name))
    return packages


def _mentioned_dependencies(text: str, project: Project) -> list[Package]:
    dependencies = environments_of(project).dependencies
    if not dependencies:
        return []
    names = names_in(text, lambda name: canonical(name) in dependencies)
    names = [name for name in names if not has_no_api(name) and name not in _TEST_RUNNERS]
    return [dependencies[canonical(name)] for name in names if is_relied_on(name, text)]
