"""Talks JSON-RPC with a program over its standard input and output, as language servers do.

A hook uses this, so it does without `subprocess` and threads. The program ends when its input closes, which happens
however this process ends.
"""

from __future__ import annotations

import json
import os
import select

from apiproof.support.budget import Budget
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_SILENCE = 120  # seconds after which a program counts as hung, even on an unlimited budget
_MOST_UNANSWERED = 200  # ty refuses requests when too many are waiting
_READ_SIZE = 1 << 16
_END_OF_HEADERS = b"\r\n\r\n"
_SIGKILL = 9


class ServerFailed(Undecided):
    """The program could not start, crashed, hung or spoke nonsense. The message continues "it…"."""


class ServerTooSlow(ServerFailed):
    """The budget ran out. With more time it might have answered."""


class RequestFailed(Undecided):
    """The program refused one request, and can be asked others."""


class Server:
    """Send many requests before waiting for the first, so that the program can work on them side by side."""

    def __init__(self, command: list[str], budget: Budget, env: dict[str, str] | None = None) -> None:
        """The program gets no environment variables but `env`, since they could change its settings."""
        self._budget = budget
        self._last_id = 0
        self._unanswered: set[int] = set()
        self._unsent = bytearray()
        self._unparsed = bytearray()
        self._responses: dict[int, dict[str, Any]] = {}
        self._pid: int | None = None
        self._start(command, env or {})

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object) -> int:
        """Returns the number to pass to `result`. It waits only if many requests are still unanswered."""
        while len(self._unanswered) >= _MOST_UNANSWERED:
            self._exchange()
        self._last_id += 1
        self._unanswered.add(self._last_id)
        self._send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def result(self, request_id: int) -> Any:
        while request_id not in self._responses:
            self._exchange()
        response = self._responses.pop(request_id)
        if "error" in response:
            raise RequestFailed(str(response["error"]))
        return response.get("result")

    def ask(self, method: str, params: object) -> Any:
        return self.result(self.request(method, params))

    def close(self) -> None:
        if self._pid is None:
            return
        os.close(self._input)
        os.close(self._output)
        try:  # noqa: SIM105  # importing contextlib would cost a hook a millisecond
            os.killpg(self._pid, _SIGKILL)
        except OSError:
            pass  # it has ended already
        os.waitpid(self._pid, 0)
        self._pid = None

    def _start(self, command: list[str], env: dict[str, str]) -> None:
        its_input, self._input = os.pipe()
        self._output, its_output = os.pipe()
        streams = [
            (os.POSIX_SPAWN_DUP2, its_input, 0),
            (os.POSIX_SPAWN_DUP2, its_output, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self._pid = os.posix_spawn(command[0], command, env, file_actions=streams, setpgroup=0)
        except OSError as error:
            os.close(self._input)
            os.close(self._output)
            raise ServerFailed(f"cannot be started ({error.strerror})") from None
        finally:
            os.close(its_input)
            os.close(its_output)
        os.set_blocking(self._input, False)

    def _send(self, message: dict[str, object]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode("utf-8", "replace")
        self._unsent += b"Content-Length: %d%s%s" % (len(body), _END_OF_HEADERS, body)
        self._write_what_fits()

    def _write_what_fits(self) -> None:
        self._require_running()
        try:
            del self._unsent[: os.write(self._input, self._unsent)]
        except BlockingIOError:
            return
        except OSError:
            raise self._failure(ServerFailed("crashed")) from None

    def _exchange(self) -> None:
        """Wait until something can be written or read. Doing only one would hang once a pipe is full."""
        self._require_running()
        writable = [self._input] if self._unsent else []
        timeout = min(self._budget.remaining(), _LONGEST_SILENCE)
        can_read, can_write, _ = select.select([self._output], writable, [], timeout)
        if can_write:
            self._write_what_fits()
        if can_read:
            self._read()
        if not can_read and not can_write:
            raise self._failure(ServerTooSlow("did not answer in time"))

    def _read(self) -> None:
        data = os.read(self._output, _READ_SIZE)
        if not data:
            raise self._failure(ServerFailed("crashed"))
        self._unparsed += data
        try:
            while (message := self._next_message()) is not None:
                self._receive(message)
        except (ValueError, TypeError):
            raise self._failure(ServerFailed("gave an answer that cannot be read")) from None

    def _next_message(self) -> dict[str, Any] | None:
        """None until a whole one has arrived."""
        headers_end = self._unparsed.find(_END_OF_HEADERS)
        if headers_end < 0:
            return None
        _, _, after_name = self._unparsed[:headers_end].partition(b"Content-Length:")
        start = headers_end + len(_END_OF_HEADERS)
        end = start + int(after_name.partition(b"\r")[0])
        if len(self._unparsed) < end:
            return None
        message = dict(json.loads(self._unparsed[start:end].decode("utf-8", "replace")))
        del self._unparsed[:end]
        return message

    def _receive(self, message: dict[str, Any]) -> None:
        if "id" not in message:
            return  # a notification, such as a line for the log
        if "method" in message:
            self._send({"id": message["id"], "result": None})  # its own requests only need an answer
        else:
            self._responses[message["id"]] = message
            self._unanswered.discard(message["id"])

    def _require_running(self) -> None:
        if self._pid is None:
            raise ServerFailed("has stopped")

    def _failure(self, error: ServerFailed) -> ServerFailed:
        self.close()
        return error
