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
    if os.access(package, os.W_OK):
        return
    # An installer compiles every module. A run by the folder's owner compiles only some, and never this one.
    if not os.path.exists(f"{package}/__pycache__/__main__.{sys.implementation.cache_tag}.pyc"):
        from apiproof.support import home

        if os.access(home.path(), os.W_OK):
            # Python trusts a file's size and date, and images give every release the same date.
            sys.pycache_prefix = home.path("cache", f"bytecode-{os.stat(__file__).st_ctime_ns}")


if __name__ == "__main__":
    if not __package__:
        _find_own_package()
    sys.exit(main())
