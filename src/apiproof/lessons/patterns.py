"""Where a lesson applies, and what breaks its pattern: a dotted name, a keyword argument or a command prefix.

A pattern is plain text, never a regular expression, so a lesson from someone else cannot make a hook slow.
"""

from __future__ import annotations

import os
import re
from itertools import zip_longest

from apiproof.lessons.lesson import Lesson
from apiproof.packages.package import Package
from apiproof.source.code import NPM, PYPI, Code
from apiproof.source.reference import INSTANCE, Reference, is_ignored

_PATTERN_FORMS = {
    "name": r"(?:@[\w.-]+/)?\w[\w./-]{0,200}",
    "keyword": r"[\w$]{1,100}",
    "prefix": r"[\w./@:=+,-]+(?: [\w./@:=+,-]+){0,20}",
}
_KEYS_OF_OTHER_CHECKS: tuple[set[str], ...] = (set(), {"command"}, {"proof", "suffix"})

_CLAUSE = r" *(?P<operator>==|!=|>=|<=|>|<|~=|) *v?(?P<release>\d{1,9}(?:\.\d{1,9}){0,5})(?P<wildcard>\.\*|) *"
_VERSION = r"v?(?:(?P<epoch>\d{1,9})!)?(?P<release>\d{1,9}(?:\.\d{1,9})*)(?P<suffix>[^+]*)"
_PEP_440_SUFFIX = (
    r"(?i)(?P<pre>[-_.]?(?:alpha|beta|preview|pre|a|b|c|rc)[-_.]?\d*)?"
    r"(?P<post>-\d+|[-_.]?(?:post|rev|r)[-_.]?\d*)?"
    r"(?:[-_.]?dev[-_.]?\d*)?"
)
_BEFORE, _SAME, _AFTER = -1, 0, 1
_ORDERS_ALLOWED = {
    "": (_SAME,),
    "==": (_SAME,),
    "!=": (_BEFORE, _AFTER),
    "<": (_BEFORE,),
    "<=": (_BEFORE, _SAME),
    ">": (_AFTER,),
    ">=": (_SAME, _AFTER),
    "~=": (_SAME, _AFTER),
}


def problem_in(check: dict[str, str], versions: str) -> str | None:
    """What is wrong with the form of a lesson's check or of its versions, if anything."""
    if versions and not all(re.fullmatch(_CLAUSE, clause) for clause in versions.split(",")):
        return "versions must be like >=0.28,<1 or ==2.*"
    pattern_keys = [key for key in _PATTERN_FORMS if key in check]
    if not pattern_keys:
        if set(check) in _KEYS_OF_OTHER_CHECKS:
            return None
        return "its check is no pattern (name, keyword or prefix), proof or command"
    if set(check) != {*pattern_keys, "flag", "pass"} or not check["flag"].strip() or not check["pass"].strip():
        return "a pattern needs an example to flag and one to pass, and nothing else"
    if "prefix" in pattern_keys and len(pattern_keys) > 1:
        return "a pattern is about code or about a command, not both"
    for key in pattern_keys:
        if not re.fullmatch(_PATTERN_FORMS[key], check[key]):
            return f"the pattern's {key} must be plain text, and no regular expression"
    return None


def covers(lesson: Lesson, package: Package) -> bool:
    """Whether the lesson is about this package. If it names versions and the installed one is unknown, it is not."""
    if not any(map(package.is_called, lesson.packages)):
        return False
    if not lesson.versions:
        return True
    return all(_satisfies(package, clause) for clause in lesson.versions.split(","))


