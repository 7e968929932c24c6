"""Whether an environment that nothing names for certain has what a project or a script asks for."""

from __future__ import annotations

import os

from apiproof.packages.package import canonical, same_version
from apiproof.packages.python import locks
from apiproof.packages.python.installed import Installed, python_version, site_folders
from apiproof.packages.python.layout import BUILD_FILES, CONDA_FILES, is_named_for_requirements, requirements_files
from apiproof.support import files, libraries
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, read_toml, table
from apiproof.support.folders import is_container_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.packages.python.dependencies import Dependency
    from apiproof.project.project import Project

# Those of the tools that make an environment for each project.
_FILES_OF_TOOLS = {"uv.lock", "poetry.lock", "pdm.lock", "Pipfile", "hatch.toml", "pixi.toml", *CONDA_FILES}
_TABLES_OF_TOOLS = ("[tool.poetry", "[tool.uv", "[tool.pdm", "[tool.pixi", "[tool.hatch.envs")
_MANIFESTS = {*BUILD_FILES, *_FILES_OF_TOOLS, "Pipfile.lock"}
_MAIN_LISTS = ("requirements.txt", "setup.py", "setup.cfg", "Pipfile")
_CONTAINER_FOLDERS = {"docker", "compose", "deploy", ".devcontainer"}
_SAMPLES = {"doc", "docs", "example", "examples", "samples", "test", "tests"}


def homes_among(places: list[str]) -> dict[str, list[str]]:
    """Those of the folders that say something of Python packages, each with the names of the files that do."""
    homes = {}
    for place in places:
        names = files.names_in(place)
        for folder in _CONTAINER_FOLDERS.intersection(names):
            names += _container_files_in(place, folder)
        if names := sorted(name for name in names if _is_telling(place, name)):
            homes[place] = names
    return homes


def python_subprojects(project: Project) -> list[str]:
    from apiproof.packages.subprojects import folders_with_environments

    subprojects = []
    for folder in folders_with_environments(project.root):
        is_sample = _SAMPLES.intersection(project.relative(folder).split("/"))
        if not is_sample and homes_among([folder]):
            subprojects.append(folder)
    return subprojects


def objection(prefix: str, homes: dict[str, list[str]]) -> str:
    """What shows that the project does not run on this shared Python. Empty if nothing does."""
    if not homes:
        return ""
    sites = site_folders(prefix)

    def judge(inputs: Inputs) -> str:
        for site in sites:
            inputs.watch(site)
        for home, names in homes.items():
            for name in [*names, *requirements_files(inputs, home, names)]:
                inputs.watch(f"{home}/{name}")
        return _objection(prefix, homes)

    return cached("python-agreement", repr((prefix, sites, homes)), judge)


def contradiction(installed: Installed, locked: dict[str, str | None], ranges: dict[str, list[str]]) -> str:
    """A package that is installed at a version that was not asked for. One range of a name's is enough."""
    for name, wanted in locked.items():
        version = _version_of(name, installed)
        if version and wanted and not same_version(version, wanted):
            return f"it has {name} {version}, and the project locks {wanted}"
    for name, alternatives in ranges.items():
        version = _version_of(name, installed)
        if version and all(alternatives):
            libraries.load()
            from apiproof.packages.python.dependencies import admits

            if not any(admits(alternative, version) for alternative in alternatives):
                return f"it has {name} {version}, and the project asks for {alternatives[0]}"
    return ""


def _objection(prefix: str, homes: dict[str, list[str]]) -> str:
    libraries.load()
    from apiproof.packages.python.dependencies import declared_in

    installed = Installed(prefix)
    locked: dict[str, str | None] = {}
    ranges: dict[str, list[str]] = {}
    required: set[str] = set()
    for home in homes:
        locked = locks.versions(home) | locked
        dependencies = declared_in(home, python_version(prefix))
        required |= _required(home, dependencies)
        for dependency in dependencies:
            ranges.setdefault(dependency.name, []).append(dependency.range)
    if contradicted := contradiction(installed, locked, ranges):
        return contradicted

    missing = sorted(name for name in required if not installed.distribution(name))
    sign = _sign_of_another_home(homes)
    if missing and (sign or len(missing) * 2 > len(required)):
        return f"it lacks {missing[0]}"
    is_confirmed = any(version and installed.distribution(name) for name, version in locked.items())
    if sign and not is_confirmed:
        return f"the project's {sign} sets up another"
    return ""


def _required(home: str, dependencies: list[Dependency]) -> set[str]:
    """Those that every install has, unlike extras and tools for development."""
    from apiproof.packages.python.declared import names_of

    manifest = read_toml(Inputs(), f"{home}/pyproject.toml")
    main = [*names_of(at(manifest, "project", "dependencies")), *table(at(manifest, "tool", "poetry", "dependencies"))]
    in_pyproject = set(map(canonical, main))
    required = set()
    for dependency in dependencies:
        if dependency.name in in_pyproject or os.path.basename(dependency.file) in _MAIN_LISTS:
            required.add(dependency.name)
    return required


def _sign_of_another_home(homes: dict[str, list[str]]) -> str:
    """The name of a file that makes an environment or an image for the project."""
    for home, names in homes.items():
        for name in names:
            if name in _FILES_OF_TOOLS or is_container_file(name):
                return name
        manifest = files.peek(f"{home}/pyproject.toml")
        if any(heading in manifest for heading in _TABLES_OF_TOOLS):
            return "pyproject.toml"
    return ""


def _container_files_in(place: str, folder: str) -> list[str]:
    """Such as `docker/Dockerfile` and `docker/app/Dockerfile`, relative to the place."""
    paths = []
    for name in files.names_in(f"{place}/{folder}"):
        paths += [f"{folder}/{name}", f"{folder}/{name}/Dockerfile"]
    return list(filter(is_container_file, paths))


def _is_telling(place: str, name: str) -> bool:
    if is_container_file(name):
        text = files.peek(f"{place}/{name}")
        return "python" in text or "pip install" in text
    is_list = name == "requirements" or name.endswith((".txt", ".in", ".lock"))
    return name in _MANIFESTS or name.startswith("pylock.") or (is_list and is_named_for_requirements(name))


def _version_of(name: str, installed: Installed) -> str | None:
    distribution = installed.distribution(name)
    return distribution.version if distribution else None
