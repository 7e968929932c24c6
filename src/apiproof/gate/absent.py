"""What to do about a package that is not installed. Models invent names, so an undeclared one gets no command."""

from __future__ import annotations

import os

from apiproof.project.names.verdict import nearest
from apiproof.project.package import Package, canonical
from apiproof.project.project import Project
from apiproof.source.code import PYPI
from apiproof.support import files
from apiproof.support.text import one_line, shell_word

_BY_LOCK = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun", "deno.lock": "deno"}


def advice(package: Package, project: Project, folder: str) -> str:
    declared = project.remember(_for_python if package.ecosystem == PYPI else _for_node, project, folder)
    names = [canonical(name, package.ecosystem) for name in package.names]
    command = next(
        (declared[name] for name in names if name in declared), declared.get("") if package.version else None
    )
    if command:
        return f"Declared, but not installed: run {command} first."
    if package.version:
        return "Not installed here."
    found = nearest(names[0], declared, 1, 0.82) or [it for it in declared if len(it) > 3 and it in names[0].split("-")]
    alike = f"; the project depends on {one_line(found[0], 100)}" if found else ""
    return f"Neither installed nor declared{alike}. Confirm the name before adding it."


def _for_python(project: Project, folder: str) -> dict[str, str]:
    """The command for each name; and under "", for whatever else is locked."""
    from apiproof.project.python.declared import declared_in, installer_in

    found: dict[str, str] = {}
    tool = None
    for place in reversed(project.folders_above(folder)):
        names = files.names_in(place)
        if own := installer_in(names):
            tool = found[""] = _in(own, place, project)
        if any(
            name.startswith(("pyproject.", "setup.", "Pipfile")) or "requirements" in name.lower() for name in names
        ):
            for name, command in declared_in(place).items():
                is_member = tool and not own and command == "pip install -e ."
                found[name] = (
                    _in("uv sync", place, project) if is_member and "uv" in str(tool) else _in(command, place, project)
                )
    return found


def _for_node(project: Project, folder: str) -> dict[str, str]:
    from apiproof.project.node.resolver import NodeResolver

    homes = [place for place in project.folders_above(folder) if os.path.isfile(f"{place}/package.json")]
    locked = (
        (tool, home)
        for home in homes
        for lock, tool in {**_BY_LOCK, "package-lock.json": "npm"}.items()
        if os.path.isfile(f"{home}/{lock}")
    )
    tool, home = next(locked, ("npm", homes[0] if homes else project.root))
    declared = project.remember(NodeResolver, project, folder).layout().declared
    return dict.fromkeys([*map(str.lower, declared), *[""] * bool(homes)], _in(f"{tool} install", home, project))


def _in(command: str, folder: str, project: Project) -> str:
    return f"`{command}`" + (f" in {shell_word(project.relative(folder))}" if folder != project.root else "")
