"""The code that an issue shows, and which of its lines the issue proposes."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from apiproof.issues import prose
from apiproof.issues.issue import Issue
from apiproof.issues.prose import Snippet
from apiproof.source.code import PYTHON, Code, language_by_name

_SUFFIX_BY_LABEL = {
    "python": "py",
    "python3": "py",
    "pycon": "py",
    "javascript": "js",
    "typescript": "ts",
    "node": "js",
}
_DIFF_LABELS = ("diff", "patch")
_LABELS_OF_NO_LANGUAGE = ("", "text", "code", *_DIFF_LABELS)
_LOOKS_LIKE_JAVASCRIPT = (
    r"""\b(?:from|import)\s*['"]|\brequire\(|\b(?:const|let) [\w${[]|\) => |\+\+\+ .{1,200}\.[jt]sx?\b"""
)
_CONSOLE_PROMPT = r"(?m)^(?:>>> |\.\.\. |\$ |> )"
_DIFF_HEADERS = ("+++", "---", "@@", "diff ", "index ", "\\")
_PRINTED_ERROR = r"(?m)^\s*(?:Traceback \(most|(?:Uncaught |E +)?[\w.]*(?:Error|Exception): )"

# The words that introduce code as what is wrong today, and as what is to be written.
_AS_THE_BUG = re.compile(
    r"\b(?:fails|failed|failing|crash(?:es|ed)|raises|raised|throws|threw|breaks|broke|broken|no longer|stopped"
    r"|(?:does|did)(?: not|n't) work|repro\w*|current(?:ly)?|today|at the moment|right now|existing|actual|old"
    r"|before(?=\W*$)|bug|buggy|problem|wrong|bad|offending|culprit|we have|remove|delete|replace(?=.{0,30}$)"
    r"|instead of(?=.{0,30}$)|(?:do not|don't) (?:use|write|do))\b",
    re.IGNORECASE,
)
_AS_THE_PLAN = re.compile(
    r"\b(?:propos\w+|plan|solution|fix|fixed|suggest\w*|implement\w*|should|will|let's|instead(?! of)|after(?=\W*$)"
    r"|(?<!fails )(?<!duce )(?<!breaks )(?<!crashes )(?:with|to)(?=(?: this)?\W*$)"
    r"|add|new|good|becomes|rewrite|sketch)\b",
    re.IGNORECASE,
)
_SAYS_IT_FAILS = r"(?i)\s*(?:(?:this|that|it|which)\s+(?:\w+ ){0,2})?(?:fails|crashes|raises|throws|no longer)\b"
_LONGEST_LEAD = 400  # characters
_LONGEST_LABEL = 30  # of a comment such as `# before`


@dataclass(frozen=True)
class Block:
    code: Code
    proposed_lines: frozenset[int]  # not those that are quoted as the bug, nor a diff's context


def blocks_in(issue: Issue) -> list[Block]:
    """Those in a language that we read."""
    snippets = prose.split(issue.body).fenced
    blocks = []
    for snippet, following in zip(snippets, [*snippets[1:], None], strict=False):
        language = language_of(snippet)
        if not language:
            continue
        if snippet.label in _DIFF_LABELS:
            blocks.append(_block_of_diff(snippet.code, language))
        else:
            blocks.append(_block_of_code(snippet, language, _is_the_bug(snippet, following)))
    return blocks


def language_of(snippet: Snippet) -> str | None:
    if snippet.label == "ipynb":
        return None  # such a block holds JSON, not code
    if snippet.label not in _LABELS_OF_NO_LANGUAGE:
        suffix = _SUFFIX_BY_LABEL.get(snippet.label, snippet.label)
    elif re.search(_LOOKS_LIKE_JAVASCRIPT, snippet.code):
        suffix = "tsx"
    else:
        suffix = "py"
    return language_by_name(f"snippet.{suffix}")


def without_prompts(code: str) -> str:
    return re.sub(_CONSOLE_PROMPT, "", code)


def added_code(snippet: Snippet) -> str:
    if snippet.label not in _DIFF_LABELS:
        return without_prompts(snippet.code)
    return "\n".join(line.removeprefix("+") for line in snippet.code.split("\n") if line.startswith("+"))


def _block_of_diff(diff: str, language: str) -> Block:
    """A hunk is often cut off in the middle of a statement, and then its added lines may still parse."""
    lines = [line for line in diff.split("\n") if not line.startswith(("-", *_DIFF_HEADERS))]
    text = textwrap.dedent("\n".join(re.sub(r"^[+ ]", "", line) for line in lines))
    if language == PYTHON and not _parses(text):
        lines = [line for line in lines if line.startswith("+")]
        text = textwrap.dedent("\n".join(line[1:] for line in lines))
    added = [number for number, line in enumerate(lines, 1) if line.startswith("+")]
    return Block(Code(language, (text,)), frozenset(added))


def _parses(text: str) -> bool:
    from apiproof.source.python.references import parse

    return parse(text) is not None


def _block_of_code(snippet: Snippet, language: str, is_the_bug: bool) -> Block:
    lines = snippet.code.split("\n")
    if any(line.startswith(">>> ") for line in lines):  # the other lines are output
        lines = [line for line in lines if line.startswith((">>> ", "... "))]
    proposed = []
    for number, line in enumerate(lines, 1):
        code, *comments = re.split(r"(?:^|\s)(?:#|//) ", line, maxsplit=1)
        comment = "".join(comments)
        if not code.strip() and len(comment) <= _LONGEST_LABEL:
            is_the_bug = _introduces_the_bug(comment, default=is_the_bug)
        if not is_the_bug and not re.search(r"\b(?:fails|crashes|raises|throws|\w+Error)\b", comment):
            proposed.append(number)
    return Block(Code(language, (without_prompts("\n".join(lines)),)), frozenset(proposed))


def _is_the_bug(snippet: Snippet, following: Snippet | None) -> bool:
    if re.search(_PRINTED_ERROR, snippet.code) or re.match(_SAYS_IT_FAILS, snippet.after):
        return True
    if following and re.search(_PRINTED_ERROR, following.code) and not re.search(r"(?m)^#", following.before):
        return True
    last_sentence = prose.sentences(snippet.before.strip()[-_LONGEST_LEAD:])[-1]
    return _introduces_the_bug(last_sentence, default=_introduces_the_bug(snippet.heading, default=False))


def _introduces_the_bug(text: str, *, default: bool) -> bool:
    """The last word that tells decides: "This fails today, so we will write" introduces a plan."""
    as_the_bug = [match.start() for match in _AS_THE_BUG.finditer(text)]
    as_the_plan = [match.start() for match in _AS_THE_PLAN.finditer(text)]
    if not as_the_bug and not as_the_plan:
        return default
    return max(as_the_bug, default=-1) > max(as_the_plan, default=-1)
