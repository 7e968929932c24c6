"""`init --team`: the settings that make Claude Code offer the plugin in a teammate's clone."""

from __future__ import annotations

import os
import re
from pathlib import Path

from apiproof.cli.output import LINE_LENGTH, note
from apiproof.git.command import git
from apiproof.project.client_settings import SHARED
from apiproof.support import files, home, json_edit
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_json, string, table
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

_SOURCE = ("extraKnownMarketplaces", "apiproof", "source")
_ENABLED = ("enabledPlugins", "apiproof@apiproof")
_PLACEHOLDER = "URL-OF-APIPROOF"  # in settings.example.json
_GIT_URL = r"(https?|ssh)://\S+|[\w.-]+@[\w.-]+:\S+"
_LOGIN = r"(?<=//)[^/]*@"

Source = dict[str, object]


class TeamSettings:
    """Made before `init` writes anything, so that a file that cannot be edited stops it all."""

    def __init__(self, root: str, given_source: str) -> None:
        self._root = root
        self._path = files.own_path(root, SHARED)
        self._source = _named_source(given_source, root) if given_source else self._known_source()
        try:
            self._saved = files.Saved(files.read_bytes(self._path, files.MB) or b"")
            text = json_edit.with_value(self._saved.text, _ENABLED, True)
            self._text = json_edit.with_value(text, _SOURCE, self._source)
        except Undecided as error:
            raise Undecided(f"{SHARED} {error}") from None

    def write(self) -> None:
        if self._text != self._saved.text:
            files.write(self._path, self._saved.encode(self._text))
        place = string(self._source.get("url") or self._source.get("repo") or self._source.get("path"))
        print(one_line(f"{SHARED}: a clone is offered the plugin from {place}. Commit that file too.", LINE_LENGTH))
        if os.path.isabs(place):
            note("Warning: only this machine may have that folder. Give a git URL: apiproof init --team URL")
        if git(self._root, "ls-files", "--others", "--ignored", "--exclude-standard", "--", SHARED):
            note(f"Warning: git ignores {SHARED}. Share it with: git add --force {SHARED}")

    def _known_source(self) -> Source:
        """The team's earlier choice, or else where this copy of the plugin came from."""
        chosen = table(at(read_json(Inputs(), self._path), *_SOURCE))
        if chosen and chosen.get("url") != _PLACEHOLDER:
            return chosen
        installed_from = _marketplace_of(home.plugin_dir())
        if installed_from.get("source") == "github":
            return installed_from
        if url := string(installed_from.get("url")):
            return {**installed_from, "url": _without_login(url)}
        folder = string(installed_from.get("path")) or home.plugin_dir()
        if os.path.exists(f"{folder}/.git"):
            origin = (git(folder, "config", "remote.origin.url") or "").strip()
            if re.fullmatch(_GIT_URL, origin):
                return _named_source(origin, self._root)
        return _named_source(folder, self._root)


def _marketplace_of(plugin_dir: str) -> Source:
    """Claude Code installs into plugins/cache/MARKETPLACE/PLUGIN/VERSION, and lists its marketplaces in plugins/."""
    marketplace = Path(plugin_dir).parent.parent
    if marketplace.parent.name != "cache":
        return {}
    known = read_json(Inputs(), f"{marketplace.parent.parent}/known_marketplaces.json")
    return table(at(known, marketplace.name, "source"))


def _named_source(place: str, root: str) -> Source:
    if re.fullmatch(_GIT_URL, place):
        return {"source": "git", "url": _without_login(place)}
    folder = os.path.realpath(place)
    if not os.path.isfile(f"{folder}/.claude-plugin/marketplace.json"):
        raise Undecided(f"{place} is neither a git URL nor a folder with apiproof in it")
    if files.is_within(folder, root):
        folder = f"./{os.path.relpath(folder, root)}"
    return {"source": "directory", "path": folder}


def _without_login(url: str) -> str:
    """The file is to be committed, and a URL for HTTP may hold a token."""
    return re.sub(_LOGIN, "", url, count=1) if url.startswith("http") else url
