"""Walking one site, nearest pages first."""

from __future__ import annotations

import heapq
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit

from apiproof.mirror import address, content
from apiproof.mirror.fetch import AGENT, Fetcher, Response
from apiproof.mirror.harvest import Harvest, Skip
from apiproof.mirror.robots import Robots

_MAX_REDIRECTS = 5
_MAX_QUEUED_LINKS = 20_000
# Pages that are skipped do not count towards --max-pages, so visits have a bound of their own.
_VISITS_PER_PAGE = 3
_SPARE_VISITS = 20
_ASSETS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".webp", ".mp4", ".css", ".woff", ".woff2")
_DOWNLOADS = (".pdf", ".epub", ".zip", ".gz", ".tgz", ".bz2", ".xz", ".whl", ".jar", ".exe", ".dmg")


class _LeavesSite(Skip):
    """A redirect leads off the site."""


@dataclass(frozen=True, order=True)
class _QueuedLink:
    priority: int  # the lowest is visited first
    position: int  # among equals, the one that was seen first
    url: str


class Crawl:
    def __init__(self, start_url: str, credentials: address.Credentials, harvest: Harvest) -> None:
        self._start_url = start_url
        self._credentials = credentials
        self._harvest = harvest
        self._fetcher = Fetcher(credentials.headers, harvest)
        self._robots_by_site: dict[str, Robots] = {}
        self._queue = [_QueuedLink(priority=0, position=0, url=start_url)]
        self._queued_urls = {start_url}
        self._requested_urls: set[str] = set()
        self._kept_texts: set[str] = set()

    def run(self) -> None:
        visits_left = self._harvest.max_pages * _VISITS_PER_PAGE + _SPARE_VISITS
        while self._queue:
            url = heapq.heappop(self._queue).url
            if url in self._requested_urls:
                continue
            if visits_left == 0 or self._harvest.is_full():
                self._harvest.truncated = True
                return
            visits_left -= 1
            try:
                self._visit(url)
            except Skip as reason:
                self._harvest.skip(self._redact_url(url), self._credentials.redact(str(reason)))

    def _visit(self, url: str) -> None:
        """Follow the URL's redirects, and read the page at their end. Where the start page ends up is the site."""
        is_start = not self._requested_urls
        for _ in range(_MAX_REDIRECTS + 1):
            self._check_robots(url)
            self._requested_urls.add(url)
            response = self._fetcher.get(url)
            if not response.redirect:
                if is_start:
                    self._start_url = url
                self._read_page(url, response)
                return
            url = _redirect_target(url, response.redirect, site_may_move=is_start)
            if url in self._requested_urls and not is_start:
                return
        raise Skip("redirects too many times")

    def _read_page(self, url: str, response: Response) -> None:
        if response.status != HTTPStatus.OK:
            raise Skip(f"answered {response.status}")
        page_format = content.format_of(urlsplit(url).path, response.media_type)
        if page_format is None:
            raise Skip("is not a kind of text that is kept")
        page = self._harvest.run_in_time(lambda: content.convert(response.body, page_format, response.charset, url))
        for link in page.links:
            self._enqueue(link)
        if page.markdown not in self._kept_texts:
            self._harvest.keep(self._redact_url(url), self._credentials.redact(page.markdown))
            self._kept_texts.add(page.markdown)

    def _enqueue(self, url: str) -> None:
        if url in self._queued_urls or address.site_of(url) != address.site_of(self._start_url):
            return
        if urlsplit(url).path.lower().endswith(_ASSETS + _DOWNLOADS):
            return
        if len(self._queued_urls) >= _MAX_QUEUED_LINKS:
            self._harvest.truncated = True
            return
        self._queued_urls.add(url)
        priority = -_shared_folder_count(url, self._start_url)
        heapq.heappush(self._queue, _QueuedLink(priority, len(self._queued_urls), url))

    def _check_robots(self, url: str) -> None:
        site = address.site_of(url)
        if site not in self._robots_by_site:
            self._robots_by_site[site] = Robots(self._fetch_robots_txt(site), AGENT)
        if not self._robots_by_site[site].allows(url):
            raise Skip("is disallowed by robots.txt")

    def _fetch_robots_txt(self, site: str) -> str:
        """Empty if the site has none. While the server is failing or overloaded, nothing may be fetched."""
        url = f"{site}/robots.txt"
        for _ in range(_MAX_REDIRECTS + 1):
            response = self._fetcher.get(url)
            if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status == HTTPStatus.TOO_MANY_REQUESTS:
                raise Skip(f"is not fetched, since robots.txt answered {response.status}")
            if not response.redirect:
                return response.body.decode("utf-8-sig", "replace")
            try:
                url = _redirect_target(url, response.redirect, site_may_move=False)
            except _LeavesSite:
                break
        return ""

    def _redact_url(self, url: str) -> str:
        """The site is left whole, even if a secret is also a word of its name."""
        site = address.site_of(url)
        return site + self._credentials.redact(address.redact_query(url).removeprefix(site))


def _shared_folder_count(url: str, start_url: str) -> int:
    """How many of the URL's leading folders are also in the start page's path."""
    folders = urlsplit(url).path.split("/")[:-1]
    start_segments = urlsplit(start_url).path.split("/")
    shared = 0
    for folder, start_segment in zip(folders, start_segments, strict=False):
        if folder != start_segment:
            break
        shared += 1
    return shared


def _redirect_target(url: str, location: str, *, site_may_move: bool) -> str:
    target = address.resolve(location, url)
    if not target:
        raise _LeavesSite("redirects to something that is not an http(s) URL")
    if address.site_of(target) == address.site_of(url):
        return target
    if site_may_move and address.is_same_site_moved(url, target):
        return target
    raise _LeavesSite(f"redirects to another site, {address.site_of(target)}")
