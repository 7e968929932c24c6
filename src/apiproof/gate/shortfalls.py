"""The shortfalls that can be seen beforehand. The start of a conversation and `doctor` both go by this list."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from apiproof.gate.install_advice import install_advice
from apiproof.git.command import HOOKS_TIMEOUT
from apiproof.packages.environments import ECOSYSTEMS, environments_of
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.package import Package
from apiproof.packages.protocol import Environment
from apiproof.packages.python import discovery
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.subprojects import folders_with_environments
from apiproof.project import client_settings, config, config_slips
from apiproof.project.project import Project
from apiproof.project.root import CONFIG, checkout_of
from apiproof.project.shortfall import Shortfall
from apiproof.source.code import NPM, PYPI
from apiproof.support import files, home, process, sandbox
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

SHELL_UNCHECKED = "Files written from the shell are not checked"
_LANGUAGES = {PYPI: "Python", NPM: "JavaScript"}
_PROBE_SIZE = 64 * 1024  # bytes; a full disk still takes an empty file


def shortfalls_of(project: Project) -> list[Shortfall]:
    """None of what the user has switched off."""
    shortfalls = list(of_config(project))
    if project.config.is_active:
        shortfalls += [*of_home(), *of_git(project), *_of_environments(project)]
    return shortfalls


def of_config(project: Project) -> Iterator[Shortfall]:
    settings = project.config
    if not settings.enabled:
        return
    if settings.problem:
        if settings.is_active:
            yield unreadable_config(settings.problem)
        return
    if weakened := weakened_mode(project, os.environ.get("APIPROOF_MODE", "").strip().lower()):
        yield weakened
    if not settings.is_active:
        return
    _, document = config.read(project.root)
    for slip in config_slips.slips_in(document):
        if slip.meant:
            cause = f"{CONFIG} has {one_line(slip.written, 100)}, which is not read"
            yield Shortfall("config", "A setting has no effect", cause, f"Write it as {_nested(slip.meant)}")
    if file := config_slips.misplaced_file(project.root):
        yield Shortfall("config", "The defaults apply", f"{file} is not read", f"Move it to {CONFIG}")
    if settings.environment and not discovery.configured(project):
        cause = f"apiproof.environment is {settings.environment}, which is no Python environment"
        remedy = f"Create it, or change that key in {CONFIG}"
        yield Shortfall("python", "Packages are looked for elsewhere", cause, remedy, is_fault=True)


def of_client_settings(project: Project) -> Iterator[Shortfall]:
    """What the project's Claude Code settings will do to a conversation. A command in a terminal does not feel it."""
    if not project.config.enabled or project.config.problem:
        return
    override = client_settings.mode_override(project.root)
    if override and (weakened := weakened_mode(project, str(override.value))):
        yield weakened
    no_hooks = client_settings.setting(project.root, "disableAllHooks")
    if no_hooks and no_hooks.value is True:
        yield Shortfall("config", "Nothing is checked", f"disableAllHooks is set in {no_hooks.file}", "Remove that key")


def unreadable_config(problem: str) -> Shortfall:
    return Shortfall("config", "Nothing is checked", problem, "Correct that", is_fault=True)


def weakened_mode(project: Project, override: str) -> Shortfall | None:
    """With no mode in the config, APIPROOF_MODE is simply how the user chose one."""
    asked = config.mode_asked_for(project.root)
    if not asked or override not in config.MODES or config.MODES.index(override) >= config.MODES.index(asked):
        return None
    in_file = client_settings.mode_override(project.root)
    place = in_file.file if in_file and in_file.value == override else "the environment"
    loss = "Nothing is checked" if override == config.OFF else "Nothing is blocked"
    cause = f"APIPROOF_MODE is {override} in {place}, and overrides the mode {asked} in {CONFIG}"
    return Shortfall("config", loss, cause, "Remove that variable to let the config decide")


def _nested(key: str) -> str:
    """A dotted key, with the way it stands in the file."""
    if "." not in key:
        return f'"{key}", at the top level'
    text = "…"
    for word in reversed(key.split(".")):
        text = f'{{"{word}": {text}}}'
    return f"{key}, that is {text}"


