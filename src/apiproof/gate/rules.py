"""Applies lessons to a change or a command. Any lesson can be followed or broken; only a rule makes a finding."""

from __future__ import annotations

from functools import cached_property

from apiproof.gate.finding import RULE, Finding
from apiproof.gate.wording import TAG, label
from apiproof.lessons import patterns
from apiproof.lessons.lesson import MEMORY, Lesson
from apiproof.lessons.lesson import RULE as RULE_STAGE
from apiproof.lessons.revisions import in_force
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
    broken_lines: list[int]  # of those that were added
    is_applied: bool  # the lesson is about what was added
    is_kept: bool  # nothing in the whole file breaks it
    may_deny: bool = False

    @property
    def breaks_a_rule(self) -> bool:
        return self.lesson.stage == RULE_STAGE and bool(self.broken_lines)


class LessonInScope(Struct):
    """A lesson that holds for a file, with the file's imports of the lesson's packages."""

    lesson: Lesson
    packages: list[Package]
    statements: tuple[Import, ...]


def findings(matches: list[LessonMatch], path: str) -> list[Finding]:
    """One for each line that breaks a rule. A command has an empty path."""
    result = []
    for match in matches:
        if match.breaks_a_rule:
            lesson = match.lesson
            message = one_line(f"{label(match.package)}: breaks the rule {lesson.id}. {lesson.advice}", 700)
            for line in match.broken_lines:
                result.append(Finding(path, line, RULE, match.package, message, may_deny=match.may_deny))
    return result


def lessons_for_file(path: str, code: Code, project: Project) -> list[LessonInScope]:
    origins = environments_of(project).origins(path, code)
    in_scope = []
    for lesson in project.part(_LessonIndex).naming(origins):
        packages = []
        statements = []
        for origin in origins:
            if origin.package and patterns.covers(lesson, origin.package):
                packages.append(origin.package)
                statements.append(origin.statement)
        if packages and patterns.covers_path(lesson, project.relative(path)):
            in_scope.append(LessonInScope(lesson, packages, tuple(statements)))
    return in_scope


class _LessonIndex:
    """The lessons in force by package name, so that a file is not compared with all of them."""

    def __init__(self, project: Project) -> None:
        self._by_name: dict[str, list[Lesson]] = {}
        for lesson in in_force(project):
            for name in lesson.packages:
                self._by_name.setdefault(canonical(name), []).append(lesson)

    def naming(self, origins: list[Origin]) -> list[Lesson]:
        """The lessons that name one of the imported packages."""
        names: set[str] = set()
        for origin in origins:
            if origin.package:
                names.update(canonical(name) for name in origin.package.names)
        by_id = {}
        for name in sorted(names):
            for lesson in self._by_name.get(name, []):
                by_id[lesson.id] = lesson
        return list(by_id.values())


def match_change(change: Change, project: Project) -> list[LessonMatch]:
    matcher = _ChangeMatcher(change)
    matches = [matcher.match(in_scope) for in_scope in lessons_for_file(change.path, change.after, project)]
    return [_with_right_to_deny(match, project) for match in matches]


def _with_right_to_deny(match: LessonMatch, project: Project) -> LessonMatch:
    """A signature is looked at only once its rule is broken, so it costs other writes nothing."""
    if not match.broken_lines or not match.lesson.may_deny:
        return match
    if project.config.require_signed_lessons:
        from apiproof.lessons.signatures import why_unsigned

        if why_unsigned(match.lesson, project):
            return match
    return match.replace(may_deny=True)


