"""In block mode the agent does not type the evidence, and changes the gate's rules only with the user's consent."""

from __future__ import annotations

import os
import re

from apiproof.gate.loosening import loosenings
from apiproof.gate.wording import TAG
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.lessons import store
from apiproof.lessons.consent import record_question
from apiproof.project import config
from apiproof.project.project import Project
from apiproof.project.root import APPROVED, CONFIG, DRAFTS, HOME, LESSONS, RAW, RECORDS
from apiproof.registry.index import is_record
from apiproof.source.change import text_after
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest, one_line

_OUR_PROGRAMS = ("apiproof", "ll-learning-tests")
_ROUGH_CALL = r"(?:apiproof|ll-learning-tests) .{0,200}"
_MOST_ROUGH_CALLS = 20
_CHANGE_CONFIG = "change the gate's config"
_NO_TYPED_LESSONS = (
    f"Lessons are kept by apiproof, from evidence. Run /apiproof:learn, or write drafts in {store.DRAFTS}/."
)
_NO_TYPED_RECORDS = (
    "Records and their output are written only by a run. Run /apiproof:explore-api, or write a proof in"
    f" {DRAFTS}/ and run: apiproof record TARGET --proof FILE. To note what cannot be tested, run:"
    " apiproof record TARGET --assume CLAIM"
)


def before_write(event: Event) -> Answer | None:
    """None if there is no objection to the write."""
    if _writes_a_lesson(event):
        return _refuse(_NO_TYPED_LESSONS)
    # `.ll` may be a link, or be reached through one, so both spellings of the path are tried.
    for path in (os.path.normpath(event.path_as_given()), event.real_path()):
        start = path.lower().rfind(f"/{HOME}/")  # on macOS, another letter case is the same file
        if start < 0:
            continue
        folder = os.path.realpath(path[:start] or "/")
        if project := _blocking_project(event, folder):
            name = path[start + 1 :].lower().replace("/readme.md", "/README.md")
            return _before_write_in_home(event, project, folder, name)
    return None


def before_shell(event: Event) -> Answer | None:
    """None if there is nothing to ask the user about the command."""
    calls = our_calls(event.command)
    questions = []
    permissions = []
    action = _loosening_action(calls)
    if action and (project := _blocking_project(event, event.cwd)):
        _save_config(event, f"{project.root}/{CONFIG}")
        questions.append(_question(action))
    if calls:
        from apiproof.hooks import consent

        if request := consent.request_for(calls, event.cwd):
            questions.append(request.question)
            permissions = request.permissions
    record_question(event.payload.get("session_id"), permissions)
    if not questions:
        return None
    return Answer.ask("\n".join(questions))


def after_tool_call(event: Event) -> Answer:
    """If the user was asked about the call and it ran, they agreed. The Stop check must not blame the agent for it."""
    saved_at = _saved_config_path(event)
    if saved := files.peek(saved_at):
        files.remove(saved_at)
        path, _, old_text = saved.partition("\0")
        for loosening in loosenings(config.from_text(old_text or None), config.from_text(_config_text(path))):
            event.memory.mark_reported(path, loosening)
    return SILENCE


def _blocking_project(event: Event, folder: str) -> Project | None:
    project = event.project_at(folder)
    if project and project.config.mode == config.BLOCK:
        return project
    return None


def _writes_a_lesson(event: Event) -> bool:
    """This is refused in every mode, since a typed event or approval would be taken for a real one."""
    path = event.real_path()
    lowered = path.lower()
    is_private = f"/{LESSONS}/" in lowered and f"/{store.DRAFTS}/" not in lowered
    is_approved = f"/{APPROVED}/" in lowered
    return (is_private or is_approved) and event.project_at(os.path.dirname(path)) is not None


def _before_write_in_home(event: Event, project: Project, folder: str, name: str) -> Answer | None:
    """`folder` is the one that holds `.ll`, and `name` is the file's path from there."""
    if name == CONFIG:
        return _before_config_write(event, project, f"{folder}/{CONFIG}")
    if folder != project.root and name.startswith(f"{RECORDS}/"):
        return _refuse(
            f"That would start a second registry, with the gate's default settings. Use {project.root}/{RECORDS}/."
        )
    if name.startswith(f"{RAW}/") or (os.path.dirname(name) == RECORDS and is_record(os.path.basename(name))):
        return _refuse(_NO_TYPED_RECORDS)
    return None


def _before_config_write(event: Event, project: Project, path: str) -> Answer | None:
    action = _config_action(event, project, path)
    if action is None:
        return None
    _save_config(event, path)
    return Answer.ask(_question(action))


def _config_action(event: Event, project: Project, path: str) -> str | None:
    """What a write would do to the gate's settings. None if it changes only another tool's section of the file."""
    text = _config_text(path)
    old = project.config if text is None else config.from_text(text)
    try:
        new = config.from_text(text_after(path, text or "", event.tool, event.arguments))
    except Undecided:
        return _CHANGE_CONFIG
    if new == old and not old.problem:
        return None
    if phrases := loosenings(old, new):
        return f"loosen the gate's config: {one_line('; '.join(phrases), 400)}"
    return _CHANGE_CONFIG


def _refuse(reason: str) -> Answer:
    return Answer.deny(one_line(f"{TAG} Nothing was written. {reason}", 1000))


def _question(action: str) -> str:
    return f"{TAG} Claude wants to {action}. That is the user's decision."


def _save_config(event: Event, path: str) -> None:
    """Keep the config as it is before the call, so that `after_tool_call` can tell what the user agreed to."""
    files.try_to_write(_saved_config_path(event), f"{path}\0{_config_text(path) or ''}".encode(errors="replace"))


def _saved_config_path(event: Event) -> str:
    call = event.payload.get("tool_use_id") or event.arguments.get("command") or event.path_as_given()
    return event.memory.path(f"asked-{digest(repr(call))}")


def _config_text(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    return files.peek(path, config.SIZE_LIMIT)


def our_calls(command: str) -> list[list[str]]:
    """The arguments of each call of apiproof in the command, but for those that only ask for help."""
    if not any(program in command for program in _OUR_PROGRAMS):
        return []
    from apiproof.source.shell import commands as shell

    commands = shell.simple_commands(command)
    if not commands:  # too long or too tangled to take apart, so go by its words
        commands = [call.split() for call in re.findall(_ROUGH_CALL, command)[:_MOST_ROUGH_CALLS]]
    calls = []
    for words in commands:
        program, arguments = shell.program(words)
        if program in _OUR_PROGRAMS and arguments and "-h" not in arguments and "--help" not in arguments:
            calls.append(arguments)
    return calls


def _loosening_action(calls: list[list[str]]) -> str | None:
    """The first call that may loosen the gate, in words for the user."""
    for arguments in calls:
        call = f"apiproof {one_line(' '.join(arguments), 300)}"
        if arguments[0] == "skip":
            return f"skip the proof of a package: {call}"
        if arguments[0] == "init" and any(word.startswith("--m") for word in arguments):  # --mode, or short for it
            return f"change the gate's mode or baseline: {call}"
    return None
