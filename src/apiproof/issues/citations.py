"""The files and lines that an issue cites, and whether they exist."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property

from apiproof.issues import prose
from apiproof.issues.issue import Issue
from apiproof.packages.scan import files_in
from apiproof.source.code import language_by_name
from apiproof.support import files
from apiproof.support.text import count

# A path, perhaps with a line or a range as in `a.py:1-3` or `a.py#L1`, and then anything after a colon.
_CITATION = re.compile(
    r"(?P<path>[\w.][\w./()\[\]+-]*\.[A-Za-z]\w{0,7})"
    r"(?:(?::|#L)(?P<line>\d{1,9})(?:[-\u2013]L?(?P<last>\d{1,9}))?)?"
    r"(?::.*)?"
)
_LINE_IN_WORDS = re.compile(r"(?<=\w)`?,? \(?(?:(?:at|on) )?lines? (?=\d)")  # the middle of "a.py, at line 3"
_WORD_BREAK = r"[\s`\"'<>|*]+|\]\("
_WORD_LIMIT = 300
_OTHER_SUFFIXES = (
    ".md .json .yaml .yml .toml .txt .ini .cfg .sh .sql .html .css .go .rs .java .rb .c .h .cpp .csv .lock"
)
_BRAND = r"(?:Node|Next|Vue|Nuxt|Three|Express|Chart|D3)\.js"


@dataclass(frozen=True)
class Citation:
    text: str
    path: str
    last_line: int | None  # None if it cites the whole file


def citations_in(issue: Issue) -> list[Citation]:
    """Those in its prose. A path in a fenced block is part of an example."""
    citations = []
    for word in _words_with_a_dot(prose.split(issue.body).prose):
        if len(word) >= _WORD_LIMIT or "://" in word:
            continue
        match = _CITATION.fullmatch(word)
        if match and _is_a_path(match["path"], has_line=bool(match["line"])):
            last_line = match["last"] or match["line"]
            citations.append(Citation(word, match["path"], int(last_line) if last_line else None))
    return citations


def _words_with_a_dot(text: str) -> list[str]:
    """Each one once, without the markup and punctuation around it."""
    # An issue may be long, and these two cheap tests spare the regular expressions most of it.
    if "line" in text:
        text = _LINE_IN_WORDS.sub(":", text)
    text = " ".join(chunk for chunk in text.split() if "." in chunk)
    words = []
    for word in re.split(_WORD_BREAK, text):
        if "." in word:
            words.append(word.lstrip("([").rstrip(".,;:!?)]").replace("\\", "/"))
    return list(dict.fromkeys(words))


def _is_a_path(path: str, *, has_line: bool) -> bool:
    """False for look-alikes: `httpx.get`, `React/Next.js`, `example.com/a.html` and `day.js`."""
    if not language_by_name(path) and os.path.splitext(path)[1].lower() not in _OTHER_SUFFIXES.split():
        return False
    if re.fullmatch(_BRAND, os.path.basename(path)):
        return False
    if "/" in path:
        starts_with_host = "." in path.partition("/")[0].strip(".")
        return not starts_with_host
    return has_line or not path.endswith(".js")


class CitationChecker:
    """Checks citations against one project. It lists the project's files, and reads each, at most once."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._line_counts: dict[str, int] = {}

    def fault(self, citation: Citation, issue: Issue) -> str | None:
        paths = self._locate(citation.path, issue)
        if not paths:
            return "there is no such file"
        if citation.last_line:
            longest = max(self._line_count(path) for path in paths)
            if citation.last_line > longest:
                return f"the file has {count(longest, 'line')}"
        return None

    def _locate(self, cited: str, issue: Issue) -> list[str]:
        """The file at that path from the root or from the issue's folder, or else all whose paths end that way."""
        folders = [self._root]
        if issue.path:
            folders.append(os.path.dirname(issue.path))
        for folder in folders:
            path = os.path.normpath(f"{folder}/{cited}")
            if os.path.exists(path):
                return [path]
        ending = "/" + cited.removeprefix("./")
        namesakes = self._paths_by_name.get(os.path.basename(cited), [])
        return [path for path in namesakes if path.endswith(ending) and os.path.exists(path)]

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in files_in(self._root):
            paths.setdefault(os.path.basename(path), []).append(path)
        return paths

    def _line_count(self, path: str) -> int:
        if path not in self._line_counts:
            text = files.peek(path)
            if text and not text.endswith("\n"):
                text += "\n"
            self._line_counts[path] = text.count("\n")
        return self._line_counts[path]