class _ChangeMatcher:
    """Compares one change with lessons, and keeps what several of them need."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._touched_imports: dict[tuple[Import, ...], list[Import]] = {}

    def match(self, in_scope: LessonInScope) -> LessonMatch:
        lesson = in_scope.lesson
        breaches = []
        if lesson.has_pattern:
            breaches = patterns.in_code(lesson.check, self._code, {package.name for package in in_scope.packages})
        lines = sorted({reference.line for reference in self._change.added(breaches)})
        return LessonMatch(lesson, in_scope.packages[0], lines, self._applies(in_scope), is_kept=not breaches)

    def _applies(self, in_scope: LessonInScope) -> bool:
        if _is_about_commands(in_scope.lesson):
            return False
        if in_scope.statements not in self._touched_imports:
            self._touched_imports[in_scope.statements] = touched(self._change, list(in_scope.statements))
        if not self._touched_imports[in_scope.statements]:
            return False
        return any(sign in self._added_text for sign in _signs_of_following(in_scope.lesson))

    @cached_property
    def _code(self) -> Code:
        """Patterns are matched against JavaScript's text, which code from a scan's cache does not have."""
        code = self._change.after
        if code.ecosystem != PYPI and not code.parts:
            return read_code(self._change.path) or code
        return code

    @cached_property
    def _added_text(self) -> str:
        text = self._change.after.text.lower()
        if self._change.added_lines is None:
            return text
        lines = text.split("\n")
        return "\n".join(lines[number - 1] for number in self._change.added_lines)


def _signs_of_following(lesson: Lesson) -> set[str]:
    """What code that follows the lesson would have: the same call made otherwise, or words of its example or steps."""
    check = lesson.check
    if "keyword" in check and "name" in check:
        function = check["name"].rpartition(".")[2]
        return {f"{function.lower()}("}
    from apiproof.lessons.words import distinctive_words

    only_in_good_example = distinctive_words(check.get("pass", "")) - distinctive_words(check.get("flag", ""))
    words = only_in_good_example or distinctive_words(" ".join(lesson.steps))
    return words - distinctive_words(" ".join(lesson.packages))


def _is_about_commands(lesson: Lesson) -> bool:
    return "prefix" in lesson.check


def match_command(command: str, project: Project, cwd: str) -> list[LessonMatch]:
    """A command breaks a lesson if it starts with the lesson's prefix, and follows it if it starts as its example."""
    lessons = [lesson for lesson in in_force(project) if _may_be_about(lesson, command)]
    if not lessons:
        return []
    from apiproof.source.shell.commands import simple_commands

    commands = simple_commands(command)
    matches = []
    for lesson in lessons:
        if not _holds_in(cwd, lesson, project):
            continue
        bad_prefix = lesson.check["prefix"]
        good_prefix = " ".join(lesson.check["pass"].split()[:2])  # the program and its subcommand
        stand_in = Package(PYPI, bad_prefix, bad_prefix)  # a finding is labelled with a package
        if patterns.in_command(bad_prefix, commands):
            matches.append(LessonMatch(lesson, stand_in, broken_lines=[1], is_applied=True, is_kept=False))
        elif patterns.in_command(good_prefix, commands):
            matches.append(LessonMatch(lesson, stand_in, broken_lines=[], is_applied=True, is_kept=True))
    return [_with_right_to_deny(match, project) for match in matches]


def _may_be_about(lesson: Lesson, command: str) -> bool:
    """A quick look for the lesson's programs, which saves parsing most commands."""
    if not _is_about_commands(lesson):
        return False
    return lesson.check["prefix"].split()[0] in command or lesson.check["pass"].split()[0] in command


def _holds_in(folder: str, lesson: Lesson, project: Project) -> bool:
    if not patterns.covers_path(lesson, project.relative(folder)):
        return False
    if not lesson.versions:
        return True
    for name in lesson.packages:
        for package in environments_of(project).packages(name, None, folder):
            if patterns.covers(lesson, package):
                return True
    return False


def select_lessons(lessons: list[Lesson], mark_if_new: Callable[[str], bool], room: int) -> list[Lesson]:
    """Those to tell the agent: the surest first, as many as `lessons_message` has room for, and none twice."""
    selected = []
    room -= len(_HEADING) + 1
    for lesson in sorted(lessons, key=_surest_first):
        if len(lesson.line) < room and mark_if_new(f"lesson {lesson.line}"):
            selected.append(lesson)
            room -= len(lesson.line) + 1
    return selected


def lessons_message(lessons: list[Lesson]) -> str:
    if not lessons:
        return ""
    return "\n".join([_HEADING, *(lesson.line for lesson in lessons)])


def _surest_first(lesson: Lesson) -> tuple[bool, bool, float]:
    return not lesson.approved_by, lesson.kind != MEMORY, -(lesson.confidence or 0)
