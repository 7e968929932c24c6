"""What to do about a package that is not installed. Models invent names, so an undeclared one gets no command."""

from __future__ import annotations

from apiproof.calls.verdict import nearest
from apiproof.packages.package import Package, canonical
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.packages.protocol import Environment


def advice(package: Package, environment: Environment) -> str:
    commands = environment.install_commands()
    declared = commands.by_name
    names = [canonical(name, package.ecosystem) for name in package.names]
    command = next(
        (declared[name] for name in names if name in declared), commands.for_locked if package.version else None
    )
    if command:
        return f"Declared, but not installed: run {command} first."
    if package.version:
        return "Not installed here."
    found = nearest(names[0], declared, 1, 0.82) or [it for it in declared if len(it) > 3 and it in names[0].split("-")]
    alike = f"; the project depends on {one_line(found[0], 100)}" if found else ""
    return f"Neither installed nor declared{alike}. Confirm the name before adding it."
