from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.support import home


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'Use it as: claude --plugin-dir "$(apiproof plugin-dir)"'


def run(_: Namespace) -> int:
    print(home.plugin_dir())
    return 0
