"""Keeps secrets from a proof, and out of everything that is committed.

A hook imports this when lessons are on, so most patterns are left for `re` to compile on first use.
"""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Sequence
from urllib.parse import quote

from apiproof.support.errors import Undecided

REDACTED = "[redacted]"
_SECRET_NAME = re.compile(
    r"TOKEN(?!IZER)|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|COOKIE|PRIVATE|WEBHOOK|CONNECTION_STRING"
    r"|KEYS?(_|$)|(^|_)(O?AUTH|AUTHORIZATION|DSN|PAT|PASS|BEARER|JWT|SESSION_?ID)(_|$)|_PWD$|^(CLAUDE|ANTHROPIC)",
    re.IGNORECASE,
)
_TOKEN_SHAPES = {
    "a Stripe key": r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}",
    "an OpenAI or Anthropic key": r"\bsk-(?=[\w-]{0,80}\d)[A-Za-z0-9_-]{24,}",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    "a GitLab token": r"\bglpat-[\w-]{20,}",
    "an AWS key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a Google key": r"\b(?:AIza[\w-]{35}|ya29\.[\w-]{30,})",
    "a Slack token": r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{15,}",
    "a registry token": r"\b(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{30,})",
    "a SendGrid key": r"\bSG\.[\w-]{20,}\.[\w-]{30,}",
    "a JSON web token": r"\beyJ[\w-]{10,500}\.eyJ[\w-]{10,}\.[\w-]{20,}",
    "a private key": r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)+[A-Za-z0-9+/]{32}[A-Za-z0-9+/=\s\\]*",
}
_ANY_TOKEN = "|".join(_TOKEN_SHAPES.values())
_URL_WITH_PASSWORD = r"://[^\s/:@]*:[^\s/@]+@"
# Proofs about URLs and headers hold made-up credentials, so these are hidden in output but refuse no proof.
_HTTP_CREDENTIALS = (
    r"(?<=://)[^\s/:@]{0,100}:[^\s/@]{8,200}(?=@)"  # the user and password of a URL
    r"|(?<=Bearer )[\w.~+/=-]{20,}"
    r"|(?<=Basic )[\w+/=]{24,}"
)
_ASSIGNED_SECRET = (
    # Group 1 is what comes before the value: `token=`, `password is `, or a password option such as `mysql -p`.
    r"""(?i)((?:token|secret|password|passwd|api[_-]?key)["']?(?: *[=:] *| is | (?=\S{0,200}\d))["']?"""
    r"""|\b(?:mysql\w*|mariadb|sshpass)\b[^\n]{0,100}? -p ?)"""
    r"""(?![$<{\[]|os\.|process\.|settings\.)"""  # the value is not a placeholder or a look-up,
    r"""(?=[^\s"',)]{0,200}[\d!@#])"""  # not a plain word,
    r"""(?![^\s"',)]{0,200}\()"""  # and not a call
    r"""[^\s"',)(]{6,}"""
)
_MODEL_OR_ADDRESS = r"claude-[\w.\[\]-]+|https?://[\w.:-]+/?"

_SHORTEST_GIVEN = 6
_SHORTEST_WITHHELD = 12  # POSTGRES_PASSWORD=postgres must not censor the word
_SHORTEST_HOLDING_A_TOKEN = 16
_BASE64_GROUP = 3  # bytes
_SHORTEST_ENCODED = 2 * _BASE64_GROUP


