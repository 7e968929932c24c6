from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import LINE_LENGTH, note_skipped, print_json
from apiproof.packages.package import Origin
from apiproof.packages.scan import scan
from apiproof.project.project import Project
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: the project)")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    imports: list[tuple[str, Origin]] = []
    for path, origins in scan(project, options.paths, note_skipped):
        file = project.relative(path)
        imports += [(file, origin) for origin in origins]
    if options.json:
        print_json([_as_json(file, origin) for file, origin in imports])
    else:
        for file, origin in imports:
            print(_as_line(file, origin))
    return 0


def _as_json(file: str, origin: Origin) -> dict[str, object]:
    fields: dict[str, object] = {
        "file": file,
        "line": origin.statement.line,
        "module": origin.statement.module,
        "package": origin.package.distribution if origin.package else None,
        "kind": origin.kind,
    }
    if origin.statement.type_only:
        fields["type_only"] = True
    return fields


def _as_line(file: str, origin: Origin) -> str:
    statement = origin.statement
    details = [origin.kind]
    if origin.package and origin.package.distribution:
        details.append(origin.package.distribution)
    if statement.type_only:
        details.append("type-only")
    return one_line(f"{file}:{statement.line}: {statement.module} ({', '.join(details)})", LINE_LENGTH)
