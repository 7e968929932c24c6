from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import note_skipped, print_json
from apiproof.packages.package import Origin
from apiproof.packages.scan import scan
from apiproof.project.project import Project
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: the project)")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    scanned = scan(project, options.paths, note_skipped)
    rows = [row for path, origins in scanned for row in _rows(project.relative(path), origins)]
    if options.json:
        print_json(rows)
        return 0
    for row in rows:
        details = filter(None, (row["kind"], row["package"], "type_only" in row and "type-only"))
        print(one_line(f"{row['file']}:{row['line']}: {row['module']} ({', '.join(map(str, details))})", 1000))
    return 0


def _rows(file: str, origins: list[Origin]) -> list[dict[str, object]]:
    return [
        {
            "file": file,
            "line": origin.statement.line,
            "module": origin.statement.module,
            "package": origin.package.distribution if origin.package else None,
            "kind": origin.kind,
            **({"type_only": True} if origin.statement.type_only else {}),
        }
        for origin in origins
    ]
