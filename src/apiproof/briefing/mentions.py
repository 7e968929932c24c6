"""The packages with records that a prompt names."""

from __future__ import annotations

import re

from apiproof.gate.waivers import is_skipped
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.packages.python import well_known
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, registry_of, weigh
from apiproof.registry.state import state_of
from apiproof.source.code import PYPI

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_READ_UP_TO = 100_000
_MOST_PACKAGES = 20
# Names of packages and tools that are also what people say all day. They count only where they are marked as names.
_EVERYDAY = """
api arrow async attr attrs black build can cheerio claude click color colors commander community config cookie coverage
dash datasets debug diff environ events express factory file fire future git github glob got history http invoke json
lightning magic marked mock modal moment motor next node notebook open ora packaging path pip process query ray regex
request requests resolve responses retry rich safety schedule schema send serial sharp should six solid storages test
tests three transformers twisted typing url watchdog wheel when which whisper
"""
# A target's first word is not always a name: "the GitHub API", "how retries work".
_NEVER = "a all an any each for from how in is it my new no of on our that the this to use using what when why with"
_START = r"(?<![\w./-])"
_BEFORE = r"(?:`|\b(?:import|install|upgrade|use|using|via|with|package|library|module) |require\(.)$"
_EXTENSION = r"(?:md|txt|json|ya?ml|toml|lock|py|[jt]sx?|sh|com|io)\b"
_AFTER = rf"`|\.(?!{_EXTENSION})\w|'s\b|[=@]=?\d| v?\d+\.\d| (?:package|library|lib|module|sdk|api|cli)\b"


def mentioned(prompt: str, project: Project, folder: str) -> list[Evidence]:
    registry = registry_of(project)
    found: dict[tuple[str, ...], Evidence] = {}
    for name in names_in(prompt, lambda name: any(map(registry.knows, _spellings(name)))):
        records = registry.named(_spellings(name))
        package = next(iter(environments_of(project).packages_anywhere(name, None, folder)), Package(PYPI, name, name))
        if records and not is_skipped(package, project.config):
            states = [(record, state_of(record, project, folder)) for record in records]
            found.setdefault(tuple(record.file for record in records), weigh(package, states))
    return list(found.values())


def _spellings(name: str) -> list[str]:
    return [name, *well_known.other_names(name)]


def names_in(prompt: str, is_known: Callable[[str], bool]) -> list[str]:
    """The known names that the text uses as names, in lower case."""
    prompt = prompt[:_READ_UP_TO].lower()
    everyday, never = set(_EVERYDAY.split()), set(_NEVER.split())
    chunks = " ".join(dict.fromkeys(prompt.split()))
    known: dict[str, None] = {}
    for word in re.findall(rf"{_START}(?:@[\w.-]+/)?\w[\w.+#-]{{0,100}}", chunks):
        parts = word.rstrip(".-").split(".")[:4]
        while parts and ((name := ".".join(parts)) in never or not is_known(name)):
            parts.pop()
        if parts:
            known[name] = None
    return [name for name in known if canonical(name) not in everyday or _is_marked(prompt, name)][:_MOST_PACKAGES]


def _is_marked(prompt: str, name: str) -> bool:
    for match in re.finditer(rf"{_START}{re.escape(name)}(?![\w+#]|-\w)", prompt):
        start, end = match.span()
        if re.search(_BEFORE, prompt[max(start - 12, 0) : start]) or re.match(_AFTER, prompt[end : end + 12]):
            return True
    return False
