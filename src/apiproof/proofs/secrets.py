"""Keeps secrets from a proof, and out of everything that is committed."""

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
_SHAPES = {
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
# Proofs about URLs and headers hold made-up ones of these, so they are hidden in output but refuse no proof.
_LIKELY = r"(?<=://)[^\s/:@]{0,100}:[^\s/@]{8,200}(?=@)|(?<=Bearer )[\w.~+/=-]{20,}|(?<=Basic )[\w+/=]{24,}"
_ASSIGNED = (
    r"""(?i)((?:token|secret|password|passwd|api[_-]?key)["']?(?: *[=:] *| is | (?=\S{0,200}\d))["']?"""
    r"""|\b(?:mysql\w*|mariadb|sshpass)\b[^\n]{0,100}? -p ?)"""
    r"""(?![$<{\[]|os\.|process\.|settings\.)(?=[^\s"',)]{0,200}[\d!@#])(?![^\s"',)]{0,200}\()[^\s"',)(]{6,}"""
)
_SHORTEST_GIVEN = 6
_SHORTEST_WITHHELD = 12  # POSTGRES_PASSWORD=postgres must not censor the word


class Secrets:
    def __init__(self, given: Sequence[str] = ()) -> None:
        """`given` names the variables that the proof is to get though they look secret."""
        self._given = given
        self._withheld = {name for name, value in os.environ.items() if name not in given and _is_secret(name, value)}
        self._values: dict[str, str] = {}
        for name in [*self._withheld, *given]:
            value = os.environ.get(name, "")
            shortest = _SHORTEST_GIVEN if name in given else _SHORTEST_WITHHELD
            if name in given or (_is_random(value) and not value.startswith("/")):
                self._values.update((form, name) for form in _forms(value) if len(form) >= shortest)

    def environment(self) -> dict[str, str]:
        if unset := [name for name in self._given if not os.environ.get(name)]:
            raise Undecided(f"the proof needs {', '.join(unset)}, which is not set")
        # git refuses to run if it is told to count a setting that is not there.
        count = {"GIT_CONFIG_COUNT"} if any(name.startswith("GIT_CONFIG_") for name in self._withheld) else set()
        return {name: value for name, value in os.environ.items() if name not in self._withheld | count}

    def are_in(self, text: str) -> bool:
        return self.redact_fully(text) != text or REDACTED in text

    def redact_fully(self, text: str) -> str:
        """Also whatever is assigned to a secret-looking name. For commands and people's words, where less is lost."""
        return re.sub(_ASSIGNED, rf"\1{REDACTED}", self.redact(text))

    def refuse_in(self, text: str, what: str) -> None:
        found = [(text.find(value), f"the value of {name}") for value, name in self._values.items() if value in text]
        found += [(match.start(), kind) for kind, shape in _SHAPES.items() if (match := re.search(shape, text))]
        if found:
            place, kind = min(found)
            line = f" on line {text.count(chr(10), 0, place) + 1}" if "\n" in text else ""
            raise Undecided(
                f"{what} holds {kind}{line}, and would be committed. Read a real secret from a variable named with"
                " --env, and keep a made-up one short or build it at run time"
            )

    def redact(self, text: str) -> str:
        for value in sorted(self._values, key=len, reverse=True):
            if value in text:
                text = re.sub(rf"(?:Basic [\w+/]*?)?{re.escape(value)}(?:[\w+/]{{0,3}}=+)?", REDACTED, text)
        return re.sub("|".join([*_SHAPES.values(), _LIKELY]), REDACTED, text)


def _is_secret(name: str, value: str) -> bool:
    holds_one = len(value) > 15 and re.search("|".join([*_SHAPES.values(), r"://[^\s/:@]*:[^\s/@]+@"]), value)
    return bool(holds_one or (_SECRET_NAME.search(name) and not name.startswith("GIT_CONFIG_KEY_")))


def _is_random(value: str) -> bool:
    """Not a setting that only has a secret-looking name, such as a model's name or an address."""
    return not re.fullmatch(r"claude-[\w.\[\]-]+|https?://[\w.:-]+/?", value)


def _forms(value: str) -> set[str]:
    """As it is, line by line, and as URLs, `repr` and basic authentication would show it."""
    raw = os.fsencode(value)
    # Inside longer base64 it may start at any of three offsets; whole groups of three bytes encode the same anywhere.
    middles = (raw[skip:][: (len(raw) - skip) // 3 * 3] for skip in range(3))
    encoded = {base64.b64encode(middle).decode() for middle in middles if len(middle) >= 6}
    return {value, *value.splitlines(), quote(raw, safe=""), repr(value)[1:-1], *encoded}
