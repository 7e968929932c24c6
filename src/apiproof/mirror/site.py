"""Walking one site, nearest pages first."""

from __future__ import annotations

import heapq
from itertools import takewhile
from operator import eq
from urllib.parse import urlsplit

from apiproof.mirror import address, content
from apiproof.mirror.fetch import AGENT, Answer, Fetcher
from apiproof.mirror.harvest import Harvest, Skip
from apiproof.mirror.robots import Robots

_MOST_HOPS = 5
_MOST_LINKS = 20_000
_TRIES_A_PAGE = 3
_SPARE_TRIES = 20
_ASSETS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".webp", ".mp4", ".css", ".woff", ".woff2")
_DOWNLOADS = (".pdf", ".epub", ".zip", ".gz", ".tgz", ".bz2", ".xz", ".whl", ".jar", ".exe", ".dmg")


class _Elsewhere(Skip):
    """A redirect leaves the site."""


class Crawl:
    def __init__(self, start: str, credentials: address.Credentials, harvest: Harvest) -> None:
        self._start, self._credentials, self._harvest = start, credentials, harvest
        self._fetcher = Fetcher(credentials.headers, harvest)
        self._robots: dict[str, Robots] = {}
        self._queue = [(0, 0, start)]
        self._queued = {start}
        self._asked: set[str] = set()
        self._texts: set[str] = set()

    def run(self) -> None:
        tries = self._harvest.most_pages * _TRIES_A_PAGE + _SPARE_TRIES
        while self._queue:
            url = heapq.heappop(self._queue)[2]
            if url in self._asked:
                continue
            if not tries or self._harvest.is_full():
                self._harvest.truncated = True
                return
            tries -= 1
            try:
                self._visit(url)
            except Skip as reason:
                self._harvest.skip(self._shown(url), self._credentials.removed_from(str(reason)))

    def _visit(self, link: str) -> None:
        is_start = not self._asked
        url = link
        for _ in range(_MOST_HOPS + 1):
            self._require_leave(url)
            self._asked.add(url)
            answer = self._fetcher.get(url)
            if not answer.location:
                self._start = url if is_start else self._start
                return self._read(url, answer)
            url = _next_hop(url, answer.location, may_move=is_start)
            if url in self._asked and not is_start:
                return None
        raise Skip("redirects too many times")

    def _read(self, url: str, answer: Answer) -> None:
        if answer.status != 200:
            raise Skip(f"answered {answer.status}")
        kind = content.kind_of(urlsplit(url).path, answer.media_type)
        if not kind:
            raise Skip("is not a kind of text that is kept")
        text, links = self._harvest.in_time(lambda: content.convert(answer.body, kind, answer.charset, url))
        for link in links:
            self._enqueue(link)
        if text not in self._texts:
            self._harvest.keep(self._shown(url), self._credentials.removed_from(text))
            self._texts.add(text)

    def _enqueue(self, url: str) -> None:
        path = urlsplit(url).path
        is_page = not path.lower().endswith(_ASSETS + _DOWNLOADS)
        if not is_page or url in self._queued or address.site_of(url) != address.site_of(self._start):
            return
        if len(self._queued) >= _MOST_LINKS:
            self._harvest.truncated = True
            return
        self._queued.add(url)
        shared = sum(takewhile(bool, map(eq, path.split("/")[:-1], urlsplit(self._start).path.split("/"))))
        heapq.heappush(self._queue, (-shared, len(self._queued), url))

    def _require_leave(self, url: str) -> None:
        site = address.site_of(url)
        if site not in self._robots:
            self._robots[site] = Robots(self._robots_text(f"{site}/robots.txt"), AGENT)
        if not self._robots[site].allow(url.removeprefix(site)):
            raise Skip("is disallowed by robots.txt")

    def _robots_text(self, url: str) -> str:
        for _ in range(_MOST_HOPS + 1):
            answer = self._fetcher.get(url)
            if answer.status >= 500 or answer.status == 429:
                raise Skip(f"is not fetched, since robots.txt answered {answer.status}")
            if not answer.location:
                return answer.body.decode("utf-8-sig", "replace")
            try:
                url = _next_hop(url, answer.location, may_move=False)
            except _Elsewhere:
                break
        return ""

    def _shown(self, url: str) -> str:
        site = address.site_of(url)
        return site + self._credentials.removed_from(address.shown(url).removeprefix(site))


def _next_hop(url: str, location: str, *, may_move: bool) -> str:
    target = address.resolve(location, url)
    if not target:
        raise _Elsewhere("redirects to something that is not an http(s) URL")
    if address.site_of(target) != address.site_of(url) and not (may_move and address.is_same_site_moved(url, target)):
        raise _Elsewhere(f"redirects to another site, {address.site_of(target)}")
    return target
