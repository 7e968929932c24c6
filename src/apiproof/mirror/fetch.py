"""One request, of bounded size. A redirect is reported and never followed."""

from __future__ import annotations

import gzip
import io
import zlib
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from urllib import request

from apiproof import __version__
from apiproof.mirror.harvest import PAGE_BYTES, TOO_LARGE, Harvest, Skip

AGENT = "apiproof"
_HEADERS = {"User-Agent": f"{AGENT}/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
_REDIRECTS = (301, 302, 303, 307, 308)
_SILENT_SECONDS = 30


@dataclass(frozen=True)
class Answer:
    status: int
    location: str | None = None
    media_type: str = ""
    charset: str | None = None
    body: bytes = b""


class Fetcher:
    def __init__(self, headers: dict[str, str], harvest: Harvest) -> None:
        self._headers, self._harvest = _HEADERS | headers, harvest
        self._opener = request.OpenerDirector()
        for handler in (request.ProxyHandler(), request.HTTPHandler(), request.HTTPSHandler()):
            self._opener.add_handler(handler)

    def get(self, url: str) -> Answer:
        return self._harvest.in_time(lambda: self._get(url))

    def _get(self, url: str) -> Answer:
        try:
            with self._opener.open(request.Request(url, headers=self._headers), timeout=_SILENT_SECONDS) as response:
                headers = response.headers
                if response.status != 200:
                    return Answer(response.status, headers["Location"] if response.status in _REDIRECTS else None)
                media_type = headers.get("Content-Type", "").partition(";")[0].strip().lower()
                return Answer(200, None, media_type, headers.get_content_charset(), self._body(response))
        except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
            raise Skip(f"cannot be fetched ({getattr(error, 'reason', error)})") from None

    def _body(self, response: HTTPResponse) -> bytes:
        if (response.length or 0) > PAGE_BYTES:
            raise Skip(TOO_LARGE)
        body = self._counted(response.read(PAGE_BYTES + 1))
        if response.length:
            raise Skip("was cut short")
        encoding = response.headers.get("Content-Encoding", "").strip().lower()
        if encoding in ("gzip", "x-gzip"):
            return self._counted(gzip.GzipFile(fileobj=io.BytesIO(body)).read(PAGE_BYTES + 1))
        if encoding not in ("", "identity"):
            raise Skip("is compressed in a way that was not asked for")
        return body

    def _counted(self, data: bytes) -> bytes:
        self._harvest.bytes_read += len(data)
        if len(data) > PAGE_BYTES:
            raise Skip(TOO_LARGE)
        return data
