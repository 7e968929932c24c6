"""Options that several commands take."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError
from importlib import import_module

from apiproof.cli.commands import SUBCOMMANDS
from apiproof.support.errors import Undecided
from apiproof.support.home import SECONDS_A_DAY


def add_commands(
    parser: ArgumentParser, summaries: dict[str, str], package: str, typed: list[str]
) -> ArgumentParser | None:
    """Each is a module with `arguments(parser)` and `run(options)`, or a package of `SUBCOMMANDS`.

    Only the one that was typed is imported, and its parser is returned.
    """
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    if not typed or typed[0].startswith("-"):
        for name, summary in summaries.items():
            commands.add_parser(name, help=summary)
        return None
    name = typed[0]
    if name not in summaries:
        from apiproof.cli.help import unknown_command

        raise Undecided(unknown_command(parser.prog, name, summaries))
    command = commands.add_parser(name, description=_sentence(summaries[name]), allow_abbrev=False)
    if name != "hook":  # `hook` has no module, and gets here only for its help
        _load_command(command, f"{package}.{name.replace('-', '_')}", typed[1:])
    return command


def _load_command(parser: ArgumentParser, module_name: str, typed: list[str]) -> None:
    if subcommands := SUBCOMMANDS.get(module_name.removeprefix("apiproof.cli.")):
        add_commands(parser, subcommands, module_name, typed)
        return
    module = import_module(module_name)
    module.arguments(parser)
    parser.set_defaults(run=module.run)


def _sentence(summary: str) -> str:
    return f"{summary[0].upper()}{summary[1:]}."


def json_option(parser: ArgumentParser, description: str = "print JSON") -> None:
    parser.add_argument("--json", action="store_true", help=description)


def timeout_option(parser: ArgumentParser, default: int, what: str, flag: str = "--timeout") -> None:
    parser.add_argument(flag, type=_seconds, default=default, metavar="SECONDS", help=f"{what} (default: {default})")


def folder_option(parser: ArgumentParser) -> None:
    summary = "the folder or script whose packages are meant (default: the working folder's package, else the root)"
    parser.add_argument("--in", dest="folder", metavar="DIR", help=summary)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= SECONDS_A_DAY:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of seconds, up to a day's")
