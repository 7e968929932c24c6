"""The files and lines that an issue cites, and whether they exist."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from apiproof.issues.issue import Issue
from apiproof.packages.scan import files_in
from apiproof.project.project import Project
from apiproof.source.code import language_by_name
from apiproof.support import files
from apiproof.support.text import count

_CITATION = re.compile(
    r"(?P<path>[\w.][\w./()\[\]+-]*\.[A-Za-z]\w{0,7})(?:(?::|#L)(?P<line>\d{1,9})(?:[-\u2013]L?(?P<last>\d{1,9}))?)?(?::.*)?"
)
_LINE_IN_WORDS = re.compile(r"(?<=\w)`?,? \(?(?:(?:at|on) )?lines? (?=\d)")
_OTHER_FILES = ".md .json .yaml .yml .toml .txt .ini .cfg .sh .sql .html .css .go .rs .java .rb .c .h .cpp .csv .lock"


def missing(issue: Issue, text: str, project: Project) -> Iterator[tuple[str, str]]:
    """Each citation in the text that leads nowhere, with what is wrong."""
    text = _LINE_IN_WORDS.sub(":", text) if "line" in text else text
    words = re.split(r"[\s`\"'<>|*]+|\]\(", " ".join([chunk for chunk in text.split() if "." in chunk]))
    for word in dict.fromkeys(word.lstrip("([").rstrip(".,;:!?)]").replace("\\", "/") for word in words if "." in word):
        match = _CITATION.fullmatch(word) if len(word) < 300 and "://" not in word else None
        if not match or not _is_a_path(match["path"], bool(match["line"])):
            continue
        found = _locate(match["path"], issue, project)
        wanted = int(match["last"] or match["line"] or 0)
        if not found:
            yield word, "there is no such file"
        elif wanted and wanted > (lines := max(project.remember(_length, path) for path in found)):
            yield word, f"the file has {count(lines, 'line')}"


def _is_a_path(path: str, has_line: bool) -> bool:
    """Not `httpx.get`, `Next.js`, `example.com/a.html` or `React/Next.js`."""
    first, slash, _ = path.partition("/")
    is_file = bool(language_by_name(path)) or os.path.splitext(path)[1].lower() in _OTHER_FILES.split()
    is_brand = re.fullmatch(r"(?:Node|Next|Vue|Nuxt|Three|Express|Chart|D3)\.js", os.path.basename(path))
    is_host = bool(slash) and "." in first.strip(".")
    return is_file and not is_brand and not is_host and (bool(slash) or has_line or not path.endswith(".js"))


def _locate(path: str, issue: Issue, project: Project) -> list[str]:
    """From the root or the issue's folder; else any file whose path ends that way."""
    for folder in (project.root, os.path.dirname(issue.path or f"{project.root}/-")):
        if os.path.exists(whole := os.path.normpath(f"{folder}/{path}")):
            return [whole]
    namesakes = project.remember(_by_name, project.root).get(os.path.basename(path), [])
    return [each for each in namesakes if each.endswith("/" + path.removeprefix("./")) and os.path.exists(each)]


def _by_name(root: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in files_in(root):
        found.setdefault(os.path.basename(path), []).append(path)
    return found


def _length(path: str) -> int:
    text = files.peek(path)
    return text.count("\n") + (not text.endswith("\n") and bool(text))
