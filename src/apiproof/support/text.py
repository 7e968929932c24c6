"""Other people's text, made safe to show, and digests of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL on every hook call
except ImportError:
    from hashlib import blake2b


def digest(data: str | bytes) -> str:
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    return blake2b(raw, digest_size=16).hexdigest()


def one_line(text: str, limit: int = 300) -> str:
    """The text with no line breaks, control characters or direction marks, cut to the limit."""
    shown = " ".join(text[: limit * 8].split())
    if not shown.isprintable():
        shown = "".join(character for character in shown if character.isprintable())
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"


def printable(text: str) -> str:
    """The text with its lines kept, and no control characters."""
    return "\n".join("".join(filter(str.isprintable, line.expandtabs())) for line in text.split("\n"))


def shell_word(text: str) -> str:
    """The text as one argument of a command that someone will paste into a shell."""
    text = one_line(text)
    if any(character in text for character in '"$`\\!'):
        return "'" + text.replace("'", "'\\''") + "'"
    return f'"{text}"'


def fitting(lines: Iterable[str], room: int) -> list[str]:
    """The first lines, as far as they fit with a character between them."""
    return [line for line in lines if (room := room - len(line) - 1) >= 0]


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
