"""Whether a top-level module is surely absent, though the distribution that once had it is installed."""

from __future__ import annotations

import os
import re

from apiproof.packages.python import well_known
from apiproof.packages.python.installed import Installed, site_folders
from apiproof.support import files


def is_absent(prefix: str, name: str) -> bool:
    installed = Installed(prefix)
    if installed.providers(name):
        return False
    _, candidates = well_known.look_up(name) or (name, [name])
    distributions = [candidate for candidate in candidates if installed.distribution(candidate)]
    for distribution in distributions:
        # Its list of files says nothing if it is editable, or has no modules of its own.
        if installed.source_of(distribution) or not installed.modules_of(distribution):
            return False
    return bool(distributions) and not any(_may_be_added(site, name) for site in site_folders(prefix))


def _may_be_added(site: str, name: str) -> bool:
    """By a .pth file, which extends the path or installs an import hook."""
    for file_name in files.names_in(site):
        if not file_name.endswith(".pth"):
            continue
        for line in files.peek(f"{site}/{file_name}").splitlines():
            if line.startswith("import"):
                if _hook_mentions(site, line, name):
                    return True
            elif line.strip() and not line.startswith("#") and _may_hold(os.path.join(site, line.strip()), name):
                return True
    return False


def _hook_mentions(site: str, line: str, name: str) -> bool:
    texts = [line]
    for word in re.findall(r"\w+", line):
        texts += [files.peek(f"{site}/{word}.py"), files.peek(f"{site}/{word}/__init__.py")]
    return any(re.search(rf"""['"]{re.escape(name)}['".]""", text) for text in texts)


def _may_hold(path: str, name: str) -> bool:
    is_archive = os.path.isfile(path)
    return is_archive or any(entry.partition(".")[0] == name for entry in files.names_in(path))
