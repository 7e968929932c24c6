"""Asks the real npm, on the registries that the project's own tool would use."""

from __future__ import annotations

import json
import re
from typing import Any

from apiproof.audit.releases import Releases, is_newer, newest_final
from apiproof.packages.node import npm
from apiproof.packages.node.environment import NodeEcosystem
from apiproof.packages.node.sources.choice import sources_for
from apiproof.packages.node.sources.specs import require_from_registry
from apiproof.project.project import Project
from apiproof.source.code import NPM
from apiproof.support.documents import string, table
from apiproof.support.errors import Undecided
from apiproof.support.scratch import scratch_folder

_LATEST_TAG = "dist-tags.latest"
# npm prints a lone field without its key, so this asks for two that every release has.
_FIELDS = ["name", "version", "deprecated", _LATEST_TAG]
_NO_RELEASE = "the registry has no final release of it"


class NpmIndex:
    valid_name = re.compile(r"(@\w[\w.-]*/)?[A-Za-z0-9][\w.-]*", re.ASCII)

    def __init__(self, project: Project, folder: str, timeout: float) -> None:
        self._sources = sources_for(project, folder)
        self._environment = project.part(NodeEcosystem).environment(folder)
        self._project = project
        self._timeout = timeout

    def releases(self, name: str) -> Releases | None:
        own_names = [name] if self._project.is_own_code(self._environment.installed_at(name) or "") else []
        require_from_registry(name, self._environment.layout.declared.get(name, ""), own_names)
        # The cache is an empty one, because npm answers from its own when the registry is down.
        with scratch_folder() as folder:
            arguments = ["view", "--json", "--loglevel=error", f"--cache={folder}", "--", f"{name}@>=0.0.0", *_FIELDS]
            result = npm.run(arguments, folder, self._sources, about=[name], timeout=self._timeout, errors=False)
        if result.code is None:
            return None
        try:
            output = json.loads(result.text)
        except ValueError:
            output = {}
        if result.code != 0:
            raise Undecided(_describe_failure(table(output), result.code))
        if not isinstance(output, list):  # a lone release is printed without a list
            output = [output]
        return _newest_of([table(release) for release in output])


def _describe_failure(output: dict[str, Any], exit_status: int) -> str:
    """Only the error's code is repeated: the rest may hold an address with a token."""
    code = string(table(output.get("error")).get("code"))
    if code == "E404":
        return _NO_RELEASE
    cause = code if re.fullmatch(r"\w{1,60}", code) else f"exit status {exit_status}"
    return f"npm could not ask the registry ({cause})"


def _newest_of(releases: list[dict[str, Any]]) -> Releases:
    """What is above `latest` is not released yet, and what is deprecated is withdrawn, unless everything is."""
    released = []
    supported = []
    for release in releases:
        version = string(release.get("version"))
        if is_newer(version, string(release.get(_LATEST_TAG)), NPM):
            continue
        released.append(version)
        if not release.get("deprecated"):
            supported.append(version)
    newest = newest_final(supported or released, NPM)
    if newest is None:
        raise Undecided(_NO_RELEASE)
    if not supported:
        return Releases(newest, note="every release is deprecated", versions=tuple(released))
    return Releases(newest, versions=tuple(released))
