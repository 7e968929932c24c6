"""The dependencies that a Python project declares, and the command that installs each."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apiproof.packages.package import InstallCommands, canonical, install_command
from apiproof.packages.python.layout import CONDA_FILES, is_named_for_requirements, requirements_files
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, read_toml, strings, table
from apiproof.support.text import shell_word

_PIP, _UV, _POETRY, _PDM = "pip install -e .", "uv sync", "poetry install", "pdm install"
_PIXI = "pixi install"
_MANIFEST_STARTS = ("pyproject.", "setup.", "Pipfile", "pixi.toml", "hatch.toml", *CONDA_FILES)
_INSTALLER_BY_LOCK = {"uv.lock": _UV, "poetry.lock": _POETRY, "pdm.lock": _PDM}
_EXTRA_FLAGS = {_UV: "--extra", _POETRY: "--extras", _PDM: "--group"}
_GROUP_FLAGS = {_UV: "--group", _POETRY: "--with", _PDM: "--group"}
_REQUIREMENT_NAME = r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)(?![\w.+-]*:)"  # at the start of a line, and not a URL's scheme
_CONDA_SECTION = r"(?m)^dependencies:.*(?:\n(?:[ \t#-].*)?)*"  # a hook has no YAML parser
# An item of a list, perhaps after its channel. It is not the key `pip:`, an option or an address.
_CONDA_NAME = r"""(?m)(?:^[ \t]*- +|^dependencies: *\[ *|, +)["']?(?:[\w./-]+::)?([A-Za-z][\w.-]*)(?![\w.+-]*:)"""
_RENAMED_BY_CONDA = {
    "pytorch": "torch",
    "matplotlib-base": "matplotlib",
    "opencv": "opencv-python",
    "py-opencv": "opencv-python",
    "py-xgboost": "xgboost",
    "pytables": "tables",
    "redis-py": "redis",
}
_END_OF_LIST = r"""\](?![<>=~!;'"])"""  # not the bracket of "httpx[http2]>=1"
_END_OF_SETTING = r"\n(?=\S)"


def install_commands(project: Project, folder: str) -> InstallCommands:
    """From the manifests in the folder and above it. The nearest one that names a package wins."""
    by_name = {}
    for_locked = None
    nearest_installer = None
    for place in reversed(project.folders_above(folder)):
        names = files.names_in(place)
        installer = _installer_among(names)
        if installer:
            nearest_installer = installer
            for_locked = install_command(installer, project.relative(place))
        if not any(_may_be_manifest(name) for name in names):
            continue
        is_uv_member = not installer and nearest_installer == _UV
        for name, command in _cached_declarations(place).items():
            if is_uv_member and command == _PIP:
                command = _UV
            by_name[name] = install_command(command, project.relative(place))
    return InstallCommands(by_name, for_locked)


def declarations(inputs: Inputs, home: str, manifest: dict[str, object]) -> dict[str, str]:
    """The command that installs each dependency, by canonical name. `manifest` is the pyproject.toml."""
    commands = {}
    for command, names in _dependency_lists(inputs, home, manifest):
        for name in names:
            commands[canonical(name)] = command
    return commands


def poetry_dependencies(manifest: dict[str, object]) -> list[dict[str, object]]:
    """Poetry's main table of dependencies, and that of each group."""
    poetry = at(manifest, "tool", "poetry")
    return [table(at(group, "dependencies")) for group in [poetry, *table(at(poetry, "group")).values()]]


def setuptools_requirements(inputs: Inputs, home: str) -> dict[str, list[str]]:
    """What setup.py and setup.cfg list as `install_requires`, by the file's path."""
    script = inputs.text(f"{home}/setup.py").partition("install_requires")[2]
    listed = re.split(_END_OF_LIST, script)[0]
    settings = inputs.text(f"{home}/setup.cfg").partition("install_requires")[2].lstrip(" =")
    setting = re.split(_END_OF_SETTING, settings)[0]
    return {
        f"{home}/setup.py": [text for _, text in re.findall(r"""(['"])([A-Za-z].*?)\1""", listed)],
        f"{home}/setup.cfg": [line.partition(" #")[0].strip() for line in setting.splitlines()],
    }


def _cached_declarations(home: str) -> dict[str, str]:
    def read(inputs: Inputs) -> dict[str, str]:
        return declarations(inputs, home, read_toml(inputs, f"{home}/pyproject.toml"))

    return cached("declared", home, read)


def _dependency_lists(inputs: Inputs, home: str, manifest: dict[str, object]) -> Iterator[tuple[str, list[str]]]:
    """Each command with the packages that it installs. For a package that is in several, the later command wins."""
    names = inputs.names(home)
    installer = _installer_among(names)
    if not installer and at(manifest, "tool", "poetry"):
        installer = _POETRY
    if not installer and _hatch_environments(inputs, home, manifest):
        main_installer = "hatch run python -V"  # Hatch has no command that only installs what is missing
    elif not installer and at(manifest, "tool", "pixi"):
        main_installer = _PIXI
    else:
        main_installer = installer or _PIP

    for extra, requirements in table(at(manifest, "project", "optional-dependencies")).items():
        yield _extra_command(installer, extra), names_of(requirements)
    for group, requirements in table(manifest.get("dependency-groups")).items():
        yield _group_command(installer, group), names_of(requirements)
    for requirements in setuptools_requirements(inputs, home).values():
        yield _PIP, names_of(requirements)
    yield from _conda_lists(inputs, home, manifest)
    for name, settings in _hatch_environments(inputs, home, manifest).items():
        requirements = strings(at(settings, "dependencies")) + strings(at(settings, "extra-dependencies"))
        yield f"hatch run {_argument(f'{name}:python')} -V", names_of(requirements)
    pipfile = read_toml(inputs, f"{home}/Pipfile")
    yield "pipenv install --dev", [*table(pipfile.get("packages")), *table(pipfile.get("dev-packages"))]
    # The shortest name comes last, so that requirements.txt wins over requirements-dev.txt.
    for path in sorted(requirements_files(inputs, home, names), key=len, reverse=True):
        if path.endswith(".txt"):
            yield f"pip install -r {_argument(path)}", re.findall(_REQUIREMENT_NAME, inputs.text(f"{home}/{path}"))
    yield main_installer, names_of(at(manifest, "project", "dependencies"))
    for dependencies in poetry_dependencies(manifest):
        yield _POETRY, list(dependencies)


def _conda_lists(inputs: Inputs, home: str, manifest: dict[str, object]) -> Iterator[tuple[str, list[str]]]:
    for name in CONDA_FILES:
        if section := re.search(_CONDA_SECTION, inputs.text(f"{home}/{name}")):
            yield f"conda env update --file {name}", _with_pypi_names(re.findall(_CONDA_NAME, section[0]))
    pixi = read_toml(inputs, f"{home}/pixi.toml") or at(manifest, "tool", "pixi")
    for feature in table(at(pixi, "feature")).values():
        yield "pixi install --all", _pixi_names(feature)
    yield _PIXI, _pixi_names(pixi)


def _pixi_names(section: object) -> list[str]:
    names: list[str] = []
    for part in [section, *table(at(section, "target")).values()]:
        names += [*table(at(part, "dependencies")), *table(at(part, "pypi-dependencies"))]
    return _with_pypi_names(names)


def _with_pypi_names(names: list[str]) -> list[str]:
    return [_RENAMED_BY_CONDA.get(name, name) for name in names if name != "python"]


def _hatch_environments(inputs: Inputs, home: str, manifest: dict[str, object]) -> dict[str, object]:
    return table(read_toml(inputs, f"{home}/hatch.toml").get("envs") or at(manifest, "tool", "hatch", "envs"))


def names_of(requirements: object) -> list[str]:
    return re.findall(_REQUIREMENT_NAME, "\n".join(strings(requirements)))


def _may_be_manifest(name: str) -> bool:
    return name.startswith(_MANIFEST_STARTS) or is_named_for_requirements(name)


def _installer_among(names: list[str]) -> str | None:
    """The command that installs from the lock file among a folder's names."""
    for lock, command in _INSTALLER_BY_LOCK.items():
        if lock in names:
            return command
    return None


def _extra_command(installer: str | None, extra: str) -> str:
    if installer is None:
        return "pip install -e " + shell_word(f".[{extra}]")
    return f"{installer} {_EXTRA_FLAGS[installer]} {_argument(extra)}"


def _group_command(installer: str | None, group: str) -> str:
    if installer is None:
        return f"pip install --group {_argument(group)}"
    return f"{installer} {_GROUP_FLAGS[installer]} {_argument(group)}"


def _argument(text: str) -> str:
    if re.fullmatch(r"[\w./-]+", text):
        return text
    return shell_word(text)
