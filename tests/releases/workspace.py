"""A frozen release, and a throw-away project to open it in. apiproof is reached only from outside."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.helpers import tools

RELEASES = Path(__file__).resolve().parent
CONFIG = ".ll/ll-config.json"
EMAIL = "test@example.invalid"
# The only two ways in which a frozen project differs from what the release wrote.
ROOT_MARK = b"@PROJECT_ROOT@"
INERT_GITIGNORE = "dot-gitignore"


@dataclass
class Release:
    folder: Path

    def __str__(self):
        return self.folder.name

    @property
    def interface(self):
        return json.loads((self.folder / "interface.json").read_text())

    @property
    def stored(self):
        return json.loads((self.folder / "stored.json").read_text())


def releases():
    return [Release(path.parent) for path in sorted(RELEASES.glob("*/project"))]


class Workspace:
    def __init__(self, folder, checkout, environment):
        self.folder = folder.resolve()
        self.checkout = checkout
        self.root = self.folder / "project"
        for name in ("project", "home", "user", "tmp"):
            (self.folder / name).mkdir(parents=True)
        (self.folder / "home/env").symlink_to(environment)
        (self.folder / "home/python").write_text(f"{tools.PYTHON}\n")
        (self.folder / "user/.gitconfig").write_text(f"[user]\nname = test\nemail = {EMAIL}\n")
        self.env = {
            "PATH": f"{os.path.dirname(shutil.which('node'))}:/usr/bin:/bin",
            "HOME": str(self.folder / "user"),
            "TMPDIR": str(self.folder / "tmp"),
            "LANG": "C.UTF-8",
            "COLUMNS": "1000",  # so that no line of help is wrapped
            "APIPROOF_HOME": str(self.folder / "home"),
            "APIPROOF_CLAUDE": str(self.folder / "no-client"),
            "APIPROOF_NO_INSTALL": "1",
        }
        self.git("init", "-q")

    def git(self, *arguments):
        return tools.sh("git", *arguments, cwd=self.root, env=self.env)

    def add(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, dict):
                content = json.dumps(content, indent=2) + "\n"
            if isinstance(content, str):
                content = content.encode()
            path.write_bytes(content)

    def files(self):
        """The bytes of every file, but for git's own and the installed packages."""
        files = {}
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = set(subfolders) - {".git", ".venv", "node_modules", "__pycache__"}
            for name in names:
                path = Path(folder, name)
                files[str(path.relative_to(self.root))] = path.read_bytes()
        return files

    def freeze(self, release):
        for name, content in self.files().items():
            path = release.folder / "project" / name
            if path.name == ".gitignore":
                path = path.with_name(INERT_GITIGNORE)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.replace(bytes(self.root), ROOT_MARK))

    def restore(self, release):
        frozen = release.folder / "project"
        for path in frozen.rglob("*"):
            if path.is_dir():
                continue
            name = path.relative_to(frozen)
            if name.name == INERT_GITIGNORE:
                name = name.with_name(".gitignore")
            self.add({name: path.read_bytes().replace(ROOT_MARK, bytes(self.root))})

    def install(self, packages):
        (self.root / ".venv").symlink_to(tools.virtualenv(*packages["pypi"]))
        shutil.copytree(tools.node_modules(*packages["npm"]), self.root / "node_modules", symlinks=True)

    def reach_the_index(self):
        self.env = tools.with_the_users_installers(self.env)
        del self.env["APIPROOF_NO_INSTALL"]

    def configure(self, settings):
        """Sets dotted keys, and leaves the others as they are."""
        config = json.loads((self.root / CONFIG).read_text())
        for key, value in settings.items():
            *section_names, name = key.split(".")
            section = config
            for section_name in section_names:
                section = section.setdefault(section_name, {})
            section[name] = value
        self.add({CONFIG: config})

    def start(self, command, **options):
        return subprocess.run(
            command, cwd=self.root, env=self.env, capture_output=True, text=True, timeout=300, **options
        )

    def run(self, *arguments, stdin=""):
        return self.start([self.checkout / "bin/apiproof", *arguments], input=stdin)

    def output(self, *arguments, stdin="", code=0):
        process = self.run(*arguments, stdin=stdin)
        assert process.returncode == code, process.stdout + process.stderr
        return process.stdout

    def json(self, *arguments, code=0):
        return json.loads(self.output(*arguments, code=code))

    def hook(self, event, session="today", **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}
        answer = json.loads(self.output("hook", stdin=json.dumps(payload)) or "{}")
        return answer.get("hookSpecificOutput", {})

    def before_write(self, name, content, session="today"):
        tool_input = {"file_path": str(self.root / name), "content": content}
        return self.hook("PreToolUse", session, tool_name="Write", tool_input=tool_input)

    def python(self, code):
        """Runs a program that imports the checkout's apiproof, and returns the JSON that it prints."""
        process = subprocess.run(
            [sys.executable, "-c", code],
            cwd=self.root,
            env={**self.env, "PYTHONPATH": str(self.checkout / "src")},
            capture_output=True,
            text=True,
        )
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)
