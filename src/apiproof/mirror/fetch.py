"""One request, of bounded size. A redirect is reported and never followed."""

from __future__ import annotations

import gzip
import io
import zlib
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from urllib import request

from apiproof import __version__
from apiproof.mirror.harvest import PAGE_BYTES, TOO_LARGE, Harvest, Skip

AGENT = "apiproof"
_HEADERS = {"User-Agent": f"{AGENT}/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
_REDIRECT_STATUSES = (301, 302, 303, 307, 308)
_SOCKET_TIMEOUT = 30


@dataclass(frozen=True)
class Response:
    status: int
    redirect: str | None = None
    media_type: str = ""
    charset: str | None = None
    body: bytes = b""


class Fetcher:
    def __init__(self, headers: dict[str, str], harvest: Harvest) -> None:
        self._headers = _HEADERS | headers
        self._harvest = harvest
        # The default opener would also follow redirects, and open file: and ftp: URLs.
        self._opener = request.OpenerDirector()
        for handler in (request.ProxyHandler(), request.HTTPHandler(), request.HTTPSHandler()):
            self._opener.add_handler(handler)

    def get(self, url: str) -> Response:
        return self._harvest.run_in_time(lambda: self._get(url))

    def _get(self, url: str) -> Response:
        try:
            with self._opener.open(request.Request(url, headers=self._headers), timeout=_SOCKET_TIMEOUT) as reply:
                return self._read(reply)
        except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
            raise Skip(f"cannot be fetched ({getattr(error, 'reason', error)})") from None

    def _read(self, reply: HTTPResponse) -> Response:
        if reply.status in _REDIRECT_STATUSES:
            return Response(reply.status, redirect=reply.headers["Location"])
        if reply.status != HTTPStatus.OK:
            return Response(reply.status)
        return Response(
            reply.status,
            media_type=reply.headers.get("Content-Type", "").partition(";")[0].strip().lower(),
            charset=reply.headers.get_content_charset(),
            body=self._read_body(reply),
        )

    def _read_body(self, reply: HTTPResponse) -> bytes:
        if reply.length and reply.length > PAGE_BYTES:
            raise Skip(TOO_LARGE)
        body = self._read_within_limit(reply)
        if reply.length:  # it counts down as the body is read
            raise Skip("was cut short")
        encoding = reply.headers.get("Content-Encoding", "").strip().lower()
        if encoding in ("gzip", "x-gzip"):
            return self._read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(body)))
        if encoding not in ("", "identity"):
            raise Skip("is compressed in a way that was not asked for")
        return body

    def _read_within_limit(self, stream: io.BufferedIOBase) -> bytes:
        data = stream.read(PAGE_BYTES + 1)
        self._harvest.bytes_read += len(data)
        if len(data) > PAGE_BYTES:
            raise Skip(TOO_LARGE)
        return data
