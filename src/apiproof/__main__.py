"""The entry point, for the console scripts, `python -m apiproof` and bin/apiproof."""

import gc
import os
import sys


def main() -> int:
    arguments = sys.argv[1:]
    is_hook = _is_hook_call(arguments)  # decided without argparse, whose exit status of 2 would block the agent's write
    try:
        if is_hook:
            gc.disable()  # the process is over before a collection would pay
            from apiproof.hooks.main import serve

            return serve()
        from apiproof.cli.main import run

        return run(arguments)
    except (ImportError, SyntaxError) as error:
        return _report_damage(error, is_hook=is_hook)


def _report_damage(error: Exception, *, is_hook: bool) -> int:
    """This uses no other file of apiproof's, since any may be the one that is missing."""
    cause = f"its files are incomplete ({error}). Install it again."
    if not is_hook:
        print(f"Error: apiproof cannot start: {cause}", file=sys.stderr)
        return 2
    import json

    if _is_first_of_its_conversation(sys.stdin.buffer.read()):
        print(json.dumps({"systemMessage": f"apiproof is not checking anything: {cause}"}))
    return 0


def _is_first_of_its_conversation(payload: bytes) -> bool:
    import re
    import tempfile

    session = re.search(rb'"session_id":\s*"([\w-]{1,100})"', payload)
    if not session:
        return True
    try:
        os.mkdir(f"{tempfile.gettempdir()}/apiproof-damaged-{os.getuid()}-{session[1].decode()}")
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def _is_hook_call(arguments: list[str]) -> bool:
    if not arguments or "-h" in arguments or "--help" in arguments:
        return False
    return arguments[0] == "hook"


def _import_from(package_folder: str) -> None:
    """Import apiproof from there. The folder above, which may hold other packages, does not stay on the path."""
    sys.path.insert(0, os.path.dirname(package_folder))
    __import__("apiproof")
    del sys.path[0]


def _keep_bytecode_elsewhere(package_folder: str) -> None:
    """Keep a read-only plugin's bytecode in apiproof's home, so that it is not compiled again on every call."""
    # An installer compiles every module. A run by the folder's owner compiles only some, and never this one.
    if os.path.exists(f"{package_folder}/__pycache__/__main__.{sys.implementation.cache_tag}.pyc"):
        return
    from apiproof.support import home

    if os.access(home.path(), os.W_OK):
        # Python trusts a file's size and date, and container images give every release the same date.
        sys.pycache_prefix = home.path("cache", f"bytecode-{os.stat(__file__).st_ctime_ns}")


def _prepare_to_run_as_script() -> None:
    package_folder = os.path.dirname(os.path.abspath(__file__))
    _import_from(package_folder)
    if not os.access(package_folder, os.W_OK):
        _keep_bytecode_elsewhere(package_folder)


if __name__ == "__main__":
    if not __package__:
        try:
            _prepare_to_run_as_script()
        except (ImportError, SyntaxError) as damage:
            sys.exit(_report_damage(damage, is_hook=_is_hook_call(sys.argv[1:])))
    sys.exit(main())
