"""Options that several commands take."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError


def sentence(summary: str) -> str:
    return f"{summary[0].upper()}{summary[1:]}."


def json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def timeout_option(parser: ArgumentParser, default: int, what: str, flag: str = "--timeout") -> None:
    parser.add_argument(flag, type=_seconds, default=default, metavar="SECONDS", help=f"{what} (default: {default})")


def folder_option(parser: ArgumentParser) -> None:
    summary = (
        "the folder whose interpreter and packages are meant (default: the working folder's package, else the root)"
    )
    parser.add_argument("--in", dest="folder", metavar="DIR", help=summary)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= 86400:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of seconds, up to a day's")
