"""The packages that a shell command installs, and whether it may change those that are installed."""

from __future__ import annotations

import os
import re

from apiproof.source.code import NPM, PYPI
from apiproof.support.struct import Struct


class Install(Struct):
    ecosystem: str
    name: str
    folder: str = "."  # where the command has gone with `cd`
    prefix: str = ""  # the environment whose installer was named by its full path


class InstallerCall(Struct):
    """One command that may change the installed packages."""

    ecosystem: str
    installs: list[Install]  # empty if it goes by a manifest or a lock file, or removes packages


class _Installer(Struct):
    ecosystem: str
    verbs: tuple[str, ...]  # they add the packages that follow them
    other_verbs: tuple[str, ...]  # they may change what is installed too
    workspace_options: tuple[str, ...] = ()  # words that are followed by a workspace's name; pnpm's `-w` is not


_NO_VERB = ""
_OTHER_NPM_VERBS = ("ci", "upgrade", "uninstall", "remove", "rm", "dedupe", "audit")
_INSTALLERS = {
    "pip": _Installer(PYPI, ("install",), ("uninstall", "sync")),
    "pip-sync": _Installer(PYPI, (), ()),
    "uv": _Installer(PYPI, ("add",), ("sync", "remove")),
    "poetry": _Installer(PYPI, ("add", "update"), ("install", "sync", "remove")),
    "pdm": _Installer(PYPI, ("add",), ("install", "sync", "update", "remove")),
    "pipenv": _Installer(PYPI, ("install",), ("sync", "update", "uninstall")),
    "npm": _Installer(NPM, ("install", "i", "add", "update", "up"), _OTHER_NPM_VERBS, ("-w", "workspace")),
    "pnpm": _Installer(NPM, ("add", "install", "i", "update", "up"), _OTHER_NPM_VERBS),
    "yarn": _Installer(NPM, ("add", "upgrade", "up"), ("install", "remove", _NO_VERB), ("-w", "workspace")),
    "bun": _Installer(NPM, ("add", "install", "i"), ("update", "remove")),
}
# A command with none of these, or with no installer's name, is not worth splitting.
_SIGNS_OF_A_VERB = ("install", " add ", " i", " up", "sync", " ci", " remove", " rm ", "dedupe", " fix", "yarn")
_NOT_INTO_THE_PROJECT = {"-g", "--global", "--location=global", "--dry-run", "--help", "-h", "--version"}
_OPTIONS_WITH_A_VALUE = {
    PYPI: "-r --requirement --requirements -c --constraint --constraints -e -i --index-url --extra-index-url --index"
    " --default-index -f --find-links -t --target --prefix --root --python -p --python-version --platform --group -G"
    " --optional --extra -E --extras --source --package --project --directory -C --only-binary --no-binary --marker"
    " --upgrade-strategy --trusted-host --proxy --cert --cache-dir --timeout --retries --progress-bar --tag --rev"
    " --branch --script --bounds --root-user-action --upgrade-package -P --config-settings --categories --link-mode"
    " --prerelease --resolution --index-strategy --exclude-newer --log --report",
    NPM: "--prefix --workspace --filter -F --dir -C --cwd --registry --tag --omit --include --loglevel --cache"
    " --reporter --before --install-strategy",
}
_REQUIREMENT = {
    PYPI: r"(?P<name>[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)(?:\[[^\]]*\])?\s*(?:[=<>!~;@(].*)?",
    NPM: r"(?P<name>(?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*)(?:@(?!workspace:|file:|link:).*)?",
}
_FILE_SUFFIXES = (".whl", ".zip", ".gz", ".tgz", ".txt", ".toml")
_PREFIXES_WITH_NO_API = (
    "@types/",
    "@typescript-eslint/",
    "@vitest/coverage-",
    "eslint-",
    "flake8-",
    "prettier-plugin-",
    "pytest-",
    "types-",
)
_TOOLS = """
@biomejs/biome bandit black build concurrently coverage eslint flake8 husky ipython isort lint-staged mypy nodemon pip
pip-tools poetry pre-commit prettier pylint pyright rimraf ruff setuptools tox ts-node tsx turbo twine typescript uv
wheel
"""


def installer_calls(command: str) -> list[InstallerCall]:
    if not any(sign in command for sign in _SIGNS_OF_A_VERB) or not any(name in command for name in _INSTALLERS):
        return []
    from apiproof.source.shell.commands import program, simple_commands

    calls = []
    folder = "."
    for words in simple_commands(command):
        if words[0] == "cd" and len(words) == 2:
            folder = os.path.join(folder, words[1])
        elif call := _installer_call(*program(words), folder, _environment_of(words[0])):
            calls.append(call)
    return calls


def installs_in(command: str) -> list[Install]:
    installs = []
    for call in installer_calls(command):
        installs += call.installs
    return installs


def has_no_api(name: str) -> bool:
    """Type stubs, and tools that code does not import."""
    name = name.lower()
    return name in _TOOLS.split() or name.startswith(_PREFIXES_WITH_NO_API) or "-stubs" in name


def _installer_call(name: str, arguments: list[str], folder: str, prefix: str) -> InstallerCall | None:
    installer = _INSTALLERS.get(name)
    if installer is None or _NOT_INTO_THE_PROJECT.intersection(arguments):
        return None
    verb, *operands = _operands(arguments, installer) or [_NO_VERB]
    if verb in installer.other_verbs or not installer.verbs:
        return InstallerCall(installer.ecosystem, [])
    if verb not in installer.verbs:
        return None
    installs = []
    for operand in operands:
        requirement = re.fullmatch(_REQUIREMENT[installer.ecosystem], operand)
        if requirement and not requirement["name"].endswith(_FILE_SUFFIXES):
            installs.append(Install(installer.ecosystem, requirement["name"], folder, prefix))
    return InstallerCall(installer.ecosystem, installs)


def _operands(arguments: list[str], installer: _Installer) -> list[str]:
    """The arguments that are neither options nor their values."""
    takes_a_value = {*_OPTIONS_WITH_A_VALUE[installer.ecosystem].split(), *installer.workspace_options}
    operands = []
    previous = ""
    for word in arguments:
        is_option = word.startswith("-") or word in takes_a_value
        if not is_option and previous not in takes_a_value:
            operands.append(word)
        previous = word
    return operands


def _environment_of(executable: str) -> str:
    """The `/x/.venv` of `/x/.venv/bin/pip`."""
    if not executable.startswith("/"):
        return ""
    return executable.rpartition("/bin/")[0]
