"""uv's settings, from its variables and its files."""

from __future__ import annotations

import os
import re
import time
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from apiproof.packages.python.requirements_file import RequirementsFile
from apiproof.support.documents import at, strings, table
from apiproof.support.errors import Undecided
from apiproof.support.settings_files import is_on, read_toml, user_config_folder

_SINGLE_VARIABLES = ("index-url", "index-strategy", "no-index", "no-build", "exclude-newer", "keyring-provider")
_INDEX_KEYS = {"index", "index-url", "extra-index-url", "find-links", "no-index"}
_LIMIT_KEYS = {"no-build", "no-build-package", "only-binary", "exclude-newer"}
_NAMED_INDEX = re.compile(r"(?:([\w.-]+)=)?(.*)")
_AMOUNT = re.compile(r"(\d+) *([wdhms])", re.IGNORECASE)
_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class Layer:
    values: dict[str, Any]
    folder: str  # that its paths are relative to


class Settings:
    """The layers are in the order of their precedence."""

    def __init__(self, home: str, requirements: list[RequirementsFile] | None = None) -> None:
        """With `requirements` these are the settings of `uv pip`, which reads those files and a section of its own."""
        self.layers = [Layer(_from_variables(), home)]
        for layer in _from_files(home):
            if requirements is not None:
                self.layers.append(Layer(table(layer.values.get("pip")), layer.folder))
            self.layers.append(layer)
        for content in requirements or []:
            for option in content.options:
                values = {option.name.removeprefix("--"): option.value or True}
                self.layers.append(Layer(values, os.path.dirname(option.file)))

    def limits_sources(self) -> bool:
        return any((_INDEX_KEYS | _LIMIT_KEYS).intersection(layer.values) for layer in self.layers)

    def first(self, key: str) -> object:
        for layer in self.layers:
            if key in layer.values:
                return layer.values[key]
        return None

    def joined(self, key: str) -> list[str]:
        values = []
        for layer in self.layers:
            values += strings(layer.values.get(key))
        return values


def cutoff(setting: object) -> float | None:
    """The time that an `exclude-newer` means: a timestamp, the end of a day, or a span such as `7 days` ago."""
    if not setting:
        return None
    text = str(setting)
    if amounts := _AMOUNT.findall(text):
        return time.time() - sum(int(number) * _SECONDS[unit.lower()] for number, unit in amounts)
    try:
        if len(text) == len(date.min.isoformat()):
            return (datetime.fromisoformat(text) + timedelta(days=1)).timestamp()
        return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()
    except ValueError:
        raise Undecided(f"uv's exclude-newer, {text!r}, is neither a date nor a span of time") from None


def _from_variables() -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key in _SINGLE_VARIABLES:
        values[key] = os.environ.get(f"UV_{key.upper().replace('-', '_')}")
    values["index"] = [_index_entry(text) for text in _words("UV_INDEX")]
    for text in _words("UV_DEFAULT_INDEX"):
        values["index"].append({**_index_entry(text), "default": True})
    values["extra-index-url"] = _words("UV_EXTRA_INDEX_URL")
    values["find-links"] = strings(os.environ.get("UV_FIND_LINKS", "").split(","))
    values["no-build-package"] = _words("UV_NO_BUILD_PACKAGE")
    values["allow-insecure-host"] = _words("UV_INSECURE_HOST")
    return {key: value for key, value in values.items() if value}


def _words(variable: str) -> list[str]:
    return os.environ.get(variable, "").split()


def _index_entry(text: str) -> dict[str, str]:
    name, url = _NAMED_INDEX.findall(text)[0]
    return {"name": name, "url": url}


def _from_files(home: str) -> list[Layer]:
    if path := os.environ.get("UV_CONFIG_FILE"):
        return [_from_file(os.path.abspath(path))]
    if is_on(os.environ.get("UV_NO_CONFIG")):
        return []
    layers = [_from_project(home), _from_file(f"{user_config_folder()}/uv/uv.toml")]
    for folder in [*os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":"), "/etc"]:
        if os.path.isfile(f"{folder}/uv/uv.toml"):
            return [*layers, _from_file(f"{folder}/uv/uv.toml")]
    return layers


def _from_project(home: str) -> Layer:
    """The nearest folder that has settings. A uv.toml wins over the pyproject.toml beside it."""
    folder = home
    while True:
        if os.path.isfile(f"{folder}/uv.toml"):
            return _from_file(f"{folder}/uv.toml")
        section = at(read_toml(f"{folder}/pyproject.toml"), "tool", "uv")
        if section is not None or folder == os.path.dirname(folder):
            return Layer(table(section), folder)
        folder = os.path.dirname(folder)


def _from_file(path: str) -> Layer:
    return Layer(read_toml(path), os.path.dirname(path))
