"""Whether an issue's prose relies on a package, or only has its name in passing."""

from __future__ import annotations

import re

from apiproof.issues import prose

# Names of packages that more often mean a format, a protocol or a service.
_NOT_ONLY_PACKAGES = """
bcrypt csv docker docx dotenv git github graphql html jwt kafka kubernetes ldap markdown msgpack mysql pdf protobuf
redis semver sqlite toml typescript uuid websocket websockets xlsx xml yaml
"""
_AS_CODE = (
    r"`(?:import )?{name}(?:`|[.(])|\bimport {name}|{name}\.(?!(?:md|txt|js|py|com|io|org|dev)\b)\w"
    r"|{name}(?:[=@]=?| v?)\d+\.\d|{name} (?:package|library|lib|module|sdk)\b"
)
_AS_A_MEANS = (
    r"\b(?:us(?:e|es|ing)|via|with|through|call\w*|add\w*|adopt\w*|install\w*|upgrad\w+|bump\w*|updat\w+|wrap\w*"
    r"|configur\w+|let|have|make|(?:switch|mov|migrat|port|pass)\w*[^.]{{0,40}} to|(?:rel|depend|buil|bas)\w+ on)"
    r" (?:the |an? |our )?{name}"
)
_AS_AN_ACTOR = r"{name}(?:'s\b| (?:[a-z]+ly )?(?!as\b)(?:[a-z]+(?:s|ed|n't)|can|cannot|will|should|must|client|api)\b)"
_ABOUT_WORDING = r"\b(?:typos?|spelling|misspel\w+|wording|readme|changelog|docs? page|broken link|logo|badge)\b"
_IN_COMPARISON = r"\b(?:unlike|like|such as|similar to|as in|instead of|not|without|than) (?:using )?`?{name}"
_LONGEST_SENTENCE = 2000


def is_relied_on(name: str, text: str) -> bool:
    """It is, where a sentence has the name as code, as a means, or as what does something."""
    word = rf"(?<![\w./-]){re.escape(name)}(?![\w-])"
    cues = [_AS_CODE]
    if name not in _NOT_ONLY_PACKAGES.split():
        cues += [_AS_A_MEANS, _AS_AN_ACTOR]
    cue = re.compile("|".join(cues).format(name=word))
    for sentence in dict.fromkeys(prose.sentences(text.lower())):
        if name not in sentence or re.search(_ABOUT_WORDING, sentence):
            continue
        if cue.search(re.sub(_IN_COMPARISON.format(name=word), "", sentence[:_LONGEST_SENTENCE])):
            return True
    return False
