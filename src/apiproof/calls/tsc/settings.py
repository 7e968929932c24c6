"""What the compiler is given: our own options, and each file under a name and with a text that it can read."""

from __future__ import annotations

import os
import re

from apiproof.packages.node.aliases import typescript_paths
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.node_modules import folders_for, synced_modules
from apiproof.project.project import Project
from apiproof.source.code import JSX, TYPESCRIPT, Code, language_by_name
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_json, string, strings

_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
_OUR_OPTIONS = {
    "allowJs": True,
    "checkJs": True,
    "strict": True,  # without it, unions are not narrowed
    "noEmit": True,
    "skipLibCheck": True,
    "allowImportingTsExtensions": True,
    "experimentalDecorators": True,
    "target": 99,  # esnext
    "module": 200,  # preserve, under which both `import` and `require` work
    "moduleResolution": 100,  # bundler
    "moduleDetection": 3,  # force, so that two scripts do not share their variables
    "jsx": 1,  # preserve
    "lib": ["lib.esnext.d.ts", "lib.dom.d.ts"],
}


def config_folder(folder: str, project: Project) -> str:
    """The files under one tsconfig.json make one program."""
    for place in project.folders_above(folder):
        if any(os.path.isfile(f"{place}/{name}") for name in _CONFIG_NAMES):
            return place
    return project.root


def compiler_options(folder: str, environment: NodeEnvironment) -> dict[str, object]:
    """Of the project's own settings, only those that say where an import leads are taken."""
    theirs = at(read_json(Inputs(), f"{folder}/tsconfig.json"), "compilerOptions")
    conditions = strings(at(theirs, "customConditions"))
    if string(at(theirs, "moduleResolution")).lower() != "bundler":
        conditions.append("node")
    paths: dict[str, list[str]] = {}
    for pattern, targets in typescript_paths(Inputs(), folder, files.names_in(folder)):
        paths.setdefault(pattern, []).extend(targets)
    options = {**_OUR_OPTIONS, "customConditions": conditions, "paths": paths, "types": []}
    if node_types := environment.installed_at("@types/node"):
        options.update(types=["node"], typeRoots=[os.path.dirname(node_types)])
    return options


def borrowed_modules(environment: NodeEnvironment, project: Project) -> dict[str, object]:
    """Links that only the compiler sees, from a git worktree to the main checkout's packages, or to synced ones."""
    links: dict[str, object] = {}
    for place, modules in synced_modules(project, environment.folder).items():
        links[f"{place}/node_modules"] = {"target": modules, "host": True}
    for main in project.checkouts[1:]:
        for modules in environment.module_folders:
            place = project.top + modules.removeprefix(main)
            is_borrowed = files.is_within(modules, main) and not files.is_within(modules, project.top)
            if is_borrowed and not os.path.exists(place):
                links[place] = {"target": modules, "host": True}
    return links


def overlaid_modules(environment: NodeEnvironment, project: Project) -> dict[str, object]:
    """The link by which the compiler sees an overlay in place of the nearest node_modules."""
    if not environment.overlay:
        return {}
    overlay, installed = environment.module_folders[0], folders_for(project, environment.folder)
    own = [f"{place}/node_modules" for place in synced_modules(project, environment.folder)]
    own += [modules for modules in installed if files.is_within(modules, project.top)]
    return {own[0] if own else f"{project.top}/node_modules": {"target": overlay, "host": True}}


def as_compiled(path: str, code: Code) -> tuple[str, str]:
    """The name and the text. Lines keep their numbers."""
    if code.language not in (JSX, TYPESCRIPT):
        return _scripts_of_component(path, code)
    if language_by_name(path) == code.language and path.endswith(("js", "ts", "sx")):
        return path, code.text
    suffix = "ts" if code.language == TYPESCRIPT else "jsx"
    return f"{path}.{suffix}", code.text


def _scripts_of_component(path: str, code: Code) -> tuple[str, str]:
    from apiproof.source.javascript import components

    text = code.text
    scripts = [block for block in components.blocks(text, code.language) if block.is_script]
    if code.language == components.ASTRO:
        scripts = scripts[:1]  # each has a scope of its own
    parts = []
    end = 0
    for block in scripts:
        parts += [re.sub(r"[^\n]+", "", text[end : block.start]), ";", text[block.start : block.end]]
        end = block.end
    suffix = "jsx" if all(block.allows_jsx for block in scripts) else "ts"
    return f"{path}.script.{suffix}", "".join(parts)
