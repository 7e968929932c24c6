"""In block mode the agent does not type the evidence, and changes the gate's rules only with the user's consent."""

from __future__ import annotations

import os
import re

from apiproof.gate.loosening import loosenings
from apiproof.gate.wording import TAG
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.lessons.consent import asked
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.project.root import APPROVED, CONFIG, DRAFTS, HOME, LESSONS, RAW, RECORDS
from apiproof.registry.index import is_record
from apiproof.source.change import text_after
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest, one_line

_OUR_NAMES = ("apiproof", "ll-learning-tests")


def before_write(event: Event) -> Answer | None:
    if _is_a_lesson(event):
        reason = (
            f"Lessons are kept by apiproof, from evidence. Run /apiproof:learn, or write drafts in {store.DRAFTS}/."
        )
        return Answer(decision="deny", reason=f"{TAG} Nothing was written. {reason}")
    place = _place(event)
    if place is None:
        return None
    project, folder, name = place
    if name == CONFIG:
        return _before_config(event, project, f"{folder}/{CONFIG}")
    if folder != project.root and name.startswith(f"{RECORDS}/"):
        reason = f"That would start a second registry, with the gate's default settings. Use {project.root}/{RECORDS}/."
    elif name.startswith(f"{RAW}/") or (os.path.dirname(name) == RECORDS and is_record(os.path.basename(name))):
        reason = (
            "Records and their output are written only by a run. Run /apiproof:explore-api, or write a proof in"
            f" {DRAFTS}/ and run: apiproof record TARGET --proof FILE. To note what cannot be tested, run:"
            " apiproof record TARGET --assume CLAIM"
        )
    else:
        return None
    return Answer(decision="deny", reason=one_line(f"{TAG} Nothing was written. {reason}", 1000))


def before_shell(event: Event, command: str) -> Answer | None:
    calls = _our_calls(command)
    wish, question, about = _wish(calls), None, list[str]()
    project = event.project_at(event.cwd) if wish else None
    if wish and project and project.config.mode == config.BLOCK:
        question = _ask(event, f"{project.root}/{CONFIG}", wish)
    if calls:
        from apiproof.hooks import consent

        if personal := list(filter(consent.needs_asking, calls)):
            other, about = consent.ask(personal, event)
            question = other.replace(reason=f"{question.reason}\n{other.reason}") if question else other
    asked(event.payload.get("session_id"), about)
    return question


def after(event: Event) -> Answer:
    """The call ran, so the user agreed to what was asked. The Stop check must not hold that against the agent."""
    kept = _question(event)
    if before := files.peek(kept):
        files.remove(kept)
        path, _, old = before.partition("\0")
        for loosening in loosenings(config.from_text(old or None), config.from_text(_text(path))):
            event.memory.is_unreported(path, loosening)
    return SILENCE


def _is_a_lesson(event: Event) -> bool:
    """In every mode: a typed event or approval would be taken for a real one."""
    path = (event.file() or "").lower()
    is_kept = (f"/{LESSONS}/" in path and f"/{store.DRAFTS}/" not in path) or f"/{APPROVED}/" in path
    return is_kept and event.project_at(os.path.dirname(event.file() or "")) is not None


def _place(event: Event) -> tuple[Project, str, str] | None:
    """The blocking project, the folder that holds `.ll`, and the file's name from there."""
    for path in (os.path.normpath(event.typed_file()), event.file() or ""):
        start = path.lower().rfind(f"/{HOME}/")  # on macOS, another letter case is the same file
        folder = os.path.realpath(path[:start] or "/")
        project = event.project_at(folder) if start >= 0 else None
        if project and project.config.mode == config.BLOCK:
            return project, folder, path[start + 1 :].lower().replace("/readme.md", "/README.md")
    return None


def _before_config(event: Event, project: Project, path: str) -> Answer | None:
    text = _text(path)
    old = config.from_text(text) if text is not None else project.config
    try:
        new = config.from_text(text_after(path, text or "", event.tool, event.arguments))
    except Undecided:
        return _ask(event, path, "change the gate's config")
    if new == old and not old.problem:
        return None  # another tool's section
    looser = one_line("; ".join(loosenings(old, new)), 400)
    return _ask(event, path, f"loosen the gate's config: {looser}" if looser else "change the gate's config")


def _ask(event: Event, path: str, wish: str) -> Answer:
    files.try_to_write(_question(event), f"{path}\0{_text(path) or ''}".encode(errors="replace"))
    return Answer(decision="ask", reason=f"{TAG} The agent wants to {wish}. That is the user's decision.")


def _question(event: Event) -> str:
    call = event.payload.get("tool_use_id") or event.arguments.get("command") or event.typed_file()
    return event.memory.place(f"asked-{digest(repr(call))}")


def _text(path: str) -> str | None:
    return files.peek(path, config.SIZE_LIMIT) if os.path.exists(path) else None


def _our_calls(command: str) -> list[list[str]]:
    """The arguments of each call of apiproof in the command."""
    if not any(name in command for name in _OUR_NAMES):
        return []
    from apiproof.source.shell import commands as shell

    commands = shell.simple_commands(command)
    if not commands:  # too long or too tangled to take apart, so go by its words
        commands = [found.split() for found in re.findall(r"(?:apiproof|ll-learning-tests) .{0,200}", command)[:20]]
    programs = map(shell.program, commands)
    return [it for name, it in programs if name in _OUR_NAMES and it and not {"-h", "--help"}.intersection(it)]


def _wish(calls: list[list[str]]) -> str | None:
    """What they would have the gate let through."""
    for arguments in calls:
        if arguments[0] == "skip":
            return f"waive the proof of a package: apiproof {one_line(' '.join(arguments), 300)}"
        if arguments[0] == "init" and any(word.startswith("--m") for word in arguments):
            return f"change the gate's mode or baseline: apiproof {one_line(' '.join(arguments), 300)}"
    return None
