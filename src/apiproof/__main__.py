"""The entry point, for the console scripts, `python -m apiproof` and bin/apiproof."""

import sys


def main() -> int:
    # The hook is told apart before argparse, whose exit status of 2 would block the agent's write.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from apiproof.hooks.main import serve

        return serve()
    from apiproof.cli.main import run

    return run(sys.argv[1:])


def _find_own_package() -> None:
    """Import apiproof from beside this file. Its neighbours, which in a wheel are strangers, stay off the path."""
    import os

    package = os.path.dirname(os.path.abspath(__file__))
    sys.path.insert(0, os.path.dirname(package))
    __import__("apiproof")
    del sys.path[0]
    if not os.access(package, os.W_OK) and not os.path.isdir(f"{package}/__pycache__"):
        from apiproof.support import home

        if os.access(home.path(), os.W_OK):
            sys.pycache_prefix = home.path("bytecode")


if __name__ == "__main__":
    if not __package__:
        _find_own_package()
    sys.exit(main())
