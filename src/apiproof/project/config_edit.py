"""Changes to `.ll/ll-config.json` that leave other tools' sections, and the way it was saved, as they were."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from typing import Any

from apiproof.project import config
from apiproof.project.root import CONFIG
from apiproof.support import files
from apiproof.support.documents import table


def update(root: str, changes: Callable[[config.Config], dict[str, Any]]) -> config.Config:
    """Set the dotted keys that `changes` returns for the config as it now is. A dict is merged into the old one."""
    path = files.own_path(root, CONFIG)
    with files.Lock(os.path.dirname(path)):
        saved, document = config.read(root)
        before = json.dumps(document)
        for key, value in changes(config.from_document(document)).items():
            _set(document, key, value)
        if json.dumps(document) != before:
            indent = re.search(r"^[ \t]+(?=\")", saved.text, re.MULTILINE)
            text = json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii="\\u" in saved.text)
            files.write(path, saved.encode(text + "\n"))
        return config.from_document(document)


def _set(section: dict[str, Any], key: str, value: Any) -> None:
    word, _, rest = key.partition(".")
    word = config.as_typed(section, word)
    if rest:
        section[word] = table(section.get(word))
        _set(section[word], rest, value)
    else:
        section[word] = {**table(section.get(word)), **value} if isinstance(value, dict) else value
