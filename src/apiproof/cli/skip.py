from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.packages.package import canonical
from apiproof.project import config_edit
from apiproof.project.config import Config
from apiproof.project.project import Project
from apiproof.project.root import CONFIG
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("package", metavar="PACKAGE", help="an import or distribution name, or a glob such as @acme/*")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why; it is kept in the config")


def run(options: Namespace) -> int:
    name = options.package.strip()
    reason = options.reason.strip()
    if not _is_name_or_glob(name):
        raise Undecided(f"{name!r} is not a package name or a glob")
    if not reason:
        raise Undecided("--reason is empty")
    config_edit.update(Project.around(".").root, lambda old: _changes(old, name, reason))
    print(f"{name} now needs no proof. To undo this, take it out of skip_packages in {CONFIG}.")
    return 0


def _is_name_or_glob(text: str) -> bool:
    return bool(text) and all(character.isalnum() or character in "@/._-*?[]" for character in text)


def _changes(old: Config, name: str, reason: str) -> dict[str, object]:
    """A package that is listed already keeps its spelling, and gets the new reason."""
    skipped = list(old.skip_packages)
    spellings = [listed for listed in skipped if canonical(listed) == canonical(name)]
    if spellings:
        name = spellings[0]
    else:
        skipped.append(name)
    return {"learning_tests.discoverability.skip_packages": skipped, "apiproof.skip_reasons": {name: reason}}
