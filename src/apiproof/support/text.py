"""Other people's text, made safe to show, and digests of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL on every hook call
except ImportError:
    from hashlib import blake2b


_MOST_SHRINKAGE = 8  # `one_line` reads this many times its limit, since white space may collapse


def digest(data: str | bytes) -> str:
    if isinstance(data, str):
        data = data.encode("utf-8", "surrogatepass")
    return blake2b(data, digest_size=16).hexdigest()


def one_line(text: str, limit: int = 300) -> str:
    """The text with no line breaks, control characters or direction marks, cut to the limit."""
    line = _only_printable(" ".join(text[: limit * _MOST_SHRINKAGE].split()))
    if len(line) > limit:
        return line[: limit - 1] + "…"
    return line


def printable(text: str) -> str:
    """The text with its lines kept, and no control characters."""
    return "\n".join(_only_printable(line.expandtabs()) for line in text.split("\n"))


def _only_printable(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(character for character in line if character.isprintable())


def sentence_key(sentence: str) -> str:
    """Equal for sentences that differ only in letter case, spacing or a full stop."""
    return " ".join(sentence.casefold().split()).rstrip(".")


def shell_word(text: str) -> str:
    """The text as one argument of a command that someone will paste into a shell."""
    text = one_line(text)
    if any(character in text for character in '"$`\\!'):
        return "'" + text.replace("'", "'\\''") + "'"
    return f'"{text}"'


def fitting(lines: Iterable[str], room: int) -> list[str]:
    """The first lines, as far as they fit with a character between them."""
    kept = []
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return kept


def listed(items: Sequence[object], most: int) -> str:
    """As in "a, b and 3 more"."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