def unwritable_home() -> Shortfall:
    loss = "Hooks are slow, and files written from the shell may not be checked"
    cause = f"{home.path()} is full, or cannot be written"
    return Shortfall("cache", loss, cause, "Set APIPROOF_HOME to a folder that can, or make room", is_fault=True)


def of_home() -> Iterator[Shortfall]:
    if sandbox.is_on():  # that says nothing about the hooks, which run outside it
        return
    for folder in ("cache", "sessions"):
        probe = home.path(folder, f"probe-{os.getpid()}")
        if not files.try_to_write(probe, bytes(_PROBE_SIZE)):
            yield unwritable_home()
            return
        files.remove(probe)


def of_git(project: Project) -> Iterator[Shortfall]:
    if not checkout_of(project.root):
        yield Shortfall("git", SHELL_UNCHECKED, "this is no git repository", "Run: git init")


def failed_git(seconds: float) -> Shortfall:
    """Why `git status` gave a hook no answer after that long."""
    if not process.find("git"):
        return Shortfall("git", SHELL_UNCHECKED, "git is not on PATH", "Install git")
    if seconds >= HOOKS_TIMEOUT:
        remedy = "Have git ignore large untracked folders. Until then, run: apiproof gate --since HEAD"
        return Shortfall("git", SHELL_UNCHECKED, f"`git status` takes over {HOOKS_TIMEOUT} seconds", remedy)
    return Shortfall("git", SHELL_UNCHECKED, "git cannot read this repository", "Run `git status` to see why")


def _of_environments(project: Project) -> Iterator[Shortfall]:
    """Of the root. Another folder's is told when a write there needs it."""
    if project.config.problem or not project.config.check_names:
        return
    environments = environments_of(project)
    for ecosystem in ECOSYSTEMS:
        with suppress(Undecided):  # the libraries are not built yet, which has a notice of its own
            declared = environments.at(ecosystem, project.root).declared()
            if declared and not _has_any_installed(ecosystem, project):
                yield _no_environment(declared[0], environments.at(ecosystem, project.root))


def _has_any_installed(ecosystem: str, project: Project) -> bool:
    """The root's manifest may take in a backend that has its own environment."""
    environments = environments_of(project)
    if any(package.installed for package in environments.at(ecosystem, project.root).declared()):
        return True
    for folder in folders_with_environments(project.root):
        if any(package.installed for package in environments.at(ecosystem, folder).declared()):
            return True
    return False


def not_installed(package: Package, environment: Environment) -> Shortfall | None:
    """For a package that the environment lacks. None unless the project declares it."""
    declared = environment.declared()
    if all(other.key != package.key for other in declared):
        return None
    if has_nothing_installed(environment):
        return _no_environment(package, environment)
    name = one_line(package.distribution, 100)
    loss, cause = f"Calls to {name} are not checked", f"{name} was not found"
    return Shortfall(_LANGUAGES[package.ecosystem].lower(), loss, cause, _how_to_install(package, environment))


def has_nothing_installed(environment: Environment) -> bool:
    """Whether packages are declared there, and none of them was found."""
    declared = environment.declared()
    return bool(declared) and not any(package.installed for package in declared)


def _no_environment(declared: Package, environment: Environment) -> Shortfall:
    language = _LANGUAGES[declared.ecosystem]
    cause = f"no environment was found that has the project's {language} packages"
    remedy = _how_to_install(declared, environment)
    if isinstance(environment, PythonEnvironment) and environment.choice.remedy:
        cause = f"{cause}, since {environment.choice.reason}"
    if isinstance(environment, NodeEnvironment) and (changed := environment.changed_since_sync()):
        cause = f"{cause}, since {changed} has changed since `apiproof sync`"
    return Shortfall(language.lower(), f"Calls to {language} packages are not checked", cause, remedy)


def _how_to_install(package: Package, environment: Environment) -> str:
    return install_advice(package, environment).rstrip(".")
