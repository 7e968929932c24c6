from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict

from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import note, print_json
from apiproof.mirror.catalog import Mirror
from apiproof.mirror.harvest import Harvest
from apiproof.project.project import Project
from apiproof.support import libraries
from apiproof.support.text import count, one_line

_DEFAULT_PAGES = 50
_DEFAULT_TIMEOUT = 120
_MAX_SUMMARY_LENGTH = 2000


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 at least one page was kept, 2 none was."
    parser.add_argument("source", metavar="SOURCE", help="an http(s) URL, or a folder")
    parser.add_argument(
        "--max-pages",
        type=_page_count,
        default=_DEFAULT_PAGES,
        metavar="N",
        help=f"to keep (default: {_DEFAULT_PAGES})",
    )
    timeout_option(parser, _DEFAULT_TIMEOUT, "for gathering all the pages")
    json_option(parser)


def run(options: Namespace) -> int:
    libraries.load()
    from apiproof.mirror.scrape import scrape

    mirror, harvest = scrape(Project.around(".").root, options.source, options.max_pages, options.timeout)
    if options.json:
        skipped = [{"url": page.source, "reason": one_line(page.reason)} for page in harvest.skipped]
        print_json({**asdict(mirror), "truncated": harvest.truncated, "skipped": skipped})
    else:
        _print_summary(mirror, harvest)
    return 0


def _print_summary(mirror: Mirror, harvest: Harvest) -> None:
    for page in harvest.skipped:
        note(f"Warning: {page.source} {page.reason}, so it was left out.")
    summary = f"Mirrored {count(mirror.pages, 'page')} of {mirror.source} into {mirror.folder}"
    print(one_line(summary, _MAX_SUMMARY_LENGTH))
    if harvest.truncated:
        print("A limit was reached, so there may be more. See --max-pages and --timeout.")


def _page_count(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise ArgumentTypeError(f"{text!r} is not a number of pages")
