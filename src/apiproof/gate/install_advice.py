"""What to do about a package that is not installed. Models invent names, so an undeclared one gets no command."""

from __future__ import annotations

from apiproof.calls.verdict import nearest
from apiproof.packages.package import InstallCommands, Package, canonical
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.packages.protocol import Environment

_IF_ELSEWHERE = "If the project runs only in a container, run `apiproof sync` instead."
_LEAST_SIMILARITY = 0.82
_SHORTEST_TELLING_NAME = 4  # a shorter one is a word in too many other names


def install_advice(package: Package, environment: Environment) -> str:
    commands = environment.install_commands()
    if command := _install_command(package, commands):
        if commands.is_unreadable:
            return f"Yarn Plug'n'Play keeps it in a form that apiproof cannot read: run {command} first."
        advice = f"Declared, but not installed: run {command} first."
        return f"{advice} {_IF_ELSEWHERE}" if commands.may_be_elsewhere else advice
    if package.version:
        return "Not installed here."
    hint = ""
    if similar := _similar_dependency(canonical(package.name, package.ecosystem), commands):
        hint = f"; the project depends on {one_line(similar, 100)}"
    return f"Neither installed nor declared{hint}. Confirm the name before adding it."


def _install_command(package: Package, commands: InstallCommands) -> str | None:
    for name in package.names:
        command = commands.by_name.get(canonical(name, package.ecosystem))
        if command is not None:
            return command
    is_locked = bool(package.version)
    return commands.for_locked if is_locked else None


def _similar_dependency(name: str, commands: InstallCommands) -> str | None:
    """The one that may have been meant: it is spelt nearly the same, or it is one word of the name."""
    if closest := nearest(name, commands.by_name, 1, _LEAST_SIMILARITY):
        return closest[0]
    for dependency in commands.by_name:
        if len(dependency) >= _SHORTEST_TELLING_NAME and dependency in name.split("-"):
            return dependency
    return None
