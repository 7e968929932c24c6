"""Before and after a shell command."""

from __future__ import annotations

import os

from apiproof.hooks import guard
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.hooks.memory import LAST_COMMAND, before_command, turn_file
from apiproof.lessons import store
from apiproof.project.root import checkout_of
from apiproof.source.code import PYPI
from apiproof.source.shell.installs import InstallerCall, installer_calls
from apiproof.support import files

_SEPARATORS = str.maketrans("<>|&;()=\0", " " * 9)
_SEARCHED_LENGTH = 4000  # characters of a command
_MOST_PATHS = 20


def before(event: Event) -> Answer:
    answer = _objection(event)
    if not answer.is_denial:
        _watch_other_checkouts(event)
        _note_if_subagent(event)
        _build_ahead(event)
    calls = installer_calls(event.command) or _implied_sync(event)
    if calls and not answer.is_denial:
        from apiproof.hooks import upgrade

        upgrade.before_installer(calls, event)
    return answer


def _watch_other_checkouts(event: Event) -> None:
    """An added folder or a worktree is watched from the first command that runs in it or names it."""
    current = checkout_of(event.cwd)
    usual = current if current == checkout_of(event.opened_folder) else None
    for path in [event.cwd, *_paths_in(event.command, event.cwd)]:
        if checkout_of(path) in (None, usual):
            continue
        project = event.project_at(os.path.realpath(path))
        if project and not os.path.exists(event.memory.path(turn_file(event.agent, project.top))):
            from apiproof.hooks.turn import watch

            watch(event, project)


def _paths_in(command: str, cwd: str) -> list[str]:
    """Roughly, since every command pays for this, and a word that is wrongly taken for a path does no harm."""
    words = []
    for index, part in enumerate(command[:_SEARCHED_LENGTH].replace("'", '"').split('"')):
        is_quoted = index % 2 == 1
        if is_quoted:
            words.append(part)
        words += part.translate(_SEPARATORS).replace("\\ ", "\0").split()
    paths = []
    for previous, word in zip(["", *words], words, strict=False):
        if "/" in word or previous in ("cd", "pushd", "-C"):
            path = word.replace("\0", " ").replace("$HOME/", "~/")
            paths.append(os.path.normpath(os.path.join(cwd, os.path.expanduser(path))))
    return list(dict.fromkeys(paths))[:_MOST_PATHS]


def _build_ahead(event: Event) -> None:
    if calls := guard.our_calls(event.command):
        from apiproof.hooks import ahead

        ahead.build_for(calls, event)


def _note_if_subagent(event: Event) -> None:
    if event.agent:
        from apiproof.hooks import subagents

        subagents.note_command(event)


def _implied_sync(event: Event) -> list[InstallerCall]:
    """`uv run` installs what pyproject.toml asks for. That counts once for each edit that the lock file lacks."""
    if "uv run" not in event.command:
        return []
    for folder in files.upward(event.cwd):
        manifest, lock = f"{folder}/pyproject.toml", f"{folder}/uv.lock"
        if os.path.isfile(lock) and os.path.isfile(manifest):
            edited_at = os.path.getmtime(manifest)
            if edited_at > os.path.getmtime(lock) and event.memory.mark_if_new_in_session(f"synced {edited_at}"):
                return [InstallerCall(PYPI, [])]
            break
    return []


def _objection(event: Event) -> Answer:
    if question := guard.before_shell(event):
        return question
    project = event.project_at(event.cwd)
    if not project or project.config.problem or not store.is_used(project):
        return SILENCE
    from apiproof.gate import rules
    from apiproof.gate.judge import Judgement
    from apiproof.hooks.decision import decide

    no_file = ""
    matches = rules.match_command(event.command, project, event.cwd)
    judgement = Judgement(rules.findings(matches, no_file), recorded=[], lesson_matches=matches)
    return decide(None, judgement, event, project)


def after(event: Event) -> Answer:
    files.try_to_write(event.memory.path(LAST_COMMAND), b"")
    _note_if_subagent(event)
    guard.after_tool_call(event)
    packages_text = ""
    if event.name == "PostToolUse" and installer_calls(event.command):  # only a command that succeeded
        from apiproof.hooks import install

        packages_text = install.about_added_packages(event)
    reminders = ""
    project = event.project_at(event.cwd)
    if project and store.is_on(project):
        from apiproof.hooks import lessons

        reminders = lessons.after_command(event, project)
    broken_lines = ""
    if os.path.exists(event.memory.path(before_command(event.command))):
        from apiproof.hooks import upgrade

        broken_lines = upgrade.after_installer(event)
    return Answer.inform(broken_lines, packages_text, reminders)
