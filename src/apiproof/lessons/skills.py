"""Lessons distilled into a skill, which waits in a holding folder until a person approves it."""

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

SKILLS = ".claude/skills"
_HOLDING = "holding"
_MARK = "<!-- Distilled by apiproof from verified lessons. -->"
_NAME = r"[a-z0-9][a-z0-9-]{0,63}"


def distill(name: str, lessons: list[Lesson], project: Project) -> str:
    if not re.fullmatch(_NAME, name):
        raise Undecided(f"a skill's name has up to 64 lower-case letters, digits and hyphens, unlike {name!r}")
    packages = ", ".join(dict.fromkeys(name for lesson in lessons for name in lesson.packages)) or "this project"
    triggers = "; ".join(lesson.trigger.rstrip(".") for lesson in lessons if lesson.trigger)
    description = json.dumps(one_line(f"Use when working with {packages} here: {triggers}", 600), ensure_ascii=False)
    lines = ["---", f"name: {name}", f"description: {description}", "---", "", _MARK]
    for lesson in lessons:
        lines += ["", f"## {one_line(lesson.trigger or 'A preference', 500)}", "", f"For {one_line(lesson.scope)}.", ""]
        lines += [f"{number}. {one_line(step, 500)}" for number, step in enumerate(lesson.steps, 1)]
        lines += ["", f"Except: {one_line(lesson.exception, 500)}"] * bool(lesson.exception)
        for label, key in (("Not", "flag"), ("But", "pass")) if lesson.has_pattern else ():
            lines += ["", f"{label}:", "", *(f"    {line}" for line in lesson.check[key].splitlines())]
    path = store.path(project, f"{_HOLDING}/{name}/SKILL.md")
    # The client would run !`…` and a ```! block in a skill.
    files.write(path, re.sub(r"!(?=`)|(?<=`)!", " ! ", "\n".join(lines) + "\n").encode(errors="replace"))
    return path


def held(project: Project) -> dict[str, str]:
    """Each waiting skill's text, by its name."""
    folder = f"{store.folder(project)}/{_HOLDING}"
    texts = {
        name: files.peek(f"{folder}/{name}/SKILL.md") for name in files.names_in(folder) if re.fullmatch(_NAME, name)
    }
    return {name: text for name, text in texts.items() if text}


def is_installed(name: str, project: Project) -> bool:
    return bool(re.fullmatch(_NAME, name)) and _MARK in files.peek(f"{project.root}/{SKILLS}/{name}/SKILL.md")


def install(name: str, text: str, project: Project) -> str:
    path = f"{SKILLS}/{name}/SKILL.md"
    if os.path.lexists(f"{project.root}/{path}") and not is_installed(name, project):
        raise Undecided(f"{path} is not one of ours, and would be lost. Distill it under another --name")
    files.write(files.own_path(project.root, path), text.encode())
    discard(name, project)
    return path


def discard(name: str, project: Project) -> None:
    files.remove(store.path(project, f"{_HOLDING}/{name}"))


def uninstall(name: str, project: Project) -> None:
    """Back to the holding folder, with any edits."""
    os.renames(
        files.own_path(project.root, f"{SKILLS}/{name}/SKILL.md"), store.path(project, f"{_HOLDING}/{name}/SKILL.md")
    )
