"""How a proof is started, in each language, from a copy in a scratch folder."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.package import Package
from apiproof.packages.protocol import Environment
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.interpreter import is_before_3_10
from apiproof.proofs.proof import Proof
from apiproof.source.python import imports, references
from apiproof.source.reference import INSTANCE
from apiproof.support import build, libraries, process
from apiproof.support.errors import Undecided

_DRIVERS = os.path.join(os.path.dirname(__file__), "drivers")
_REPORT = "report.json"
# sys.path[0], the working folder, makes way for the driver and is then dropped, so no project file shadows a package.
_START_PYTHON = """\
import sys
if sys.version_info < (3, 8):
    sys.exit("a proof needs Python 3.8 or later, and the project has %d.%d" % sys.version_info[:2])
sys.path[0] = sys.argv[1]
from pytest_driver.main import main
del sys.path[0]
main(sys.argv[2])
"""


@dataclass(frozen=True)
class PythonPackage:
    modules: list[str]
    distributions: list[str]  # the names that it may be installed under


@dataclass(frozen=True)
class PythonJob:
    """What the Python driver is asked to do. `drivers/pytest_driver/job.py` reads it."""

    proof: str
    report: str
    packages: list[PythonPackage]
    imported: dict[str, str]  # the distribution of each third-party module that the proof imports
    used_names: list[tuple[str, tuple[str, ...]]]  # a module, and the attributes that the proof reads from it
    pytest_folder: str | None  # None for the project's own pytest


@dataclass(frozen=True)
class NodeJob:
    """What the Node driver is asked to do. `drivers/node/main.mjs` reads it."""

    proof: str
    report: str
    packages: list[str]


@dataclass(frozen=True)
class Command:
    """The driver takes one more argument: a file that holds the job as JSON."""

    arguments: list[str]
    home_of_copy: str  # where the copy of the project goes, so that Node finds the packages from there too
    job: PythonJob | NodeJob
    env: dict[str, str] = field(repr=False)  # it may hold secrets


def for_proof(proof: Proof, environment: Environment, scratch: str, env: dict[str, str]) -> Command:
    """The one place that chooses a driver. `env` holds the variables to start from."""
    if isinstance(environment, PythonEnvironment):
        return _for_python(proof, environment, scratch, env)
    assert isinstance(environment, NodeEnvironment)
    return _for_node(proof, environment, scratch, env)


def _for_python(proof: Proof, environment: PythonEnvironment, scratch: str, env: dict[str, str]) -> Command:
    choice = environment.choice
    if choice.remedy and not environment.prefix and proof.packages:
        # The Python on PATH would run it, with copies of the packages that are not the project's.
        raise Undecided(f"there is no environment to run the proof in: {choice.reason}. {choice.remedy}")
    python = environment.interpreter()
    program_folders = [os.path.dirname(python)]
    if environment.overlay:  # for compiled programs, of which an overlay has no copy
        program_folders.append(os.path.dirname(environment.without_overlay().interpreter()))
    env = _with_path(env, program_folders)
    env.pop("VIRTUAL_ENV", None)

    pytest_folder = None
    if not _is_about_pytest(proof):
        pytest_folder = build.build(libraries.OLD_PYTEST if is_before_3_10(python, scratch) else libraries.PYTEST)
        env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    job = PythonJob(
        proof=f"{scratch}/test_proof.py",
        report=f"{scratch}/{_REPORT}",
        packages=[_python_package(package, environment) for package in proof.packages],
        imported=_imported_distributions(proof, environment),
        used_names=_used_names(proof),
        pytest_folder=pytest_folder,
    )
    return Command([python, "-B", "-c", _START_PYTHON, _DRIVERS], scratch, job, env)


def _is_about_pytest(proof: Proof) -> bool:
    """Claims about pytest or its plugins are about the project's copies, so ours must not run them."""
    return any(package.key.startswith("pypi:pytest") for package in proof.packages)


def _python_package(package: Package, environment: PythonEnvironment) -> PythonPackage:
    distributions = [package.distribution]
    if not package.installed:
        distributions += package.aliases
    return PythonPackage(environment.import_names(package) or [package.name], distributions)


def _imported_distributions(proof: Proof, environment: PythonEnvironment) -> dict[str, str]:
    distributions = {}
    for statement in imports.scan(proof.text):
        for origin in environment.origins(statement, f"{proof.working_folder}/<proof>.py"):
            if origin.package and origin.package.installed and origin.package.key != "pypi:pytest":
                modules = environment.import_names(origin.package) or [origin.package.name]
                distributions.update(dict.fromkeys(modules, origin.package.distribution))
    return distributions


def _used_names(proof: Proof) -> list[tuple[str, tuple[str, ...]]]:
    names = set()
    for reference in references.scan(proof.text):
        if INSTANCE not in reference.names:
            names.add((reference.module, reference.names))
    return sorted(names)


def _for_node(proof: Proof, environment: NodeEnvironment, scratch: str, env: dict[str, str]) -> Command:
    node = process.find("node")
    if node is None:
        raise Undecided("node was not found on PATH, and a JavaScript proof needs it")
    folder = link_module_folders(environment.module_folders, scratch)
    env = _with_path(env, [f"{modules}/.bin" for modules in environment.module_folders])
    env["APIPROOF_TYPESCRIPT"] = f"{build.build(libraries.TYPESCRIPT)}/typescript.cjs"
    env["NODE_OPTIONS"] = ""
    job = NodeJob(
        proof=f"{folder}/proof{proof.suffix}",
        report=f"{scratch}/{_REPORT}",
        packages=[package.name for package in proof.packages],
    )
    driver = f"{_DRIVERS}/node/main.mjs"
    arguments = [node, f"--test-reporter={Path(driver).as_uri()}", "--test-reporter-destination=stdout", driver]
    return Command(arguments, folder, job, env)


def link_module_folders(module_folders: list[str], scratch: str) -> str:
    """Make a folder from which Node finds these packages, the first of the folders being the nearest.

    Node looks for node_modules upward from a file, so each link is nested one level below the one before.
    """
    folder = scratch
    for modules in reversed(module_folders):
        folder = f"{folder}/in"
        os.mkdir(folder)
        os.symlink(modules, f"{folder}/node_modules")
    return folder


def _with_path(env: dict[str, str], folders: list[str]) -> dict[str, str]:
    """A copy of the variables, with these folders first on PATH."""
    if not folders:
        return dict(env)
    return {**env, "PATH": os.pathsep.join([*folders, env.get("PATH", os.defpath)])}
