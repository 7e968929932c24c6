"""What an issue needs proven: what it declares, or else what its text shows."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import takewhile

from apiproof.briefing.mentions import names_in
from apiproof.gate.waivers import is_skipped
from apiproof.issues import prose
from apiproof.issues.issue import SIZE_LIMIT, TARGETS_KEY, Issue
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.packages.python import well_known
from apiproof.project.project import Project
from apiproof.source.code import Code, language_by_name
from apiproof.source.shell.installs import has_no_api, installs_in
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided
from apiproof.support.markdown_edit import with_keys
from apiproof.support.struct import Struct

NO_MODEL = "only imports, installs and the project's dependencies were looked for"
_LABELS = {"python": "py", "python3": "py", "pycon": "py", "javascript": "js", "typescript": "ts", "node": "js"}
_UNLABELLED = ("", "diff", "patch", "text", "code")
_LOOKS_LIKE_JAVASCRIPT = r"""\b(?:from|import)\s*['"]|\brequire\("""
_PROMPT = r"(?m)^(?:>>> |\.\.\. |\$ |> )"
_INSTALL_IN_PROSE = r"\b(pip3? install|(?:uv|poetry|pnpm|yarn) add|npm install)((?: [\w@][\w@/.=-]*\w){1,8})"
_PLAIN_WORDS = """
after again all also an and are as at be before but by can did do does everything fails failed first for from has have
if in inside instead into is it its locally not now of on once or runs should so step still takes that the then there
this to under using was when which will with without works would
"""
_TEST_RUNNERS = ("pytest", "jest", "vitest", "mocha")


class Target(Struct):
    name: str
    package: Package | None = None  # if it was found as one


class Targets(Struct):
    found: list[Target]
    declared: bool = False
    caveat: str | None = None  # why a model was not asked, if none was

    @property
    def names(self) -> list[str]:
        return [target.name for target in self.found]


def targets_of(issue: Issue, project: Project, *, extract: bool = False) -> Targets:
    if issue.targets is not None:
        return Targets([Target(name) for name in issue.targets], declared=True)
    packages: dict[str, Package] = {}
    for package in _packages(issue, project):
        packages.setdefault(package.key, package)
    found = [Target(it.name, it) for it in packages.values() if not is_skipped(it, project.config)]
    if not extract:
        return Targets(found, caveat=NO_MODEL)
    from apiproof.issues import extraction

    try:
        extracted = extraction.extract(issue, project)
    except Undecided as error:
        return Targets(found, caveat=f"{NO_MODEL}: {error}")
    is_new = [not any(package.is_called(name) for package in packages.values()) for name in extracted]
    # The specific ones go first, since proving one of them also proves its package.
    return Targets([Target(name) for name, new in zip(extracted, is_new, strict=True) if new] + found)


def declare(issue: Issue, names: list[str]) -> None:
    """Add the key to the issue's file, and change nothing else."""
    if issue.path is None:
        raise Undecided("an issue on stdin has no file to write to")
    path = os.path.realpath(issue.path)
    with files.Lock(os.path.dirname(path)):
        saved = files.Saved(files.read_bytes(path, SIZE_LIMIT) or b"")
        if saved.text != issue.text:
            raise Undecided(f"{issue.name} changed while its targets were being found")
        text = saved.text if markdown.has_frontmatter(saved.text) else f"---\n---\n{saved.text}"
        files.write(path, saved.encode(with_keys(text, {TARGETS_KEY: names})))


def _packages(issue: Issue, project: Project) -> Iterator[Package]:
    text, blocks = prose.split(issue.body)
    snippets = [*blocks, *(("", code) for code in prose.inline_code(text) + prose.indented_code(text))]
    for installer, words in re.findall(_INSTALL_IN_PROSE, text):
        names = takewhile(lambda word: word.lower() not in _PLAIN_WORDS.split(), words.split())
        likely = (
            name for place, name in enumerate(names) if not place or well_known.look_up(name) or not name.isalpha()
        )
        snippets.append(("sh", " ".join([installer, *likely])))
    for label, typed in snippets:
        code = re.sub(_PROMPT, "", typed)
        yield from _imported(label, code, project)
        for install in installs_in(code):
            if not has_no_api(install.name):
                yield environments_of(project).at(install.ecosystem, project.root).package(install.name)
    if known := environments_of(project).dependencies:
        for name in names_in(f"{issue.title}\n{text}", lambda name: canonical(name) in known):
            if not has_no_api(name) and name not in _TEST_RUNNERS:
                yield known[canonical(name)]


def _imported(label: str, code: str, project: Project) -> Iterator[Package]:
    if "import" not in code and "require" not in code and "export" not in code:
        return
    if label in ("diff", "patch"):
        code = "\n".join(line[1:] for line in code.split("\n") if line.startswith("+"))
    if label in _UNLABELLED:
        label = "tsx" if re.search(_LOOKS_LIKE_JAVASCRIPT, code) else "py"
    language = language_by_name(f"x.{_LABELS.get(label, label)}")
    if language and label != "ipynb":
        origins = environments_of(project).origins(f"{project.root}/<issue>", Code(language, (code,)))
        yield from (origin.package for origin in origins if origin.package and origin.is_a_use)
