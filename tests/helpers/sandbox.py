"""A throw-away project with a home of its own, and the real launcher run in it."""

import json
import os
import pty
import re
import shutil
import subprocess
from contextlib import suppress
from datetime import date, timedelta

from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.registry.record import slug
from apiproof.source.code import code_in
from tests.helpers import tools

LAUNCHER = tools.CHECKOUT / "bin/apiproof"
SITE = ".venv/lib/python3.11/site-packages"


class Reply:
    """A hook's answer."""

    def __init__(self, done):
        assert (done.returncode, done.stderr) == (0, "")
        self.raw = json.loads(done.stdout or "{}")
        specific = self.raw.get("hookSpecificOutput", {})
        self.decision = specific.get("permissionDecision")
        self.reason = specific.get("permissionDecisionReason", "")
        self.context = specific.get("additionalContext", "")
        self.notice = self.raw.get("systemMessage", "")
        self.silent = not done.stdout
        self.flagged = set(re.findall(r'^- "([^"]+)"', f"{self.reason}\n{self.context}", re.MULTILINE))
        assert self.decision in (None, "deny", "ask")


class Sandbox:
    def __init__(self, folder):
        self.folder = folder.resolve()
        self.root = self.folder / "my project"
        self.home = self.folder / "apiproof home"
        for each in (self.root, self.home, self.folder / "user", self.folder / "tmp"):
            each.mkdir()
        if not tools.IS_QUICK:
            (self.home / "env").symlink_to(tools.built_environment())
        (self.home / "python").write_text(f"{tools.PYTHON}\n")
        self.env = {
            "PATH": tools.veil_python(self.folder / "veil", f"{os.path.dirname(shutil.which('node'))}:/usr/bin:/bin"),
            "HOME": str(self.folder / "user"),
            "TMPDIR": str(self.folder / "tmp"),
            "LANG": "C.UTF-8",
            "APIPROOF_HOME": str(self.home),
            "APIPROOF_CLAUDE": str(self.folder / "no-client"),
            **({"TZ": os.environ["TZ"]} if "TZ" in os.environ else {}),
        }
        self.git("init", "-q")

    @property
    def launcher(self):
        """It runs on apiproof's own libraries, which are a download."""
        tools.needs_download()
        return LAUNCHER

    def git(self, *arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        return tools.sh("git", *identity, *arguments, cwd=self.root, env=self.env)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "work")

    def add(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self.root / name).read_text()

    def configure(self, mode="warn", skip=(), ours=None, **settings):
        section = {"discoverability": {"mode": mode, "skip_packages": list(skip)}, **settings}
        self.add({".ll/ll-config.json": {"learning_tests": section, "apiproof": ours or {}}})

    def record(self, target, claims=None, days=0, status="proven", **fields):
        claims = {"it answers": "pass"} if claims is None else claims
        lines = [f"target: {json.dumps(target)}", f"date: '{date.today() - timedelta(days)}'", f"status: {status}"]
        if isinstance(claims, dict):
            claims = [{"claim": claim, "result": result} for claim, result in claims.items()]
        lines += [f"assertions: {json.dumps(claims)}"]
        lines += [f"{key}: {json.dumps(value)}" for key, value in fields.items()]
        path = f".ll/learning-tests/{slug(target)}.md"
        self.add({path: "\n".join(["---", *lines, "---\n"])})
        return self.root / path

    def pretend_installed(self, distribution, version, *paths, site=SITE):
        """Metadata alone, for layouts that would need a large download. `use_python` gives real packages."""
        info = f"{site}/{distribution.replace('-', '_')}-{version}.dist-info"
        paths = paths or [f"{distribution}/__init__.py"]
        self.add(
            {
                f"{site.partition('/lib/')[0]}/pyvenv.cfg": "version = 3.11.7\n",
                f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {distribution}\nVersion: {version}\n",
                f"{info}/RECORD": "".join(f"{path},,\n" for path in paths),
            }
        )

    def use_python(self, *specs, at=".venv"):
        self._link(at, tools.virtualenv(*specs))

    def use_npm(self, *specs, at="node_modules"):
        shutil.rmtree(self.root / at, ignore_errors=True)
        shutil.copytree(tools.node_modules(*specs), self.root / at, symlinks=True)

    def _link(self, name, target):
        link = self.root / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(target)

    def without_libraries(self):
        tools.needs_download()
        (self.home / "env").unlink()

    def origins(self, path, text):
        return environments_of(Project.around(str(self.root))).origins(
            str(self.root / path), code_in(path, text, len(text))
        )

    def packages(self, path, text):
        """The third-party packages in the text, as {name: (distribution, version)}."""
        found = (origin.package for origin in self.origins(path, text) if origin.package)
        return {package.name: (package.distribution, package.version) for package in found}

    def run(self, *arguments, cwd=".", stdin="", launcher=None, **env):
        tools.needs_download()
        command = [str(launcher or LAUNCHER), *map(str, arguments)]
        options = {"capture_output": True, "text": True, "errors": "surrogateescape", "timeout": 300}
        return subprocess.run(command, cwd=self.root / cwd, env={**self.env, **env}, input=stdin, **options)

    def at_a_terminal(self, *arguments, code=0, **env):
        status, lines = self.on_a_terminal([self.launcher, *arguments], self.root, **env)
        assert status == code, lines
        return lines

    def on_a_terminal(self, command, cwd, **env):
        """The exit status, and the lines that a person sees, of stdout and stderr together."""
        ours, theirs = pty.openpty()
        env = {**self.env, "NO_COLOR": "1", "TERM": "dumb", "COLUMNS": "80", **env}
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=theirs, stderr=theirs)
        os.close(theirs)
        output = b""
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends a terminal with an error
            while chunk := screen.read(4096):
                output += chunk
        return process.wait(), output.decode().splitlines()

    def reach_the_index(self):
        self.env = tools.with_the_users_installers(self.env)

    def json(self, *arguments, code=0, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)

    def hook(self, event, env=None, **fields):
        payload = {"session_id": "one", "cwd": str(self.root), "hook_event_name": event, **fields}
        return Reply(
            self.run("hook", stdin=json.dumps(payload), **{"CLAUDE_PROJECT_DIR": str(self.root), **(env or {})})
        )

    def tool(self, tool, path, arguments, event="PreToolUse", **fields):
        key = "notebook_path" if tool == "NotebookEdit" else "file_path"
        return self.hook(event, tool_name=tool, tool_input={key: str(self.root / path), **arguments}, **fields)

    def write(self, path, content, **fields):
        return self.tool("Write", path, {"content": content}, **fields)

    def edit(self, path, old, new, **fields):
        return self.tool("Edit", path, {"old_string": old, "new_string": new}, **fields)

    def after_read(self, path, **fields):
        return self.tool("Read", path, {}, "PostToolUse", **fields)

    def after_shell(self, command, **fields):
        return self.hook("PostToolUse", tool_name="Bash", tool_input={"command": command}, **fields)
