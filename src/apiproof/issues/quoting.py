"""Whether an issue quotes code as what is wrong today, or proposes it. This goes by the English words around it."""

from __future__ import annotations

import re

from apiproof.issues import prose
from apiproof.issues.prose import Snippet

_FAILS = (
    r"fails|failed|failing|crash(?:es|ed)|raises|raised|throws|threw|breaks|broke|no longer|(?:does|did) ?n[o']t work"
)
_AS_THE_BUG = re.compile(
    rf"\b(?:{_FAILS}|broken|stopped|repro\w*|current(?:ly)?|today|at the moment|right now|existing|still|actual|old"
    r"|before(?=\W*$)|bug|buggy|problem|wrong|bad|offending|culprit|we have|remove|delete|replace|instead of"
    r"|will (?:fail|crash|raise|throw|break)|(?:do not|don't) (?:use|write|do))\b",
    re.IGNORECASE,
)
_AS_THE_PLAN = re.compile(
    r"\b(?:propos\w+|plan|solution|fix|fixed|suggest\w*|implement(?!ation)|should|need|want|let's|we will|we'll|add"
    r"|good|becomes|rewrite|sketch|instead(?! of)|(?:after|new)(?=(?: code)?\W*$))\b"
    r"|^\W*(?:use|write|call|with)\b|\b(?:replace|change)\b.*\b(?:with|to)\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK = r"[,;] | (?:but|so) "
_POINTS_AT_CODE = r"(?i)(?<![.!?])$|\b(?:this|following|below|here|code|line|snippet)\b"
_PRINTED_ERROR = r"(?m)^[ \t]*(?:Traceback \(most|(?:Uncaught |E +)?[\w.]{0,80}(?:Error|Exception): )"
_SAYS_IT_FAILS = rf"\s*(?i:(?:(?:this|that|it|which)\s+(?:\w+ ){{0,2}})?(?:{_FAILS})\b)|\s*[^\n#]{{0,30}}\wError: "
_LONGEST_LEAD = 400  # characters
_LONGEST_LABEL = 30  # of a comment such as `# before`


def is_the_bug(snippet: Snippet, following: Snippet | None) -> bool:
    if re.search(_PRINTED_ERROR, snippet.code) or re.match(_SAYS_IT_FAILS, snippet.after):
        return True
    if following and re.search(_PRINTED_ERROR, following.code) and not re.search(r"(?m)^#", following.before):
        return True
    is_under_the_bug = _introduces_the_bug(snippet.heading, default=False)
    lead = prose.sentences(snippet.before.strip()[-_LONGEST_LEAD:])[-1]
    if lead.startswith("#") or not re.search(_POINTS_AT_CODE, lead):  # a heading, or a sentence about something else
        return is_under_the_bug
    return _introduces_the_bug(lead, default=is_under_the_bug)


def proposed_lines(lines: list[str], starts_as_the_bug: bool) -> list[int]:
    """Comments can tell a block's parts apart, as `# before` and `# after` do, or mark one line as failing."""
    is_quoted = starts_as_the_bug
    numbers = []
    for number, line in enumerate(lines, 1):
        code, *comments = re.split(r"(?:^|\s)(?:#|//) ", line, maxsplit=1)
        comment = "".join(comments)
        if not code.strip() and len(comment) <= _LONGEST_LABEL:
            is_quoted = _introduces_the_bug(comment, default=is_quoted)
        if not is_quoted and not re.search(rf"\b(?:{_FAILS}|\w+Error)\b", comment):
            numbers.append(number)
    return numbers


def _introduces_the_bug(text: str, *, default: bool) -> bool:
    """The last clause that tells decides: "This fails today, so we will write" introduces a plan."""
    for clause in reversed(re.split(_CLAUSE_BREAK, text[:_LONGEST_LEAD])):
        if _AS_THE_PLAN.search(clause):
            return False
        if _AS_THE_BUG.search(clause):
            return True
    return default
