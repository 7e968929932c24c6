"""What a stranger's repository may hold."""

import io
import json
import os

import pytest

from apiproof.cli.output import Inert
from apiproof.support.errors import Undecided
from apiproof.support.files import own_path
from tests.helpers.sandbox import SITE

RAW = ".ll/learning-tests/raw"


@pytest.mark.parametrize(
    ("link", "target"),
    [(f"{RAW}/a.txt", ".git/config"), (f"{RAW}/a.txt", "app.py"), (RAW, "src"), (".ll", ".git"), (".ll", ".")],
)
def test_a_link_does_not_lead_a_write_to_the_projects_other_files(box, link, target):
    (box.root / link).parent.mkdir(parents=True, exist_ok=True)
    (box.root / link).symlink_to(box.root / target)
    with pytest.raises(Undecided, match="so it is not written"):
        own_path(str(box.root), f"{RAW}/a.txt")


def test_the_registry_may_be_kept_elsewhere_in_the_project(box):
    (box.root / ".ll").symlink_to("tools/ll")
    assert own_path(str(box.root), RAW) == f"{box.root}/tools/ll/learning-tests/raw"


def test_an_embedded_repository_runs_no_filter(box):
    issue = "---\nstatus: done\nfix_commit: HEAD\n---\n# A\n"
    box.add({"sub/.ll/ll-config.json": {}, "sub/.gitattributes": "* filter=a", "sub/.issues/bugs/P1-BUG-1-a.md": issue})
    for command in ("init -q", "add -A", "commit -qm BUG-1"):
        box.git("-C", "sub", *command.split())
    for path in (box.root / "sub/.git").iterdir():
        path.rename(box.root / "sub" / path.name)
    (box.root / "sub/.git").rmdir()
    box.add({"sub/config": '[core]\nrepositoryformatversion=0\nworktree=.\n[filter "a"]\nclean="touch ran; cat"\n'})
    os.utime(box.root / "sub/.gitattributes", (1, 1))
    assert box.run("issue", "history", "BUG-1", cwd="sub").stdout
    assert not (box.root / "sub/ran").exists()


def test_opening_it_runs_none_of_its_code(box):
    mark = box.folder / "ran"
    programs = [".venv/bin/python", "git", "python3", "node", "node_modules/.bin/git"]
    modules = ["sitecustomize.py", "conftest.py", "json.py", f"{SITE}/a.pth", f"{SITE}/six/__init__.py"]
    box.add(dict.fromkeys(programs, f"#!/bin/sh\n: > '{mark}'\n"))
    box.add(dict.fromkeys(modules, f"import six; six.a; open({str(mark)!r}, 'w')\n"))
    for program in programs:
        (box.root / program).chmod(0o755)
    box.pretend_installed("six", "1.0")
    box.record("six")
    box.env["PATH"] = f".:node_modules/.bin::{box.env['PATH']}"
    for command in ("status", "gate", "list"):
        box.run(command)
    box.write("a.py", "import six\nsix.b\n")
    for event in ("SessionStart", "UserPromptSubmit", "Stop"):
        box.hook(event, prompt="use six")
    assert not mark.exists()


def test_the_checkers_run_none_of_its_code(box):
    """Whatever it names as an interpreter, a package manager or a compiler's plugin."""
    mark = box.folder / "ran"
    programs = [".venv/bin/python", ".venv/bin/python3", ".venv/bin/ty", "uv", "node_modules/.bin/tsc"]
    box.add(dict.fromkeys(programs, f"#!/bin/sh\n: > '{mark}'\n"))
    for program in programs:
        (box.root / program).chmod(0o755)
    box.pretend_installed("kit", "1.0")
    marking = f"require('fs').writeFileSync({json.dumps(str(mark))}, '');\n"
    box.add(
        {
            ".venv/pyvenv.cfg": f"home = {box.root}/.venv/bin\nversion = 3.11.7\n",
            f"{SITE}/a.pth": f"import os; open({str(mark)!r}, 'w')\n",
            f"{SITE}/kit/__init__.py": f"open({str(mark)!r}, 'w')\nclass Tool: ...\n",
            "ty.toml": 'project-manager = "uv"\n[environment]\npython = ".venv/bin/python"\n',
            "uv.lock": "",
            "tsconfig.json": {"compilerOptions": {"plugins": [{"name": "kit"}]}},
            "node_modules/kit/package.json": {"name": "kit", "version": "1.0.0", "types": "index.d.ts"},
            "node_modules/kit/index.js": marking + "class Tool { use() {} }\nexports.Tool = Tool;\n",
            "node_modules/kit/index.d.ts": "export declare class Tool { use(): void }\n",
        }
    )
    box.configure("block", ours={"baseline": ["*"]})
    box.env["PATH"] = f".:.venv/bin:node_modules/.bin:{box.env['PATH']}"

    assert "has no wield" in box.write("a.py", "import kit\nkit.Tool().wield()\n").reason
    assert "has no wield" in box.write("a.ts", "import { Tool } from 'kit';\nnew Tool().wield();\n").reason
    assert not mark.exists()


def written(text):
    stream = io.StringIO()
    Inert(stream).write(text)
    return stream.getvalue()


def test_no_text_is_a_command_to_a_terminal_or_a_runner():
    assert written("a::b\n  ::error::\x1b[2J\r") == "a::b\n  \\u003a:error::\\u001b[2J\\u000d"
    value = "\\##[error] ###vso[task]"
    assert "##[" not in (text := written(json.dumps(value)))
    assert "##vso[" not in text
    assert json.loads(text) == value


def test_commands_print_through_that_stream(box):
    box.add({"::error::a ##[error].py": "import stripe\n"})
    assert box.run("imports").stdout.startswith("\\u003a:error::a #\\u0023[error].py")
    assert "\x1b" not in box.run("status", "\x1b[2J").stderr
