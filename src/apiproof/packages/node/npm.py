"""Runs npm in a folder of apiproof's, on the registries that the project's own tool would use."""

from __future__ import annotations

import os
from collections.abc import Sequence

from apiproof.packages.node.sources.model import Sources
from apiproof.support import files, home, process, sandbox
from apiproof.support.errors import Undecided

# The project's settings for its own layout, which must not shape this folder. With `global`, npm would leave it.
_OPTIONS = (
    *("--global=false", "--location=project", "--install-strategy=hoisted", "--dry-run=false"),
    *("--package-lock-only=false", "--no-update-notifier", "--no-audit", "--no-fund"),
    *("--fetch-retries=1", "--fetch-retry-mintimeout=200", "--fetch-retry-maxtimeout=200"),
)


def run(
    arguments: Sequence[str], folder: str, sources: Sources, *, about: list[str], timeout: float, errors: bool = True
) -> process.Finished:
    """`about` names the packages that are asked for."""
    npm = process.find("npm")
    if npm is None:
        raise Undecided("npm was not found on PATH")
    options = [f"--prefix={folder}", *_OPTIONS]
    env = {name: value for name, value in os.environ.items() if name.lower() not in sources.ignored_variables}
    if not sources.reads_npm_settings:
        env = {name: value for name, value in env.items() if not name.lower().startswith("npm_config_")}
        options += [f"--userconfig={folder}/no-user-settings", f"--globalconfig={folder}/no-global-settings"]
    if time_limit := sources.published_before(about):
        options.append(f"--before={time_limit}")
    if sandbox.is_on():  # the user's own cache is read-only there
        options.append(f"--cache={home.spare()}/npm")
    settings = "".join(f"{key}={value}\n" for key, value in sources.npmrc.items())
    files.write(f"{folder}/.npmrc", settings.encode(), durable=False)
    try:
        return process.run([npm, *options, *arguments], cwd=folder, timeout=timeout, env=env, errors=errors)
    finally:
        files.remove(f"{folder}/.npmrc")  # it may hold tokens, and code is about to run beside it
