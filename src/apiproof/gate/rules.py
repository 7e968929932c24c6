"""Applies lessons to a change or a command. Any lesson can be followed or broken; only a rule makes a finding."""

from __future__ import annotations

from apiproof.gate.finding import RULE, Finding
from apiproof.gate.wording import TAG, label
from apiproof.lessons import lesson as stages
from apiproof.lessons import patterns
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.revisions import in_force
from apiproof.lessons.words import telling
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package, canonical
from apiproof.project.project import Project
from apiproof.source.change import Change
from apiproof.source.code import PYPI, Code, read_code
from apiproof.source.imports import Import
from apiproof.source.uses import touched
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_HEADING = f"{TAG} Lessons that this project has verified:"


class LessonMatch(Struct):
    """How one lesson bears on a change or a command."""

    lesson: Lesson
    package: Package
    lines: list[int]  # the added ones that break it
    is_applied: bool  # it is about what was added
    is_kept: bool  # nothing in the whole file breaks it

    def findings(self, path: str) -> list[Finding]:
        lesson = self.lesson
        message = one_line(f"{label(self.package)}: breaks the rule {lesson.id}. {lesson.advice}", 700)
        lines = self.lines if lesson.stage == stages.RULE else []
        return [Finding(path, line, RULE, self.package, message, may_deny=lesson.may_deny) for line in lines]


def about(path: str, code: Code, project: Project) -> list[tuple[Lesson, list[Origin]]]:
    """The lessons whose scope the file is in, each with the imports that put it there."""
    origins = [origin for origin in environments_of(project).origins(path, code) if origin.package]
    names = {canonical(name) for origin in origins if origin.package for name in origin.package.names}
    named = project.remember(_by_package, project)
    near = {lesson.id: lesson for name in sorted(names) for lesson in named.get(name, ())}.values()
    found = ((it, [each for each in origins if each.package and patterns.covers(it, each.package)]) for it in near)
    return [(lesson, own) for lesson, own in found if own and patterns.reaches(lesson, project.relative(path))]


def _by_package(project: Project) -> dict[str, list[Lesson]]:
    found: dict[str, list[Lesson]] = {}
    for lesson in project.remember(in_force, project):
        for name in lesson.packages:
            found.setdefault(canonical(name), []).append(lesson)
    return found


def on_change(change: Change, project: Project) -> list[LessonMatch]:
    found = []
    for lesson, origins in about(change.path, change.after, project):
        packages = [origin.package for origin in origins if origin.package]
        modules, code = {package.name for package in packages}, change.after
        if code.ecosystem != PYPI and not code.parts:  # from a scan's cache, which has no text
            code = read_code(change.path) or code
        breaks = patterns.in_code(lesson.check, code, modules) if lesson.has_pattern else []
        statements = tuple(origin.statement for origin in origins)
        is_applied = "prefix" not in lesson.check and project.remember(_touches, change, statements)
        is_applied = is_applied and any(mark in project.remember(_added_text, change) for mark in _marks(lesson))
        lines = sorted({reference.line for reference in change.added(breaks)})
        found.append(LessonMatch(lesson, packages[0], lines, is_applied, not breaks))
    return found


def _marks(lesson: Lesson) -> set[str]:
    """What code that follows the lesson would have: the same call made otherwise, or words of its example or steps."""
    if "keyword" in lesson.check and "name" in lesson.check:
        return {lesson.check["name"].rpartition(".")[2].lower() + "("}
    good = telling(lesson.check.get("pass", "")) - telling(lesson.check.get("flag", ""))
    return (good or telling(" ".join(lesson.steps))) - telling(" ".join(lesson.packages))


def _added_text(change: Change) -> str:
    lines = change.after.text.split("\n")
    return "\n".join(lines if change.added_lines is None else (lines[it - 1] for it in change.added_lines)).lower()


def _touches(change: Change, statements: tuple[Import, ...]) -> bool:
    return bool(touched(change, list(statements)))


def on_command(command: str, project: Project, cwd: str) -> list[LessonMatch]:
    """A command follows a lesson if it starts as its good example does."""
    from apiproof.source.shell import commands as shell

    about_commands = [lesson for lesson in project.remember(in_force, project) if "prefix" in lesson.check]
    likely = [it for it in about_commands if any(it.check[key].split()[0] in command for key in ("prefix", "pass"))]
    commands, found = shell.simple_commands(command) if likely else [], []
    for lesson in (lesson for lesson in likely if patterns.reaches(lesson, project.relative(cwd))):
        installed = (it for name in lesson.packages for it in environments_of(project).packages(name, None, cwd))
        name = lesson.check["prefix"]
        if not lesson.versions or any(patterns.covers(lesson, package) for package in installed):
            breaks = patterns.in_command(name, commands)
            if breaks or patterns.in_command(" ".join(lesson.check["pass"].split()[:2]), commands):
                found.append(LessonMatch(lesson, Package(PYPI, name, name), [1] * breaks, True, not breaks))
    return found


def told(lessons: list[Lesson], is_news: Callable[[str], bool], room: int) -> tuple[str, list[Lesson]]:
    """The text for the agent, and the lessons in it: the surest first, and none twice in a context."""
    shown = []
    room -= len(_HEADING) + 1
    for lesson in sorted(lessons, key=lambda it: (not it.approved_by, it.kind != stages.MEMORY, -(it.confidence or 0))):
        if len(lesson.line) < room and is_news(f"lesson {lesson.line}"):
            shown.append(lesson)
            room -= len(lesson.line) + 1
    return "\n".join([_HEADING, *(lesson.line for lesson in shown)]) if shown else "", shown
