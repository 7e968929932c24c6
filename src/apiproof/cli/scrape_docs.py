from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict

from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import note, print_json
from apiproof.mirror.scrape import scrape
from apiproof.project.project import Project
from apiproof.support.text import count, one_line

_PAGES = 50
_TIMEOUT = 120


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 at least one page was kept, 2 none was."
    parser.add_argument("source", metavar="SOURCE", help="an http(s) URL, or a folder")
    parser.add_argument("--max-pages", type=_pages, default=_PAGES, metavar="N", help=f"to keep (default: {_PAGES})")
    timeout_option(parser, _TIMEOUT, "for gathering all the pages")
    json_option(parser)


def run(options: Namespace) -> int:
    mirror, harvest = scrape(Project.around(".").root, options.source, options.max_pages, options.timeout)
    if options.json:
        skipped = [{"url": url, "reason": one_line(reason)} for url, reason in harvest.skipped]
        print_json({**asdict(mirror), "truncated": harvest.truncated, "skipped": skipped})
        return 0
    for url, reason in harvest.skipped:
        note(f"Warning: {url} {reason}, so it was left out.")
    print(one_line(f"Mirrored {count(mirror.pages, 'page')} of {mirror.source} into {mirror.folder}", 2000))
    if harvest.truncated:
        print("A limit was reached, so there may be more. See --max-pages and --timeout.")
    return 0


def _pages(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise ArgumentTypeError(f"{text!r} is not a number of pages")
