"""Runs the pinned Claude Code against a scripted model on loopback, with nothing of the user's."""

import ctypes
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.helpers import approver, tools

CLONE_NEWNET = 0x40000000
_APPROVER = {"mcpServers": {"user": {"command": tools.PYTHON, "args": [approver.__file__]}}}
USER_SAYS_YES = ("--mcp-config", json.dumps(_APPROVER), "--permission-prompt-tool", "mcp__user__approve")


def call(tool, **arguments):
    return {"type": "tool_use", "name": tool, "input": {key: _plain(value) for key, value in arguments.items()}}


def _plain(value):
    return str(value) if hasattr(value, "__fspath__") else value


@dataclass
class Conversation:
    requests: list
    events: list

    def told(self, turn=-1):
        """All that the model had been given, less its own words, when it took that turn."""
        return "\n".join(_text(m["content"]) for m in self.requests[turn]["messages"] if m["role"] != "assistant")

    @property
    def shown(self):
        """What the client has for the user. Headless, it passes SessionStart's message on only as raw output."""
        notices = [event["content"] for event in self.events if event.get("subtype") == "informational"]
        started = [event.get("stdout") or "{}" for event in self.events if event.get("hook_event") == "SessionStart"]
        return "\n".join([*(json.loads(output).get("systemMessage", "") for output in started), *notices])


def _text(content):
    if isinstance(content, str):
        return content
    return "\n".join(_text(block.get("text") or block.get("content") or "") for block in content)


def _reply(blocks, turn):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    yield "message_start", {"message": {**message, "usage": usage}}
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {**block, "id": f"toolu_{turn}_{index}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield "content_block_start", {"index": index, "content_block": empty}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    stop = "end_turn" if blocks[-1]["type"] == "text" else "tool_use"
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": usage}
    yield "message_stop", {}


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "count_tokens" in self.path:
            return self._send(200, "application/json", '{"input_tokens": 1}')
        turn = {"type": "text", "text": "Done."}
        if request.get("tools"):
            self.server.requests.append(request)
            turn = next(self.server.script, turn)
            turn = turn(request) if callable(turn) else turn
        if isinstance(turn, int):
            failure = {"type": "error", "error": {"type": "invalid_request_error", "message": "scripted failure"}}
            return self._send(turn, "application/json", json.dumps(failure))
        events = _reply(turn if isinstance(turn, list) else [turn], len(self.server.requests))
        stream = "".join(f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in events)
        return self._send(200, "text/event-stream", stream)

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def _scripted_model(script):
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Model)
    server.script, server.requests = iter(script), []
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def _leave_the_network():
    """Where the system allows it, give this thread and its children loopback alone."""
    if sys.platform == "linux" and shutil.which("ip") and ctypes.CDLL(None).unshare(CLONE_NEWNET) == 0:
        tools.sh("ip", "link", "set", "lo", "up")


def with_model(sandbox, command, script=(), env=None, cwd=None):
    """Run a command that is, or starts, the client. A turn is a block, a list, a function or an HTTP status."""
    client = str(tools.client())

    def run():
        _leave_the_network()
        # The client's sandbox makes sockets in the temp folder, and a socket's path may have only about 100 bytes.
        with _scripted_model(script) as model, tempfile.TemporaryDirectory(dir="/tmp") as short_temp:
            variables = {
                **sandbox.env,
                "TMPDIR": short_temp,
                "APIPROOF_CLAUDE": client,
                "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
                "ANTHROPIC_API_KEY": "scripted-model",
                "CLAUDE_CODE_TMPDIR": short_temp,
                "XDG_RUNTIME_DIR": short_temp,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "DISABLE_AUTOUPDATER": "1",
                **(env or {}),
            }
            options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 240}
            done = subprocess.run(list(map(str, command)), cwd=cwd or sandbox.root, env=variables, **options)
            return done, model.requests

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def claude(sandbox, *arguments):
    done, _ = with_model(sandbox, [tools.client(), *arguments])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def converse(sandbox, script, *flags, prompt="Go on.", plugin=tools.CHECKOUT, mode="acceptEdits", env=None):
    command = [tools.client(), "-p", prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events"]
    command += ["--permission-mode", mode, *(["--plugin-dir", plugin] if plugin else []), *flags]
    done, requests = with_model(sandbox, command, script, env)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return Conversation(requests, [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")])


def by_agent(scripts):
    """A script for agents that run at once. Each has its own, under words that are in its first prompt."""
    turns = {prompt: iter(script) for prompt, script in scripts.items()}

    def next_turn(request):
        prompt = next(prompt for prompt in turns if prompt in _text(request["messages"][0]["content"]))
        turn = next(turns[prompt], {"type": "text", "text": "Done."})
        return turn(request) if callable(turn) else turn

    return itertools.repeat(next_turn)
