"""Whenever a check is off, weaker than the config asks, or cut short, the user is told once, and `doctor` agrees."""

import shutil

import pytest

from tests.helpers import tools

CONFIG = ".ll/ll-config.json"
BLOCK = {"learning_tests": {"discoverability": {"mode": "block"}}}
WEAKER = {"env": {"APIPROOF_MODE": "warn"}}


def having(files, **env):
    def arrange(box):
        box.add(files)
        box.env.update(env)

    return arrange


def no_repository(box):
    shutil.rmtree(box.root / ".git")


def git_that(script):
    def arrange(box):
        program = box.folder / "tools/git"
        box.add({program: f'#!/bin/sh\ncase "$*" in *status*) {script} ;; esac\nexec {shutil.which("git")} "$@"\n'})
        program.chmod(0o755)
        box.env["PATH"] = f"{program.parent}:{box.env['PATH']}"

    return arrange


def no_git(box):
    box.env["PATH"] = str(box.folder / "tmp")


def unwritable_home(box):
    box.add({box.home / name: "in the way" for name in ("cache", "sessions")})


def one_package_is_absent(box):
    box.pretend_installed("idna", "3.0")
    box.add({"requirements.txt": "idna\nsix\n"})
    box.configure("block", ours={"baseline": ["six"]})


def plugin_without(name):
    def arrange(box):
        copy = tools.copy_of_release(box.folder / "plugin")
        (copy / "src/apiproof" / name).unlink()
        run = box.run
        box.run = lambda *arguments, **options: run(*arguments, launcher=copy / "bin/apiproof", **options)

    return arrange


# How it comes about, the cause, the remedy, and what the agent writes if that matters.
CASES = {
    "misplaced key": (having({CONFIG: {"mode": "block"}}), "has mode, which is not read", "discoverability.mode"),
    "misspelt key": (
        having({CONFIG: {"learning_tests": {"discoverabilty": {"mode": "block"}}}}),
        "has learning_tests.discoverabilty",
        "Write it as learning_tests.discoverability",
    ),
    "misspelt value": (
        having({CONFIG: {"learning_tests": {"discoverability": {"mode": "blok"}}}}),
        'mode is "blok"',
        'must be "off", "warn" or "block"',
    ),
    "weaker variable": (having({}, APIPROOF_MODE="warn"), "APIPROOF_MODE is warn in the environment", "Remove"),
    "variable is off": (having({}, APIPROOF_MODE="off"), "Nothing is checked: APIPROOF_MODE is off", "Remove"),
    "weaker settings": (
        having({".claude/settings.json": WEAKER}, APIPROOF_MODE="warn"),
        "APIPROOF_MODE is warn in .claude/settings.json",
        "Remove",
    ),
    "named environment": (having({CONFIG: {"apiproof": {"environment": "gone"}}}), "environment is gone", "Create it"),
    "no environment": (having({"requirements.txt": "six\n"}), "has the project's Python packages", "install"),
    "no node_modules": (
        having({"package.json": {"dependencies": {"ms": "2"}}}),
        "has the project's JavaScript packages",
        "npm install",
    ),
    "absent package": (one_package_is_absent, "Calls to six are not checked", "install", "import six\n"),
    "no repository": (no_repository, "this is no git repository", "git init"),
    "no git": (no_git, "git is not on PATH", "Install git"),
    "failing git": (git_that("exit 128"), "git cannot read this repository", "git status"),
    "slow git": (git_that("exec sleep 9"), "takes over 3 seconds", "apiproof gate --since HEAD"),
    "unwritable home": (unwritable_home, "is full, or cannot be written", "Set APIPROOF_HOME"),
    "large file": (having({}), "a.py is over the limit", 'apiproof gate "a.py"', "x = 1\n" * 200_000),
    "missing first module": (plugin_without("support/files.py"), "its files are incomplete", "Install it again"),
    "missing later module": (plugin_without("hooks/write.py"), "is missing", "again"),
}


def notices_of_a_conversation(box, content="import os\n"):
    replies = [box.hook("SessionStart", source="startup")]
    for _ in range(2):
        replies += [box.hook("UserPromptSubmit", prompt="Go on."), box.write("a.py", content), box.hook("Stop")]
    return [line for reply in replies for line in reply.notice.splitlines()]


@pytest.mark.parametrize("case", CASES)
def test_the_user_is_told_once_and_doctor_agrees(box, case):
    arrange, cause, remedy, *content = CASES[case]
    box.add({CONFIG: BLOCK})
    arrange(box)

    [notice] = notices_of_a_conversation(box, *content)

    assert cause in notice
    assert remedy in notice
    doctor = box.run("doctor")
    [line] = [line for line in (doctor.stdout + doctor.stderr).splitlines() if cause in line]
    assert not line.startswith("ok")
    assert remedy in line


@pytest.mark.parametrize(
    "arrange",
    [
        having({CONFIG: BLOCK | {"prompt_optimization": {"mode": "quick"}, "scan": {"focus_dirs": []}}}),
        having({CONFIG: {"learning_tests": {"enabled": False, "mode": "block"}}, "requirements.txt": "six\n"}),
        having({CONFIG: {"apiproof": {"check_names": False}}, "requirements.txt": "six\n"}),
        having({"requirements.txt": "six\n"}, APIPROOF_MODE="off"),
    ],
    ids=["other tools' keys", "not enabled", "no check of names", "off, and no config"],
)
def test_what_is_so_on_purpose_is_not_news(box, arrange):
    arrange(box)
    assert notices_of_a_conversation(box) == []


def test_a_slip_is_told_at_the_next_prompt_and_in_a_nested_project(box):
    box.hook("SessionStart", source="startup")
    box.add({CONFIG: {"mode": "block"}, f"part/{CONFIG}": {"apiproof": {"mode": "block"}}})
    assert "has mode" in box.hook("UserPromptSubmit", prompt="Go on.").notice
    assert "has apiproof.mode" in box.write("part/a.py", "import os\n").notice


def test_a_config_in_the_wrong_place(box):
    box.add({"ll-config.json": BLOCK})
    assert f"ll-config.json is not read. Move it to {CONFIG}" in box.hook("SessionStart").notice


def test_a_folder_that_nobody_set_up_hears_of_no_git_only_once(box):
    no_repository(box)
    assert "no git repository" in box.hook("SessionStart").notice
    assert box.hook("SessionStart", session_id="two").silent


def test_git_that_fails_only_at_the_end_of_a_turn(box):
    box.hook("UserPromptSubmit", prompt="Go on.")
    git_that("exit 128")(box)
    assert "`git status` failed" in box.hook("Stop").notice


def test_doctor_sees_the_settings_of_a_conversation_and_the_size_of_its_folder(box):
    box.add({CONFIG: BLOCK, ".claude/settings.local.json": WEAKER, box.home / "cache/large": "x" * 5_300_000})
    box.pretend_installed("six", "1.0")
    report = box.run("doctor").stdout
    assert "APIPROOF_MODE is warn in .claude/settings.local.json" in report
    assert f"{box.home} holds 5 MB" in report
    assert f"packages are read from {box.root}/.venv, since " in report
