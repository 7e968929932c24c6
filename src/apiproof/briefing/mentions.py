"""The packages with records that a prompt names."""

from __future__ import annotations

import re

from apiproof.gate.waivers import is_skipped
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.packages.python import well_known
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, registry_of, weigh
from apiproof.registry.record import Record
from apiproof.registry.state import state_of
from apiproof.source.code import PYPI

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_PROMPT_LIMIT = 100_000  # characters
_MOST_PACKAGES = 20
_MOST_DOTTED_PARTS = 4
# Names of packages and tools that are also everyday words. They count only where they are marked as names.
_EVERYDAY_WORDS = """
api arrow async attr attrs black build can cheerio claude click color colors commander community config cookie coverage
dash datasets debug diff environ events express factory file fire future git github glob got history http invoke json
lightning magic marked mock modal moment motor next node notebook open ora packaging path pip process query ray regex
request requests resolve responses retry rich safety schedule schema send serial sharp should six solid storages test
tests three transformers twisted typing url watchdog wheel when which whisper
"""
# A record is found by its target's first word, which is not always a name: "the GitHub API", "how retries work".
_STOP_WORDS = """
a all an any each for from how in is it my new no of on our that the this to use using what when why with
"""
_WORD_START = r"(?<![\w./-])"  # so not in the middle of a path or of another name
_WORD = rf"{_WORD_START}(?:@[\w.-]+/)?\w[\w.+#-]{{0,100}}"

# What marks a word as a package's name: `rich`, use rich, rich.print, rich's, rich==13, rich 13.9, the rich library.
_MARK_BEFORE = r"(?:`|\b(?:import|install|upgrade|use|using|via|with|package|library|module) |require\(.)$"
_EXTENSION = r"(?:md|txt|json|ya?ml|toml|lock|py|[jt]sx?|sh|com|io)\b"
_MARK_AFTER = rf"`|\.(?!{_EXTENSION})\w|'s\b|[=@]=?\d| v?\d+\.\d| (?:package|library|lib|module|sdk|api|cli)\b"
_LONGEST_MARK = 12


def mentioned(prompt: str, project: Project, folder: str) -> list[Evidence]:
    """Two names that lead to the same claims count once."""
    registry = registry_of(project)

    def has_records(name: str) -> bool:
        return any(registry.knows(spelling) for spelling in _spellings(name))

    by_records: dict[tuple[Record, ...], Evidence] = {}
    for name in names_in(prompt, has_records):
        package = _package_named(name, project, folder)
        records = registry.named([*_spellings(name), package.distribution])
        if records and not is_skipped(package, project.config):
            states = [(record, state_of(record, project, folder)) for record in records]
            by_records.setdefault(tuple(records), weigh(package, states))
    return list(by_records.values())


def _spellings(name: str) -> list[str]:
    return [name, *well_known.other_names(name)]


def _package_named(name: str, project: Project, folder: str) -> Package:
    """The project's package of that name, or else a stand-in with no version."""
    packages = environments_of(project).packages_anywhere(name, None, folder)
    return packages[0] if packages else Package(PYPI, name, name)


def names_in(prompt: str, is_known: Callable[[str], bool]) -> list[str]:
    """The known names that the text uses as names, in lower case."""
    prompt = prompt[:_PROMPT_LIMIT].lower()
    stop_words = set(_STOP_WORDS.split())
    everyday_words = set(_EVERYDAY_WORDS.split())
    without_repeats = " ".join(dict.fromkeys(prompt.split()))
    candidates = []
    for word in re.findall(_WORD, without_repeats):
        for name in _dotted_prefixes(word):
            if name not in stop_words and is_known(name):
                candidates.append(name)
                break
    names = []
    for name in dict.fromkeys(candidates):
        if canonical(name) not in everyday_words or _is_marked_as_name(name, prompt):
            names.append(name)
    return names[:_MOST_PACKAGES]


def _dotted_prefixes(word: str) -> list[str]:
    """The longest first: `httpx.client.get`, `httpx.client`, `httpx`."""
    parts = word.rstrip(".-").split(".")[:_MOST_DOTTED_PARTS]
    return [".".join(parts[:length]) for length in range(len(parts), 0, -1)]


def _is_marked_as_name(name: str, prompt: str) -> bool:
    for match in re.finditer(rf"{_WORD_START}{re.escape(name)}(?![\w+#]|-\w)", prompt):
        start, end = match.span()
        before = prompt[max(start - _LONGEST_MARK, 0) : start]
        after = prompt[end : end + _LONGEST_MARK]
        if re.search(_MARK_BEFORE, before) or re.match(_MARK_AFTER, after):
            return True
    return False
