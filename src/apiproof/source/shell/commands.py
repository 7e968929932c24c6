"""The programs that a shell command starts, as far as its words tell."""

from __future__ import annotations

import os
import re
import shlex

# Words that may stand before a program's name.
_WRAPPERS = ("sudo", "env", "time", "command", "exec", "nohup", "timeout", "xargs", "corepack", "uvx", "run")
_SHELL_KEYWORDS = ("if", "then", "else", "do", "while", "!", "{")
_LAUNCHERS = ("uv", "poetry", "pdm", "pipenv", "pipx")
_SHELLS = ("sh", "bash", "zsh")
_POWERSHELLS = ("pwsh", "powershell")

_OPERATOR_CHARACTERS = "();<>|&\n"
_HEREDOC = r"""(?m)<<-?\s*['"]?(\w+)['"]?(?P<rest_of_line>.*)(?P<body>\n(?s:.*?)(?:^[ \t]*\1$|\Z))?"""
# Outside quotes: a comment, the 2 of `2>`, or a backslash that continues the line.
_QUOTED_OR_NOISE = r"""(?P<quoted>'[^']*'|"[^"]*")|(?<!\S)#.*|(?<!\S)\d(?=>)|\\\n"""
_QUOTED_SUBSTITUTION = r'"\$\(([^"()]*)\)"'
_LONGEST_COMMAND = 20_000
_DEEPEST_NESTING = 5


def simple_commands(command: str, depth: int = 0) -> list[list[str]]:
    """The words of each command, without redirections and heredocs. There are none if the line cannot be read."""
    command = re.sub(_HEREDOC, _without_heredoc, command)
    command = re.sub(_QUOTED_OR_NOISE, lambda match: match["quoted"] or " ", command)
    if len(command) > _LONGEST_COMMAND or depth > _DEEPEST_NESTING:
        return []
    try:
        outer_commands = _split(command)
    except ValueError:
        return []
    commands = []
    for substitution in re.findall(_QUOTED_SUBSTITUTION, command):
        commands += simple_commands(substitution, depth)
    for words in outer_commands:
        script = _script_run_by(words)
        if script is None:
            commands.append(words)
        else:
            commands += simple_commands(script, depth + 1)
    return commands


def program(words: list[str], *, through_launchers: bool = True) -> tuple[str, list[str]]:
    """Its name without a version, and its arguments. Looks through `sudo`, `X=1`, `python -m`, `uv pip`, `uv run`."""
    for index, word in enumerate(words):
        name = os.path.basename(word).rstrip("0123456789.")
        if name in ("python", "py", "") or _may_precede_program(word):
            continue
        if through_launchers and name in _LAUNCHERS and words[index + 1 : index + 2] in (["pip"], ["run"]):
            continue
        return name, words[index + 1 :]
    return "", []


def _may_precede_program(word: str) -> bool:
    return word in _WRAPPERS or word in _SHELL_KEYWORDS or "=" in word or word.startswith("-")


def _without_heredoc(match: re.Match[str]) -> str:
    if not match["body"]:  # such as `1<<2`
        return match[0]
    return match["rest_of_line"]


def _split(command: str) -> list[list[str]]:
    """Split at operators such as `&&`. Raises ValueError if a quote is not closed."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=_OPERATOR_CHARACTERS)
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    commands: list[list[str]] = [[]]
    for word in lexer:
        is_operator = bool(word) and not word.strip(_OPERATOR_CHARACTERS)
        if not is_operator:
            commands[-1].append(word)
        elif "<" in word or ">" in word:
            next(lexer, None)  # the file of the redirection
        else:
            commands.append([])
    return [words for words in commands if words]


def _script_run_by(words: list[str]) -> str | None:
    """What `sh -c`, `pwsh -c` or `eval` would run."""
    name, arguments = program(words)
    if name in _SHELLS and len(arguments) > 1 and re.fullmatch(r"-\w*c", arguments[0]):
        return arguments[1]
    if name.lower() in _POWERSHELLS:
        for index, argument in enumerate(arguments):
            if argument.lower() in ("-c", "-command"):
                return " ".join(arguments[index + 1 :])
    if name.lower() in ("eval", "iex", "invoke-expression") and "eval" not in arguments:
        return " ".join(arguments)
    return None
