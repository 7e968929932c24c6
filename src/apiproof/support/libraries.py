"""apiproof's own third-party libraries, put on the path only when something needs them."""

from __future__ import annotations

import os
import sys

from apiproof.support import files, home
from apiproof.support.errors import NotBuilt
from apiproof.support.text import digest

# What apiproof runs on; what runs Python proofs; what makes their overlays; what reads JavaScript proofs.
LIBRARY, PYTEST, PIP, TYPESCRIPT = "library", "pytest", "pip", "typescript"
OLD_PIP = "pip-for-3.8"  # no one pip runs on both 3.8 and 3.15

# A command waits for the build. A hook turns this off, and starts the build in the background instead.
wait_for_build = True
_loaded = False


def are_private() -> bool:
    """bin/apiproof starts Python with -S, unless apiproof was installed with its libraries."""
    return bool(sys.flags.no_site)


def requirements(bundle: str) -> str:
    return os.path.join(home.PACKAGE, "requirements", bundle + (".npm" if bundle == TYPESCRIPT else ".txt"))


def folder(bundle: str = LIBRARY) -> str:
    """Where the bundle is once it is built. The folder appears in one step, so it is whole if it exists."""
    pins = digest(files.peek(requirements(bundle)))[:12]
    compiled_for = f"{sys.implementation.cache_tag}{sys.abiflags}-{os.uname().machine}-" if bundle == LIBRARY else ""
    return home.path("env", f"{bundle}-{compiled_for}{pins}")


def are_ready() -> bool:
    return _loaded or not are_private() or os.path.isdir(folder())


def load() -> None:
    """Call this before importing a module that uses a third-party library."""
    global _loaded
    if _loaded or not are_private():
        return
    if not are_ready():
        from apiproof.support import build

        if not wait_for_build:
            raise NotBuilt(build.start())
        build.build()
    sys.path.append(folder())
    _loaded = True
