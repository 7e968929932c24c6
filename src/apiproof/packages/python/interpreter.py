"""What is asked of the project's Python by running it. No hook does that."""

from __future__ import annotations

from apiproof.support import process


def is_before_3_10(python: str, folder: str) -> bool:
    """The newest pip and pytest do not run on such a Python."""
    command = [python, "-B", "-S", "-c", "import sys; print(sys.version_info < (3, 10))"]
    output = process.run(command, cwd=folder, timeout=process.INSTALL_TIMEOUT, errors=False).text
    return output.split()[-1:] == ["True"]
