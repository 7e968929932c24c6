"""Runs in the project's Python, 3.8 or later, and prints what `pip install NAME` would find.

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


def main(name: str) -> None:
    logging.disable()
    failures = _watch_pages()
    unfit: dict[str, str | None] = {}

    def skipped(link: Any, why: Any, detail: str) -> None:
        if why.name == "requires_python_mismatch" and not link.is_yanked:
            unfit[detail.split()[0]] = link.requires_python
        elif why.name == "platform_mismatch" and link.is_wheel and not link.is_yanked:
            unfit.setdefault(link.filename.split("-")[1], None)

    command = import_module("pip._internal.commands").create_command("install")
    options, _ = command.parse_args(_OPTIONS)
    with command.main_context():
        finder = command._build_package_finder(options, command.get_default_session(options))
        finder._log_skipped_link = skipped
        fit = sorted({str(it.version) for it in finder.find_all_candidates(name) if not it.link.is_yanked})
    python = ".".join(map(str, sys.version_info[:3]))
    print("\n" + json.dumps({"fit": fit, "unfit": unfit, "failures": failures, "python": python}))


def _watch_pages() -> list[dict[str, Any]]:
    """The pages that could not be read, which pip passes over in silence."""
    collector: Any = import_module("pip._internal.index.collector")
    fetch, failures = collector._get_simple_response, []

    def watched(url: str, *arguments: Any, **named: Any) -> Any:
        try:
            return fetch(url, *arguments, **named)
        except Exception as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            failures.append({"host": urlsplit(url).hostname, "status": status, "error": type(error).__name__})
            raise

    collector._get_simple_response = watched
    return failures


if __name__ == "__main__":
    sys.path[0] = sys.argv[1]
    main(sys.argv[2])
