"""The programs that a shell command starts, as far as its words tell."""

from __future__ import annotations

import os
import re
import shlex

_WRAPPERS = "sudo env time command exec nohup timeout xargs corepack uvx if then else do while ! { run"
_LAUNCHERS = ("uv", "poetry", "pdm", "pipenv", "pipx")
_HEREDOC = r"""(?m)<<-?\s*['"]?(\w+)['"]?(.*)(\n(?s:.*?)(?:^[ \t]*\1$|\Z))?"""
_LONGEST = 20_000
_DEEPEST = 5


def simple_commands(command: str, depth: int = 0) -> list[list[str]]:
    """Each command's words, less redirections. A heredoc's text is not commands."""
    command = re.sub(_HEREDOC, lambda match: match[2] if match[3] else match[0], command)
    command = re.sub(r"""('[^']*'|"[^"]*")|(?<!\S)#.*|(?<!\S)\d(?=>)|\\\n""", lambda match: match[1] or " ", command)
    if len(command) > _LONGEST or depth > _DEEPEST:
        return []
    inner = [each for text in re.findall(r'"\$\(([^"()]*)\)"', command) for each in simple_commands(text, depth)]
    lexer = shlex.shlex(command, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word.strip("();<>|&\n") or not word:
                commands[-1].append(word)
            elif "<" in word or ">" in word:
                next(lexer, None)
            else:
                commands.append([])
    except ValueError:
        return []
    return inner + [each for words in commands if words for each in _unwrapped(words, depth + 1)]


def program(words: list[str], *, through_launchers: bool = True) -> tuple[str, list[str]]:
    """Its name and arguments. Looks through `sudo`, `X=1`, `python -m`, `uv pip` and `poetry run`."""
    for place, word in enumerate(words):
        name = os.path.basename(word).rstrip("0123456789.")
        leads_on = through_launchers and name in _LAUNCHERS and words[place + 1 : place + 2] in (["pip"], ["run"])
        if not (leads_on or name in ("python", "py", "") or word in _WRAPPERS.split() or "=" in word or word[0] == "-"):
            return name, words[place + 1 :]
    return "", []


def _unwrapped(words: list[str], depth: int) -> list[list[str]]:
    """`sh -c` and `eval` run their arguments."""
    name, arguments = program(words)
    if name in ("sh", "bash", "zsh") and len(arguments) > 1 and re.fullmatch(r"-\w*c", arguments[0]):
        return simple_commands(arguments[1], depth)
    return simple_commands(" ".join(arguments), depth) if name == "eval" and "eval" not in arguments else [words]