class Secrets:
    """The secrets among this process's environment variables."""

    def __init__(self, given: Sequence[str] = ()) -> None:
        """`given` names the variables that the proof is to get though they look secret."""
        self._given = given
        self._withheld = set()
        self._name_by_spelling: dict[str, str] = {}
        for name, value in os.environ.items():
            if name in given or not _is_secret(name, value):
                continue
            self._withheld.add(name)
            if not _is_ordinary_setting(value):
                self._look_out_for(name, value, _SHORTEST_WITHHELD)
        for name in given:
            self._look_out_for(name, os.environ.get(name, ""), _SHORTEST_GIVEN)

    def _look_out_for(self, name: str, value: str, shortest: int) -> None:
        for spelling in _spellings(value):
            if len(spelling) >= shortest:
                self._name_by_spelling[spelling] = name

    def require_set(self) -> None:
        unset = [name for name in self._given if not os.environ.get(name)]
        if unset:
            raise Undecided(f"the proof needs {', '.join(unset)}, which is not set")

    def environment(self) -> dict[str, str]:
        """The variables that a proof gets."""
        self.require_set()
        env = {name: value for name, value in os.environ.items() if name not in self._withheld}
        if any(name.startswith("GIT_CONFIG_") for name in self._withheld):
            env.pop("GIT_CONFIG_COUNT", None)  # git refuses to run if it is told to count a setting that is not there
        return env

    def appear_in(self, text: str) -> bool:
        """Whether the text holds a secret, or held one that has been redacted."""
        return self.redact_fully(text) != text or REDACTED in text

    def redact(self, text: str) -> str:
        for spelling in sorted(self._name_by_spelling, key=len, reverse=True):
            if spelling in text:
                # In base64, the characters just before and after it hold parts of the secret too.
                text = re.sub(rf"(?:Basic [\w+/]*?)?{re.escape(spelling)}(?:[\w+/]{{0,3}}=+)?", REDACTED, text)
        return re.sub(f"{_ANY_TOKEN}|{_HTTP_CREDENTIALS}", REDACTED, text)

    def redact_fully(self, text: str) -> str:
        """Also redact whatever is assigned to a secret-looking name. That suits commands and prose, but not code."""
        return re.sub(_ASSIGNED_SECRET, rf"\1{REDACTED}", self.redact(text))

    def refuse_in(self, text: str, what: str) -> None:
        """Raise if the text holds a secret, and name the first one."""
        occurrences = self._occurrences(text)
        if not occurrences:
            return
        offset, description = min(occurrences)
        if "\n" in text:
            line = text.count("\n", 0, offset) + 1
            description += f" on line {line}"
        raise Undecided(
            f"{what} holds {description}, and would be committed. Read a real secret from a variable named with"
            " --env, and keep a made-up one short or build it at run time"
        )

    def _occurrences(self, text: str) -> list[tuple[int, str]]:
        """The offset and a description of each secret in the text."""
        occurrences = []
        for spelling, name in self._name_by_spelling.items():
            if spelling in text:
                occurrences.append((text.find(spelling), f"the value of {name}"))
        for description, shape in _TOKEN_SHAPES.items():
            if match := re.search(shape, text):
                occurrences.append((match.start(), description))
        return occurrences


def _is_secret(name: str, value: str) -> bool:
    if len(value) >= _SHORTEST_HOLDING_A_TOKEN and re.search(f"{_ANY_TOKEN}|{_URL_WITH_PASSWORD}", value):
        return True
    if name.startswith("GIT_CONFIG_KEY_"):  # it holds the name of a setting
        return False
    return _SECRET_NAME.search(name) is not None


def _is_ordinary_setting(value: str) -> bool:
    """A path, a model's name or an address is no secret, whatever its variable is called."""
    return value.startswith("/") or re.fullmatch(_MODEL_OR_ADDRESS, value) is not None


def _spellings(value: str) -> set[str]:
    """The value as it is, line by line, and as URLs, `repr` and basic authentication would show it."""
    raw = os.fsencode(value)
    return {value, *value.splitlines(), quote(raw, safe=""), repr(value)[1:-1], *_base64_spellings(raw)}


def _base64_spellings(raw: bytes) -> list[str]:
    """Inside longer base64 it may start at any of three offsets, but whole groups encode the same anywhere."""
    spellings = []
    for offset in range(_BASE64_GROUP):
        rest = raw[offset:]
        whole_groups = rest[: len(rest) - len(rest) % _BASE64_GROUP]
        if len(whole_groups) >= _SHORTEST_ENCODED:
            spellings.append(base64.b64encode(whole_groups).decode())
    return spellings
