"""The checks that the gate can apply: a dotted name, a keyword argument or a command prefix. None is a regex."""

from __future__ import annotations

import os
import re

from apiproof.lessons.lesson import Lesson
from apiproof.packages.package import Package
from apiproof.source.code import PYPI, Code
from apiproof.source.reference import INSTANCE, Reference, is_ignored

_CLAUSE = r" *(==|!=|>=|<=|>|<|~=|) *v?(\d{1,9}(?:\.\d{1,9}){0,5})(\.\*|) *"
_FORMS = {
    "name": r"(?:@[\w.-]+/)?\w[\w./-]{0,200}",
    "keyword": r"[\w$]{1,100}",
    "prefix": r"[\w./@:=+,-]+(?: [\w./@:=+,-]+){0,20}",
}


def fault_in(check: dict[str, str], versions: str) -> str | None:
    if versions and not all(re.fullmatch(_CLAUSE, clause) for clause in versions.split(",")):
        return "versions must be like >=0.28,<1 or ==2.*"
    given = [key for key in _FORMS if key in check]
    if not given:
        is_known = set(check) in (set(), {"command"}, {"proof", "suffix"})
        return None if is_known else "its check is no pattern (name, keyword or prefix), proof or command"
    if set(check) != {*given, "flag", "pass"} or not (check["flag"].strip() and check["pass"].strip()):
        return "a pattern needs an example to flag and one to pass, and nothing else"
    if "prefix" in given and given[1:]:
        return "a pattern is about code or about a command, not both"
    wrong = next((key for key in given if not re.fullmatch(_FORMS[key], check[key])), None)
    return wrong and f"the pattern's {wrong} must be plain text, and no regular expression"


def covers(lesson: Lesson, package: Package) -> bool:
    """Where the lesson names versions and the installed one is unknown, it does not."""
    if not any(map(package.is_called, lesson.packages)):
        return False
    return not lesson.versions or all(_fits(package.version or "", it) for it in lesson.versions.split(","))


def _fits(version: str, clause: str) -> bool:
    release, wanted = re.match(r"v?(\d{1,9}(?:\.\d{1,9})*)", version), re.fullmatch(_CLAUSE, clause)
    if not release or not wanted:
        return False
    bound = [int(number) for number in wanted[2].split(".")]
    have = [int(number) for number in release[1].split(".")] + [0] * 6
    if wanted[1] == "~=":
        return have[: len(bound)] >= bound and have[: len(bound) - 1] == bound[:-1]
    have, bound = (have[: len(bound)], bound) if wanted[3] or not wanted[1] else (have[:6], (bound + [0] * 6)[:6])
    order = "=" if have == bound else "<" if have < bound else ">"
    return order != "=" if wanted[1] == "!=" else order in (wanted[1] or "=")


def reaches(lesson: Lesson, file: str) -> bool:
    """`file` is from the root. A path is a folder, a file or a glob."""
    if not lesson.paths:
        return True
    from fnmatch import fnmatchcase

    paths = map(os.path.normpath, lesson.paths)
    return any(f"{file}/".startswith(f"{it}/") or fnmatchcase(file, it.replace("**/", "*")) for it in paths)


def in_code(check: dict[str, str], code: Code, modules: set[str]) -> list[Reference]:
    """`modules` are the import names of the lesson's packages."""
    name, keyword = check.get("name", ""), check.get("keyword", "")
    if "prefix" in check or (code.parts and (keyword or name.rpartition(".")[2]) not in code.text):
        return []
    if code.ecosystem == PYPI:
        found = [it for it in code.references() if it.keyword == keyword and _is_named(it, name, modules)]
    else:
        from apiproof.source.javascript import references as javascript_references

        found = javascript_references.uses(
            name, keyword, code.text, [it for it in code.imports() if _is_of(it.module, modules)]
        )
    lines = code.text.split("\n") if found and code.parts else []
    return [it for it in found if not any(map(is_ignored, lines[it.line - 1 : it.line]))]


def _is_of(specifier: str, modules: set[str]) -> bool:
    return any(f"{specifier}/".startswith(f"{module}/") for module in modules)


def _is_named(reference: Reference, name: str, modules: set[str]) -> bool:
    dotted = reference.dotted.replace(f".{INSTANCE}", "")
    if not name:
        return any(f"{dotted}.".startswith(f"{module}.") for module in modules)
    return dotted == name or (not reference.settled and dotted.startswith(f"{name}."))


def in_command(prefix: str, commands: list[list[str]]) -> bool:
    """`pip install` is also `sudo python -m pip install`, and not `uv pip install`."""
    from apiproof.source.shell import commands as shell

    name, arguments = shell.program(prefix.split(), through_launchers=False)
    found = (shell.program(words, through_launchers=False) for words in commands)
    return any(own == name and rest[: len(arguments)] == arguments for own, rest in found)
