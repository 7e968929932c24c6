"""The dependencies that a Python project declares, and the command that installs each."""

from __future__ import annotations

import re

from apiproof.packages.package import InstallCommands, canonical, install_command
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, read_toml, strings, table
from apiproof.support.text import shell_word

_NAME = r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)(?![\w.+-]*:)"
_BY_LOCK = {"uv.lock": "uv sync", "poetry.lock": "poetry install", "pdm.lock": "pdm install"}


def declared_in(folder: str) -> dict[str, str]:
    return cached("declared", folder, lambda it: declarations(it, folder, read_toml(it, f"{folder}/pyproject.toml")))


def installer_in(names: list[str]) -> str | None:
    """By the lock file among a folder's names."""
    return next((command for lock, command in _BY_LOCK.items() if lock in names), None)


def declarations(inputs: Inputs, home: str, manifest: dict[str, object]) -> dict[str, str]:
    """By canonical name. Where a project says it twice, the later way of installing wins."""
    names = inputs.names(home)
    lists = [name for name in names if "requirements" in name.lower()]
    lists += (
        [f"requirements/{name}" for name in inputs.names(f"{home}/requirements")] if "requirements" in names else []
    )
    required = re.split(r"""\](?![<>=~!;'"])""", inputs.text(f"{home}/setup.py").partition("install_requires")[2])[0]
    configured = re.split(r"\n(?=\S)", inputs.text(f"{home}/setup.cfg").partition("install_requires")[2].lstrip(" ="))[
        0
    ]
    pipfile, poetry = read_toml(inputs, f"{home}/Pipfile"), at(manifest, "tool", "poetry")
    groups = [poetry, *table(at(poetry, "group")).values()]
    tool = installer_in(names) or ("poetry install" if poetry else None)
    sources = [
        *(
            (_extra(tool, "extra", name), _named(it))
            for name, it in table(at(manifest, "project", "optional-dependencies")).items()
        ),
        *((_extra(tool, "group", name), _named(it)) for name, it in table(manifest.get("dependency-groups")).items()),
        ("pip install -e .", [*re.findall(r"""['"]([\w.-]+)""", required), *re.findall(_NAME, configured)]),
        ("pipenv install --dev", [*table(pipfile.get("packages")), *table(pipfile.get("dev-packages"))]),
        *(
            (f"pip install -r {_word(name)}", re.findall(_NAME, inputs.text(f"{home}/{name}")))
            for name in sorted(lists, key=len, reverse=True)
            if name.endswith(".txt")
        ),
        (tool or "pip install -e .", _named(at(manifest, "project", "dependencies"))),
        ("poetry install", [name for group in groups for name in table(at(group, "dependencies"))]),
    ]
    return {canonical(name): command for command, found in sources for name in found}


def _named(requirements: object) -> list[str]:
    return re.findall(_NAME, "\n".join(strings(requirements)))


def _extra(tool: str | None, kind: str, name: str) -> str:
    if tool is None:
        return f"pip install -e {shell_word(f'.[{name}]')}" if kind == "extra" else f"pip install --group {_word(name)}"
    flag = {"uv": f"--{kind}", "poetry": "--extras" if kind == "extra" else "--with", "pdm": "--group"}
    return f"{tool} {flag[tool.split()[0]]} {_word(name)}"


def _word(text: str) -> str:
    return text if re.fullmatch(r"[\w./-]+", text) else shell_word(text)


def install_commands(project: Project, folder: str) -> InstallCommands:
    found: dict[str, str] = {}
    tool = None
    for place in reversed(project.folders_above(folder)):
        names = files.names_in(place)
        if own := installer_in(names):
            tool = install_command(own, project.relative(place))
        if any(
            name.startswith(("pyproject.", "setup.", "Pipfile")) or "requirements" in name.lower() for name in names
        ):
            for name, command in declared_in(place).items():
                is_member = tool and not own and command == "pip install -e ."
                found[name] = install_command(
                    "uv sync" if is_member and "uv" in str(tool) else command, project.relative(place)
                )
    return InstallCommands(found, tool)
