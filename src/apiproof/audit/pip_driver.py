"""Runs in the project's Python, 3.8 or later, and prints what `pip install NAME` would find.

Usage: python pip_driver.py FOLDER_OF_PIP NAME

`pip index versions` will not do: it ignores the [install] section of pip.conf, and succeeds when one of several indexes
is down. pip has no API, but both bundled releases are pinned and tested. Of an address, only the host is printed.
"""

from __future__ import annotations

import json
import logging
import sys
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

_OPTIONS = ["--no-input", "--no-cache-dir", "--retries", "1"]


class _Observer:
    """Stands in for two of pip's functions, to learn what pip passes over in silence."""

    def __init__(self, fetch_page: Any) -> None:
        self._fetch_page = fetch_page
        self.failures: list[dict[str, Any]] = []
        self.incompatible: dict[str, str | None] = {}  # each version, with the Python it needs if that is the cause

    def fetch_page(self, url: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._fetch_page(url, *args, **kwargs)
        except Exception as error:
            response = getattr(error, "response", None)
            status = getattr(response, "status_code", None)
            self.failures.append({"host": urlsplit(url).hostname, "status": status, "error": type(error).__name__})
            raise

    def note_skipped_link(self, link: Any, reason: Any, detail: str) -> None:
        if link.is_yanked:
            return
        if reason.name == "requires_python_mismatch":
            version = detail.split()[0]
            self.incompatible[version] = link.requires_python
        elif reason.name == "platform_mismatch" and link.is_wheel:
            version = link.filename.split("-")[1]
            self.incompatible.setdefault(version, None)


def main(name: str) -> None:
    logging.disable()
    collector: Any = import_module("pip._internal.index.collector")
    observer = _Observer(collector._get_simple_response)
    collector._get_simple_response = observer.fetch_page
    installable = _installable_versions(name, observer)
    report = {
        "installable": installable,
        "incompatible": observer.incompatible,
        "failures": observer.failures,
        "python": "{}.{}.{}".format(*sys.version_info),
    }
    print("\n" + json.dumps(report))  # on a line of its own, whatever was printed before


def _installable_versions(name: str, observer: _Observer) -> list[str]:
    command = import_module("pip._internal.commands").create_command("install")
    options, _ = command.parse_args(_OPTIONS)
    with command.main_context():
        finder = command._build_package_finder(options, command.get_default_session(options))
        finder._log_skipped_link = observer.note_skipped_link
        candidates = finder.find_all_candidates(name)
        return sorted({str(candidate.version) for candidate in candidates if not candidate.link.is_yanked})


if __name__ == "__main__":
    sys.path[0] = sys.argv[1]  # the bundled pip, in place of this script's folder
    main(sys.argv[2])
