"""Changes to `.ll/ll-config.json` that leave other tools' sections, and the way it was saved, as they were."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from typing import Any

from apiproof.project import config
from apiproof.project.root import CONFIG
from apiproof.support import files
from apiproof.support.documents import table
from apiproof.support.json_edit import indent_of


def update(root: str, changes: Callable[[config.Config], dict[str, Any]]) -> config.Config:
    """Set the dotted keys that `changes` returns for the config as it now is. A dict is merged into the old one."""
    path = files.own_path(root, CONFIG)
    with files.Lock(os.path.dirname(path)):
        saved, document = config.read(root)
        before = json.dumps(document)
        for key, value in changes(config.from_document(document)).items():
            _set(document, key, value)
        if json.dumps(document) != before:
            files.write(path, saved.encode(_format_like(saved.text, document)))
        return config.from_document(document)


def _format_like(old_text: str, document: dict[str, Any]) -> str:
    """Indented as the old text was, and with escapes for what is not ASCII only if that had them."""
    return json.dumps(document, indent=indent_of(old_text), ensure_ascii="\\u" in old_text) + "\n"


def _set(section: dict[str, Any], key: str, value: Any) -> None:
    word, _, rest = key.partition(".")
    word = config.spelling_in(section, word)
    if rest:
        section[word] = table(section.get(word))
        _set(section[word], rest, value)
    elif isinstance(value, dict):
        section[word] = {**table(section.get(word)), **value}
    else:
        section[word] = value
