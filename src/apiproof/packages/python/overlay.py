"""A virtualenv with the wanted releases, and links to everything else that the project has."""

from __future__ import annotations

import csv
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from apiproof.packages.package import canonical
from apiproof.packages.python.installed import headers
from apiproof.support import build, files, libraries, process
from apiproof.support.errors import Undecided

_SITES = "import json, sys; print(json.dumps([p for p in sys.path if p.endswith(('site-packages', 'dist-packages'))]))"


def make(overlay: str, specs: Sequence[str], python: str, folder: str) -> dict[str, str]:
    """Returns the versions that differ. pip plans against the project's packages, so it changes only what it must."""

    def run(*command: str, cwd: str = overlay) -> str:
        # A cached page may lack the wanted release. The older pip always refreshes, and would refuse the flag.
        env = process.steady({**os.environ, "PIP_REQUIRE_VIRTUALENV": "0", "PIP_REFRESH_PACKAGE": ":all:"})
        done = process.run(command, cwd=cwd, timeout=process.INSTALL_TIMEOUT, env=env)
        if done.code != 0:
            raise Undecided(f"{' '.join(specs)} could not be installed: {done.cause()}")
        return done.text.strip().rpartition("\n")[2]

    python = run(python, "-B", "-c", "import sys; print(sys.executable)", cwd=folder)  # behind a shim, it depends
    pip = ["-B", f"{pip_for(python, folder)}/pip/__pip-runner__.py", "install"]
    pip += ["--no-user", "--no-input", "--quiet", "--disable-pip-version-check"]
    run(python, *pip, "--dry-run", "--upgrade", "--report", "plan.json", *specs)
    plan = json.loads(files.peek(f"{overlay}/plan.json"))["install"]
    versions = {canonical(item["metadata"]["name"]): item["metadata"]["version"] for item in plan}
    run(python, "-B", "-m", "venv", "--without-pip", overlay)
    prefix = run(python, "-B", "-c", "import sys; print(sys.prefix)")
    os.symlink(f"{prefix}/pip.conf", f"{overlay}/pip.conf")  # pip reads the one of the virtualenv that it runs in
    if plan:
        run(f"{overlay}/bin/python", *pip, "--no-deps", *map(_pinned, plan))
    [site, *_] = json.loads(run(f"{overlay}/bin/python", "-B", "-c", _SITES))
    for theirs in json.loads(run(python, "-B", "-c", _SITES)):
        owned = list(_files_in(theirs))
        _link(theirs, site, {path for name, path in owned if name in versions})
        _link_programs([path for name, path in owned if name not in versions], theirs, overlay)
    return versions


def pip_for(python: str, folder: str) -> str:
    """The folder of the bundled pip that runs on this Python."""
    ask = [python, "-B", "-c", "import sys; print(sys.version_info < (3, 10))"]
    is_old = process.run(ask, cwd=folder, timeout=process.INSTALL_TIMEOUT, errors=False).text.split()[-1:] == ["True"]
    return build.build(libraries.OLD_PIP if is_old else libraries.PIP)


def _pinned(item: dict[str, Any]) -> str:
    name, version = item["metadata"]["name"], item["metadata"]["version"]
    return f"{name} @ {item['download_info']['url']}" if item.get("is_direct") else f"{name}=={version}"


def _files_in(site: str) -> Iterator[tuple[str, str]]:
    """Each with its distribution. Left visible, a module that only a replaced release has would show through."""
    for info in (f"{site}/{name}" for name in files.names_in(site) if name.endswith((".dist-info", ".egg-info"))):
        name = canonical(headers(info)["name"])
        listed = [row[0] for row in csv.reader(files.peek(f"{info}/RECORD").splitlines()) if row]
        tops = files.peek(f"{info}/top_level.txt").split()
        listed = listed or [top + suffix for top in tops for suffix in ("", ".py")]
        yield from ((name, os.path.normpath(os.path.join(site, path))) for path in [info, *listed])


def _link_programs(paths: list[str], site: str, overlay: str) -> None:
    """A script's first lines name the project's Python, so that `uvicorn` would serve the old fastapi."""
    for path in (it for it in paths if os.path.dirname(it).endswith("/bin") and not files.is_within(it, site)):
        ours = f"{overlay}/bin/{os.path.basename(path)}"
        if os.path.lexists(ours):
            continue
        if re.match(r"#!.*(?:python|pypy|\n'{3}exec')", files.head(path, 1000)):
            start = shlex.join([f"{overlay}/bin/python", path])
            files.write(ours, os.fsencode(f'#!/bin/sh\nexec {start} "$@"\n'), durable=False)
            os.chmod(ours, 0o755)
        else:
            os.symlink(path, ours)


def _link(source: str, target: str, hidden: set[str]) -> None:
    """Link each entry whole, except that a folder shared with a replaced release, a namespace, is gone through."""
    shared = {parent for path in hidden for parent in files.upward(os.path.dirname(path), source)}
    pending = [(source, target)]
    for source, target in pending:
        for name in files.names_in(source):
            theirs, ours = f"{source}/{name}", f"{target}/{name}"
            if theirs in hidden or name == "__pycache__":
                continue
            if theirs in shared or (os.path.isdir(ours) and not os.path.islink(ours) and "-info" not in name):
                pending.append((theirs, ours))
            elif not os.path.lexists(ours):
                os.makedirs(target, exist_ok=True)
                os.symlink(theirs, ours)
