"""Writes lessons as a skill, which waits in a holding folder until a person approves it."""

from __future__ import annotations

import json
import os
import re

from apiproof.lessons import store
from apiproof.lessons.lesson import Lesson
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

_MARK = "<!-- Distilled by apiproof from verified lessons. -->"
_HOLDING = "holding"
_VALID_NAME = r"[a-z0-9][a-z0-9-]{0,63}"
_BANG_BY_BACKTICK = r"!(?=`)|(?<=`)!"  # in a skill, Claude Code would run !`…` and a ```! block
_DESCRIPTION_LIMIT = 600
_LINE_LIMIT = 500


def distill(name: str, lessons: list[Lesson], project: Project) -> str:
    """Write the skill into the holding folder, and return its path."""
    if not re.fullmatch(_VALID_NAME, name):
        raise Undecided(f"a skill's name has up to 64 lower-case letters, digits and hyphens, unlike {name!r}")
    description = json.dumps(_description(lessons), ensure_ascii=False)
    lines = ["---", f"name: {name}", f"description: {description}", "---", "", _MARK]
    for lesson in lessons:
        lines += _section(lesson)
    text = re.sub(_BANG_BY_BACKTICK, " ! ", "\n".join(lines) + "\n")
    path = store.path(project, _waiting_file(name))
    files.write(path, text.encode(errors="replace"))
    return path


def _description(lessons: list[Lesson]) -> str:
    packages = []
    triggers = []
    for lesson in lessons:
        packages += lesson.packages
        if lesson.trigger:
            triggers.append(lesson.trigger.rstrip("."))
    subject = ", ".join(dict.fromkeys(packages)) or "this project"
    return one_line(f"Use when working with {subject} here: {'; '.join(triggers)}", _DESCRIPTION_LIMIT)


def _section(lesson: Lesson) -> list[str]:
    heading = one_line(lesson.trigger or "A preference", _LINE_LIMIT)
    lines = ["", f"## {heading}", "", f"For {one_line(lesson.scope)}.", ""]
    for number, step in enumerate(lesson.steps, 1):
        lines.append(f"{number}. {one_line(step, _LINE_LIMIT)}")
    if lesson.exception:
        lines += ["", f"Except: {one_line(lesson.exception, _LINE_LIMIT)}"]
    if lesson.has_pattern:
        lines += ["", "Not:", "", *_code_block(lesson.check["flag"])]
        lines += ["", "But:", "", *_code_block(lesson.check["pass"])]
    return lines


def _code_block(code: str) -> list[str]:
    return [f"    {line}" for line in code.splitlines()]


def awaiting_approval(project: Project) -> dict[str, str]:
    """The text of each skill that waits for approval, by its name."""
    folder = store.folder(project)
    texts = {}
    for name in files.names_in(f"{folder}/{_HOLDING}"):
        if re.fullmatch(_VALID_NAME, name) and (text := files.peek(f"{folder}/{_waiting_file(name)}")):
            texts[name] = text
    return texts


def is_installed(name: str, project: Project) -> bool:
    """Whether the project has a skill of this name that apiproof wrote."""
    if not re.fullmatch(_VALID_NAME, name):
        return False
    return _MARK in files.peek(f"{project.root}/{_installed_file(name)}")


def install(name: str, text: str, project: Project) -> str:
    """Returns the file to commit."""
    path = _installed_file(name)
    if os.path.lexists(f"{project.root}/{path}") and not is_installed(name, project):
        raise Undecided(f"{path} is not one of ours, and would be lost. Distill it under another --name")
    files.write(files.own_path(project.root, path), text.encode())
    discard(name, project)
    return path


def discard(name: str, project: Project) -> None:
    files.remove(store.path(project, f"{_HOLDING}/{name}"))


def uninstall(name: str, project: Project) -> None:
    """Move the skill back to the holding folder, with any edits that were made to it."""
    os.renames(files.own_path(project.root, _installed_file(name)), store.path(project, _waiting_file(name)))


def _waiting_file(name: str) -> str:
    """Relative to the private store."""
    return f"{_HOLDING}/{name}/SKILL.md"


def _installed_file(name: str) -> str:
    """Relative to the project's root."""
    return f".claude/skills/{name}/SKILL.md"
