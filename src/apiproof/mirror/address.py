"""URLs in one spelling, which site each is on, and the credentials in them."""

from __future__ import annotations

import re
from base64 import b64encode
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit, urlunsplit

_PORTS = {"http": 80, "https": 443}
_LONGEST = 1000
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_SECRET = re.compile(r"(?i)(?<=[?&;])([^=&;?]*(?:key|token|secret|pass|pwd|auth|sig|cred|session|jwt)[^=&;]*=)([^&;]+)")
_SHORTEST_SECRET = 6
_HIDDEN = "REDACTED"


def resolve(link: str, base: str = "") -> str | None:
    """The absolute http(s) URL, with no user, fragment, default port or dot segments; or None."""
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        path = urljoin("http://host/", "/." + escaped(parts.path or "/")).removeprefix("http://host")
        query = escaped(parts.query)
    except ValueError:
        return None
    if parts.scheme not in _PORTS or not _HOST.fullmatch(host):
        return None
    place = (f"[{host}]" if ":" in host else host) + ("" if port in (None, _PORTS[parts.scheme]) else f":{port}")
    url = urlunsplit((parts.scheme, place, path, query, ""))
    return url if len(url) <= _LONGEST else None


def escaped(text: str) -> str:
    """Escapes what must be, and unescapes what need not be, so that equal paths compare equal."""

    def plainest(escape: re.Match[str]) -> str:
        return quote(unquote_to_bytes(escape[0]), safe="")

    return re.sub(r"%[0-9a-fA-F]{2}", plainest, quote(text, safe="%/:=&?+,;@!$*", errors="replace"))


def site_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def is_same_site_moved(old: str, new: str) -> bool:
    """Whether they differ by no more than a `www.` and a step from http to https."""
    before, after = urlsplit(old), urlsplit(new)
    same_place = before.netloc.removeprefix("www.") == after.netloc.removeprefix("www.")
    return same_place and after.scheme in (before.scheme, "https")


def shown(url: str) -> str:
    """A resolved URL as it may be written down."""
    return _SECRET.sub(rf"\1{_HIDDEN}", url)


class Credentials:
    """Those in the URL as it was typed."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        pair = f"{parts.username or ''}:{parts.password or ''}"
        basic = b64encode(unquote_to_bytes(pair.encode(errors="replace"))).decode() if pair != ":" else ""
        self.headers = {"Authorization": f"Basic {basic}"} if basic else {}
        typed = [parts.password or parts.username or "", *(value for _, value in _SECRET.findall(f"?{parts.query}"))]
        spellings = {basic, *typed, *map(unquote, typed), *map(escaped, typed)}
        self._secrets = sorted((it for it in spellings if len(it) >= _SHORTEST_SECRET), key=len, reverse=True)

    def removed_from(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return text