def _satisfies(package: Package, clause_text: str) -> bool:
    """Answers as `packaging` does, which a hook has no time to load. npm's pre-releases follow the same rules.

    So 2.0.0rc1 satisfies `>=1` and `==2.*`, but neither `>=2` nor `<2`. A clause with no operator is a prefix.
    """
    version = re.match(_VERSION, package.version or "")
    clause = re.fullmatch(_CLAUSE, clause_text)
    if not version or not clause:
        return False
    order_in_release = _order_in_release(version["suffix"], package.ecosystem)
    if order_in_release is None:
        return False
    operator = clause["operator"]
    installed = _numbers(version["epoch"] or "0", version["release"])
    bound = _numbers("0", clause["release"])
    if operator == "~=":
        if _compare(installed[: len(bound) - 1], bound[:-1]) != _SAME:
            return False
    elif clause["wildcard"] or not operator:
        return _compare(installed[: len(bound)], bound) in _ORDERS_ALLOWED[operator]
    order = _compare(installed, bound)
    if order == _SAME and operator not in ("<", ">"):  # these two leave out the bound's own pre- and post-releases
        order = order_in_release
    return order in _ORDERS_ALLOWED[operator]


def _order_in_release(suffix: str, ecosystem: str) -> int | None:
    """Whether a version with this suffix comes before or after the plain release. None if it is no valid version."""
    if not suffix:
        return _SAME
    if ecosystem == NPM:
        return _BEFORE
    parts = re.fullmatch(_PEP_440_SUFFIX, suffix)
    if not parts:
        return None
    if parts["post"] and not parts["pre"]:
        return _AFTER
    return _BEFORE


def _numbers(epoch: str, release: str) -> list[int]:
    return [int(number) for number in (epoch, *release.split("."))]


def _compare(left: list[int], right: list[int]) -> int:
    """Missing numbers count as zeros."""
    for left_number, right_number in zip_longest(left, right, fillvalue=0):
        if left_number < right_number:
            return _BEFORE
        if left_number > right_number:
            return _AFTER
    return _SAME


def covers_path(lesson: Lesson, file: str) -> bool:
    """Whether the file, given from the root, is in the lesson's paths. Each of those is a folder, a file or a glob."""
    if not lesson.paths:
        return True
    from fnmatch import fnmatchcase

    for path in map(os.path.normpath, lesson.paths):
        if _is_under(file, path, "/") or fnmatchcase(file, path.replace("**/", "*")):
            return True
    return False


def in_code(check: dict[str, str], code: Code, modules: set[str]) -> list[Reference]:
    """Where the code breaks the pattern. `modules` are the import names of the lesson's packages."""
    if "prefix" in check:
        return []
    name, keyword = check.get("name", ""), check.get("keyword", "")
    has_text = bool(code.parts)  # code from a scan's cache has only its imports and references
    needed_word = keyword or name.rpartition(".")[2]
    if has_text and needed_word not in code.text:
        return []
    if code.ecosystem == PYPI:
        matches = [use for use in code.references() if use.keyword == keyword and _has_name(use, name, modules)]
    else:
        from apiproof.source.javascript.members import find_uses

        imports = [statement for statement in code.imports() if _is_under_any(statement.module, modules, "/")]
        matches = find_uses(name, keyword, code.text, code.language, imports)
    if not matches or not has_text:
        return matches
    lines = code.text.split("\n")
    return [match for match in matches if not is_ignored("".join(lines[match.line - 1 : match.line]))]


def _has_name(reference: Reference, name: str, modules: set[str]) -> bool:
    """An empty name stands for anything in the modules."""
    dotted = reference.dotted.replace(f".{INSTANCE}", "")
    if not name:
        return _is_under_any(dotted, modules, ".")
    is_import = not reference.settled  # `from a.b import c` uses `a.b`, which has no reference of its own
    return dotted == name or (is_import and _is_under(dotted, name, "."))


def _is_under(name: str, parent: str, separator: str) -> bool:
    return name == parent or name.startswith(parent + separator)


def _is_under_any(name: str, parents: set[str], separator: str) -> bool:
    return any(_is_under(name, parent, separator) for parent in parents)


def in_command(prefix: str, commands: list[list[str]]) -> bool:
    """Whether a command starts with the prefix. `sudo python -m pip install` is `pip install`; `uv pip` is not."""
    from apiproof.source.shell.commands import program

    wanted_name, wanted_arguments = program(prefix.split(), through_launchers=False)
    for words in commands:
        name, arguments = program(words, through_launchers=False)
        if name == wanted_name and arguments[: len(wanted_arguments)] == wanted_arguments:
            return True
    return False
