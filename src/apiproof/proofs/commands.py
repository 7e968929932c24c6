"""How a proof is started, in each language, from a copy in a scratch folder."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.package import Package
from apiproof.packages.protocol import Environment
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.proofs.proof import Proof
from apiproof.source.python import references as python_references
from apiproof.source.reference import INSTANCE
from apiproof.support import build, files, libraries, process
from apiproof.support.errors import Undecided

_DRIVERS = os.path.join(os.path.dirname(__file__), "drivers")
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


def for_proof(
    proof: Proof, environment: Environment, scratch: str, env: dict[str, str]
) -> tuple[list[str], dict[str, Any]]:
    if isinstance(environment, PythonEnvironment):
        return for_python(proof, environment, scratch, env)
    assert isinstance(environment, NodeEnvironment)
    return for_node(proof, environment, scratch, env)


def for_python(
    proof: Proof, environment: PythonEnvironment, scratch: str, env: dict[str, str]
) -> tuple[list[str], dict[str, Any]]:
    """The command and its job. `env` is changed to suit."""
    python = environment.interpreter()
    programs = [os.path.dirname(python)]
    if environment.overlay:  # compiled programs that the overlay has no copy of
        programs.append(os.path.dirname(environment.without_overlay().interpreter()))
    env["PATH"] = os.pathsep.join([*programs, env.get("PATH", os.defpath)])
    env.pop("VIRTUAL_ENV", None)
    # Claims about pytest or its plugins are about the project's copies.
    is_about_pytest = any(package.key.startswith("pypi:pytest") for package in proof.packages)
    if not is_about_pytest:
        env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    job = {
        "proof": f"{scratch}/test_proof.py",
        "cwd": proof.folder,
        "names": sorted(
            {(it.module, it.names) for it in python_references.scan(proof.text) if INSTANCE not in it.names}
        ),
        "pytest": None if is_about_pytest else build.build(libraries.PYTEST),
        "packages": [_python_package(package, environment) for package in proof.packages],
    }
    return [python, "-B", "-c", _START_PYTHON, _DRIVERS], job


def _python_package(package: Package, environment: PythonEnvironment) -> dict[str, list[str]]:
    modules = environment.import_names(package)
    others = [] if package.installed else package.aliases
    return {"modules": modules or [package.name], "distributions": [package.distribution, *others]}


def for_node(
    proof: Proof, environment: NodeEnvironment, scratch: str, env: dict[str, str]
) -> tuple[list[str], dict[str, Any]]:
    """Node finds packages from where a file is. So the copy goes under links to each node_modules, nearest last."""
    node = process.find("node")
    if node is None:
        raise Undecided("node was not found on PATH, and a JavaScript proof needs it")
    folder, overlay = scratch, environment.overlay
    for modules in reversed(environment.module_folders):
        folder = f"{folder}/in"
        os.mkdir(folder)
        os.symlink(modules, f"{folder}/node_modules")
        env["PATH"] = os.pathsep.join([f"{modules}/.bin", env.get("PATH", os.defpath)])
    if overlay:  # so that `node -e` and npx, which resolve from the working folder, see it too
        os.mkdir(f"{folder}/project")
        for name in set(files.names_in(proof.folder)) - {"node_modules"}:
            os.symlink(f"{proof.folder}/{name}", f"{folder}/project/{name}")
        os.symlink(f"{overlay}/node_modules", f"{folder}/project/node_modules")
    env["APIPROOF_TYPESCRIPT"] = f"{build.build(libraries.TYPESCRIPT)}/typescript.cjs"
    env["NODE_OPTIONS"] = ""
    driver = f"{_DRIVERS}/node/main.mjs"
    job = {"proof": f"{folder}/proof{proof.suffix}", "packages": [{"modules": [it.name]} for it in proof.packages]}
    job["cwd"] = f"{folder}/project" if overlay else proof.folder
    return [node, f"--test-reporter={Path(driver).as_uri()}", "--test-reporter-destination=stdout", driver], job
