"""The code that an issue shows, and which of its lines the issue proposes."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from apiproof.issues import prose, quoting
from apiproof.issues.issue import Issue
from apiproof.issues.prose import Snippet
from apiproof.source.code import PYTHON, Code, language_by_name
from apiproof.source.python.references import parse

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


@dataclass(frozen=True)
class Block:
    code: Code
    proposed_lines: frozenset[int]  # not those that are quoted as the bug, nor a diff's context


def blocks_in(issue: Issue) -> list[Block]:
    """Those in a language that we read."""
    parts = prose.split(issue.body)
    snippets = [*parts.fenced, *parts.indented()]
    blocks = []
    for snippet, following in zip(snippets, [*snippets[1:], None], strict=False):
        language = language_of(snippet)
        if not language:
            continue
        if snippet.label in _DIFF_LABELS:
            blocks.append(_block_of_diff(snippet.code, language))
        else:
            blocks.append(_block_of_code(snippet, language, quoting.is_the_bug(snippet, following)))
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
    if not is_readable(Code(language, (text,))):
        lines = [line for line in lines if line.startswith("+")]
        text = textwrap.dedent("\n".join(line[1:] for line in lines))
    added = [number for number, line in enumerate(lines, 1) if line.startswith("+")]
    return Block(Code(language, (text,)), frozenset(added))


def is_readable(code: Code) -> bool:
    return code.language != PYTHON or parse(code.text) is not None


def _block_of_code(snippet: Snippet, language: str, is_the_bug: bool) -> Block:
    lines = snippet.code.split("\n")
    if any(line.startswith(">>> ") for line in lines):  # the other lines are output
        lines = [line for line in lines if line.startswith((">>> ", "... "))]
    proposed = quoting.proposed_lines(lines, is_the_bug)
    return Block(Code(language, (without_prompts("\n".join(lines)),)), frozenset(proposed))
