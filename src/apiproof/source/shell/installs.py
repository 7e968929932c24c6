"""The packages that a shell command installs."""

from __future__ import annotations

import os
import re

from apiproof.source.code import NPM, PYPI
from apiproof.source.shell import commands as shell
from apiproof.support.struct import Struct

_INSTALLERS = {
    "pip": (PYPI, ("install",)),
    "uv": (PYPI, ("add",)),
    "poetry": (PYPI, ("add", "update")),
    "pdm": (PYPI, ("add",)),
    "pipenv": (PYPI, ("install",)),
    "npm": (NPM, ("install", "i", "add", "update", "up")),
    "pnpm": (NPM, ("add", "install", "i", "update", "up")),
    "yarn": (NPM, ("add", "upgrade", "up")),
    "bun": (NPM, ("add", "install", "i")),
}
_NOT_INTO_THE_PROJECT = {"-g", "--global", "--location=global", "--dry-run", "--help", "-h"}
_TAKES_A_VALUE = {
    PYPI: "-r --requirement --requirements -c --constraint --constraints -e -i --index-url --extra-index-url --index"
    " --default-index -f --find-links -t --target --prefix --root --python -p --python-version --platform --group -G"
    " --optional --extra -E --extras --source --package --project --directory -C --only-binary --no-binary --marker"
    " --upgrade-strategy --trusted-host --proxy --cert --cache-dir --timeout --retries --progress-bar --tag --rev"
    " --branch --script --bounds --root-user-action --upgrade-package -P --config-settings --categories --link-mode"
    " --prerelease --resolution --index-strategy --exclude-newer --log --report",
    NPM: "--prefix --workspace --filter -F --dir -C --cwd --registry --tag --omit --include --loglevel --cache"
    " --reporter --before --install-strategy",
}
_NAME = {
    PYPI: r"([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)(?:\[[^\]]*\])?\s*(?:[=<>!~;@(].*)?",
    NPM: r"((?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*)(?:@(?!workspace:|file:|link:).*)?",
}
_FILES = (".whl", ".zip", ".gz", ".tgz", ".txt", ".toml")
_TOOLS = """
@biomejs/biome bandit black build concurrently coverage eslint flake8 husky ipython isort lint-staged mypy nodemon pip
pip-tools poetry pre-commit prettier pylint pyright pytest-cov pytest-xdist rimraf ruff setuptools tox ts-node tsx turbo
twine typescript uv wheel
"""


class Install(Struct):
    ecosystem: str
    name: str
    folder: str = "."  # where the command has gone with `cd`
    prefix: str = ""  # the environment whose installer was named by its full path


def installs_in(command: str) -> list[Install]:
    if not any(word in command for word in ("install", " add ", " i ", " up")):
        return []
    found: list[Install] = []
    folder = "."
    for words in shell.simple_commands(command):
        if words[0] == "cd" and len(words) == 2:
            folder = os.path.join(folder, words[1])
        else:
            found += [install.replace(folder=folder) for install in _installs(words)]
    return found


def has_no_api(name: str) -> bool:
    """Type stubs, and tools that code does not import."""
    name = name.lower()
    return (
        name in _TOOLS.split()
        or name.startswith(("@types/", "types-", "eslint-", "@typescript-eslint/"))
        or "-stubs" in name
    )


def _installs(words: list[str]) -> list[Install]:
    program, arguments = shell.program(words)
    prefix = words[0].rpartition("/bin/")[0] if words[0].startswith("/") else ""
    if program not in _INSTALLERS or _NOT_INTO_THE_PROJECT.intersection(arguments):
        return []
    ecosystem, verbs = _INSTALLERS[program]
    valued = _TAKES_A_VALUE[ecosystem].split() + (["-w", "workspace"] if program in ("npm", "yarn") else [])
    operands = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if not word.startswith("-") and before not in valued and word not in valued
    ]
    if not operands or operands[0] not in verbs:
        return []
    matches = (re.fullmatch(_NAME[ecosystem], word) for word in operands[1:])
    return [Install(ecosystem, match[1], prefix=prefix) for match in matches if match and not match[1].endswith(_FILES)]
