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
    name, reason = options.package.strip(), options.reason.strip()
    if not name or not all(mark.isalnum() or mark in "@/._-*?[]" for mark in name):
        raise Undecided(f"{name!r} is not a package name or a glob")
    if not reason:
        raise Undecided("--reason is empty")

    def changes(old: Config) -> dict[str, object]:
        listed = next((each for each in old.skip_packages if canonical(each) == canonical(name)), None)
        return {
            "learning_tests.discoverability.skip_packages": [*old.skip_packages, *([] if listed else [name])],
            "apiproof.skip_reasons": {listed or name: reason},
        }

    config_edit.update(Project.around(".").root, changes)
    print(f"{name} now needs no proof. To undo this, take it out of skip_packages in {CONFIG}.")
    return 0
