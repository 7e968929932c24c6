"""Whether the project's pytest settings turn a deprecation into an error."""

from __future__ import annotations

import configparser
import re
from contextlib import suppress
from functools import cache

from apiproof.impact.sources import SourceFile
from apiproof.source.code import PYTHON
from apiproof.support import documents, files
from apiproof.support.cache import Inputs

_SECTIONS = {"pytest.ini": "pytest", "pyproject.toml": "", "tox.ini": "pytest", "setup.cfg": "tool:pytest"}
_HANDLES_WARNINGS = re.compile(r"catch_warnings|filterwarnings|simplefilter|[wW]arns\w*\(|deprecated_call|recwarn")
_OPTION = re.compile(r"-W *(\S+)")
_EVERY_WARNING = ("error", "error::Warning")
_NO_DEPRECATIONS = ("ResourceWarning", "ImportWarning", "RuntimeWarning", "SyntaxWarning", "EncodingWarning")


def is_an_error(message: str, source: SourceFile, root: str) -> bool:
    """In doubt it is not, as when a later filter may be for this warning."""
    if source.code.language != PYTHON or _HANDLES_WARNINGS.search(source.code.text):
        return False
    for rule in reversed(_filters_in(root)):
        if rule in _EVERY_WARNING:
            return True
        if not rule.startswith("error") and _may_match(rule, message):
            return False
    return False


def _may_match(rule: str, message: str) -> bool:
    _, pattern, category, *_ = f"{rule}::".split(":")
    if category in _NO_DEPRECATIONS or category.startswith("pytest."):
        return False
    try:
        return bool(re.search(pattern, message, re.IGNORECASE)) or message.lower() in pattern.lower()
    except re.error:
        return True


@cache
def _filters_in(root: str) -> list[str]:
    for name in _SECTIONS:
        with suppress(configparser.Error):
            if settings := _settings_in(root, name):
                rules = _lines(settings.get("filterwarnings", ""))
                return rules + _OPTION.findall(" ".join(_lines(settings.get("addopts", ""))))
    return []


def _settings_in(root: str, name: str) -> dict[str, object]:
    path = f"{root}/{name}"
    if not _SECTIONS[name]:
        table = documents.table(documents.at(documents.read_toml(Inputs(), path), "tool", "pytest"))
        return documents.table(table.get("ini_options", table))
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(files.peek(path))
    return dict(parser[_SECTIONS[name]]) if parser.has_section(_SECTIONS[name]) else {}


def _lines(value: object) -> list[str]:
    lines = value if isinstance(value, list) else str(value).split("\n")
    return [str(line).strip() for line in lines if str(line).strip()]
