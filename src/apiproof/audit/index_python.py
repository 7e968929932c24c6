"""Asks the real pip, in the project's Python, so that every setting that `pip install` has applies."""

from __future__ import annotations

import json
import multiprocessing
import os
from multiprocessing.pool import ThreadPool
from typing import Any

from apiproof.audit.releases import Answer, finals, is_newer
from apiproof.packages.python.overlay import pip_for
from apiproof.source.code import PYPI
from apiproof.support import process
from apiproof.support.errors import Undecided

_DRIVER = os.path.join(os.path.dirname(__file__), "pip_driver.py")
_CAUSES = {
    "SSL": "has a certificate that pip does not trust",
    "Proxy": "cannot be reached through the proxy",
    "Timeout": "took too long",
    "Retry": "answered with a server error",
    "NotAPIContent": "did not answer as an index does",
}


def fetch_pip(python: str, folder: str, timeout: float) -> str:
    """On first need the bundled pip comes from an index too, so the same limit holds."""
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(pip_for, (python, folder)).get(timeout)
        except multiprocessing.TimeoutError:
            raise Undecided(f"installing apiproof's own pip took over {timeout:g} seconds") from None


def ask(name: str, python: str, pip: str, folder: str, timeout: float) -> Answer | None:
    """None if the time ran out."""
    env = process.steady(dict(os.environ))
    done = process.run([python, "-B", _DRIVER, pip, name], cwd=folder, timeout=timeout, env=env, errors=False)
    if done.code is None:
        return None
    if done.code != 0:
        raise Undecided("pip failed: it needs Python 3.8 or later, settings that it can read, and a well-formed index")
    return _answer(json.loads(done.text.strip().rpartition("\n")[2]))


def _answer(found: dict[str, Any]) -> Answer:
    if failure := next((it for it in found["failures"] if it["status"] != 404), None):
        cause = next((text for kind, text in _CAUSES.items() if kind in failure["error"]), "cannot be reached")
        cause = f"answered HTTP {failure['status']}" if failure["status"] else cause
        raise Undecided(f"the index at {failure['host'] or 'a local path'} {cause}")
    newest = next(iter(finals(found["fit"], PYPI)), None)
    beyond = next(iter(finals(list(found["unfit"]), PYPI)), None)
    if beyond and (newest is None or is_newer(beyond, newest, PYPI)):
        needed = found["unfit"][beyond]
        why = f"needs Python {needed}, and the project has" if needed else "has no build for this platform and Python"
        return Answer(newest, beyond, f"{beyond} {why} {found['python']}")
    if newest is None:
        raise Undecided("no index has a final release of it")
    return Answer(newest)
