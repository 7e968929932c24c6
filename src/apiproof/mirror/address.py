"""URLs in one spelling, which site each is on, and the credentials in them."""

from __future__ import annotations

import re
from base64 import b64encode
from urllib.parse import SplitResult, quote, unquote, unquote_to_bytes, urljoin, urlsplit, urlunsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_MAX_URL_LENGTH = 1000
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&;])(?P<name>[^=&;?]*(?:key|token|secret|pass|pwd|auth|sig|cred|session|jwt)[^=&;]*)=(?P<value>[^&;]+)",
    re.IGNORECASE,
)
_MIN_SECRET_LENGTH = 6  # anything shorter would censor ordinary words
_REDACTED = "REDACTED"


def resolve(link: str, base: str = "") -> str | None:
    """The absolute http(s) URL, with no user, fragment, default port or dot segments; or None."""
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        host = (parts.hostname or "").encode("idna").decode()
        port = parts.port
        path = _without_dot_segments(normalize_escapes(parts.path or "/"))
        query = normalize_escapes(parts.query)
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        return None
    netloc = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        netloc += f":{port}"
    url = urlunsplit((parts.scheme, netloc, path, query, ""))
    if len(url) > _MAX_URL_LENGTH:
        return None
    return url


def _without_dot_segments(path: str) -> str:
    """`urljoin` removes them only from a relative link. The "/." keeps a path like "//a" from being read as a host."""
    return urljoin("http://host/", f"/.{path}").removeprefix("http://host")


def normalize_escapes(text: str) -> str:
    """Escapes what must be, and unescapes what need not be, so that equal paths compare equal."""
    escaped = quote(text, safe="%/:=&?+,;@!$*", errors="replace")
    return _ESCAPE.sub(lambda escape: quote(unquote_to_bytes(escape[0]), safe=""), escaped)


def site_of(url: str) -> str:
    """The scheme, host and port of a resolved URL."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def is_same_site_moved(old: str, new: str) -> bool:
    """Whether they differ by no more than a `www.` and a step from http to https."""
    before, after = urlsplit(old), urlsplit(new)
    is_same_host = before.netloc.removeprefix("www.") == after.netloc.removeprefix("www.")
    return is_same_host and after.scheme in (before.scheme, "https")


def redact_query(url: str) -> str:
    """A resolved URL without the values of parameters that are named like secrets."""
    return _SECRET_PARAMETER.sub(rf"\g<name>={_REDACTED}", url)


class Credentials:
    """The login and the secret parameters in the URL that the user typed."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        token = _basic_token(parts)
        self.headers = {"Authorization": f"Basic {token}"} if token else {}
        spellings = {token}
        for secret in _typed_secrets(parts):
            spellings.update((secret, unquote(secret), normalize_escapes(secret)))
        long_enough = [spelling for spelling in spellings if len(spelling) >= _MIN_SECRET_LENGTH]
        self._secrets = sorted(long_enough, key=len, reverse=True)  # one may contain another

    def redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _REDACTED)
        return text


def _basic_token(parts: SplitResult) -> str:
    if not parts.username and not parts.password:
        return ""
    login = f"{parts.username or ''}:{parts.password or ''}"
    return b64encode(unquote_to_bytes(login.encode(errors="replace"))).decode()


def _typed_secrets(parts: SplitResult) -> list[str]:
    """A user name without a password is a token."""
    values = [match["value"] for match in _SECRET_PARAMETER.finditer(f"?{parts.query}")]
    return [parts.password or parts.username or "", *values]
