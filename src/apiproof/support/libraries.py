"""apiproof's own third-party libraries, put on the path only when something needs them."""

from __future__ import annotations

import os
import sys

from apiproof.support.errors import NotBuilt

# The names in `bundles.BUNDLES`. Every hook imports this module, and few need that one.
LIBRARY = "library"  # what apiproof runs on
PYTEST = "pytest"  # runs Python proofs
OLD_PYTEST = "pytest-for-3.8"  # and for 3.9
PIP = "pip"  # makes their overlays
OLD_PIP = "pip-for-3.8"  # no one pip runs on both 3.8 and 3.15
TYPESCRIPT = "typescript"  # reads JavaScript proofs
TY = "ty"  # follows Python values
TSC = "tsc"  # follows JavaScript values

# A command waits for the build. A hook turns this off, and starts the build in the background instead.
wait_for_build = True
_loaded = False


def are_private() -> bool:
    """bin/apiproof starts Python with -S, unless apiproof was installed with its libraries."""
    return bool(sys.flags.no_site)


def folder(bundle: str = LIBRARY) -> str:
    """Where the bundle is once it is built."""
    from apiproof.support.bundles import BUNDLES

    return BUNDLES[bundle].folder()


def are_ready() -> bool:
    return _loaded or not are_private() or os.path.isdir(folder())


def load() -> None:
    """Call this before importing a module that uses a third-party library. Raises `NotBuilt` if they cannot be had."""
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


def start_missing(bundles: list[str]) -> None:
    """Nothing waits for their builds."""
    for bundle in bundles:
        if not os.path.isdir(folder(bundle)):
            from apiproof.support import build

            build.start(bundle)


def require(bundle: str) -> str:
    """The folder of one of the checkers. A command waits for its build; a hook starts it and raises `NotBuilt`."""
    target = folder(bundle)
    if os.path.isdir(target):
        return target
    from apiproof.support import build

    if not wait_for_build:
        raise NotBuilt(build.start(bundle))
    return build.build(bundle)
