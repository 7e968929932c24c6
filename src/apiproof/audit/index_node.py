"""Asks the real npm, in the project's folder, so that every .npmrc applies."""

from __future__ import annotations

import json
import re
import tempfile
from typing import Any

from apiproof.audit.releases import Answer, finals, is_newer
from apiproof.source.code import NPM
from apiproof.support import process
from apiproof.support.documents import string, table
from apiproof.support.errors import Undecided

_OPTIONS = ["--json", "--loglevel=error", "--no-update-notifier"]
_OPTIONS += ["--fetch-retries=1", "--fetch-retry-mintimeout=200", "--fetch-retry-maxtimeout=200"]
_LATEST = "dist-tags.latest"
_FIELDS = ["name", "version", "deprecated", _LATEST]  # npm prints a lone field without its key, so two are always there
_NONE = "the registry has no final release of it"


def ask(name: str, folder: str, timeout: float) -> Answer | None:
    """None if the time ran out."""
    npm = process.find("npm")
    if npm is None:
        raise Undecided("npm was not found on PATH")
    # An empty cache: npm answers from its own when the registry is down.
    with tempfile.TemporaryDirectory(prefix="apiproof-", ignore_cleanup_errors=True) as cache:
        command = [npm, "view", *_OPTIONS, f"--cache={cache}", "--", f"{name}@>=0.0.0", *_FIELDS]
        done = process.run(command, cwd=folder, timeout=timeout, errors=False)
    if done.code is None:
        return None
    try:
        found = json.loads(done.text)
    except ValueError:
        found = {}
    if done.code != 0:
        code = string(table(table(found).get("error")).get("code"))  # the rest may hold an address with a token
        cause = code if re.fullmatch(r"\w{1,60}", code) else f"exit status {done.code}"
        raise Undecided(_NONE if code == "E404" else f"npm could not ask the registry ({cause})")
    return _answer([table(it) for it in (found if isinstance(found, list) else [found])])


def _answer(releases: list[dict[str, Any]]) -> Answer:
    """What is above `latest` is not released yet, and what is deprecated is withdrawn, unless everything is."""
    released = [it for it in releases if not is_newer(string(it.get("version")), string(it.get(_LATEST)), NPM)]
    supported = [it for it in released if not it.get("deprecated")]
    versions = finals([string(it.get("version")) for it in supported or released], NPM)
    if not versions:
        raise Undecided(_NONE)
    return Answer(versions[0], note=None if supported else "every release is deprecated")
