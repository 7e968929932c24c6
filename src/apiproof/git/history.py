"""Gives a copy of a checkout a repository of its own."""

from __future__ import annotations

import os

from apiproof.git.command import git
from apiproof.support import files


def borrow_history(original: str, copy: str) -> None:
    """Tests and builds ask git for the root, the version or the files. The copy only reads the original."""
    clone = f"{copy}/.git.clone"
    git(original, "clone", "--quiet", "--shared", "--no-checkout", "--", original, clone)
    if os.path.isdir(f"{clone}/.git"):
        os.rename(f"{clone}/.git", f"{copy}/.git")
        git(copy, "--git-dir=.git", "config", "--remove-section", "remote.origin")
        git(copy, "--git-dir=.git", "read-tree", f"--index-output={copy}/.git/index", "HEAD")
    files.remove(clone)
