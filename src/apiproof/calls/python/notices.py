"""What a definition or a module says of its own end: that it is deprecated, or that it can no longer be imported."""

from __future__ import annotations

import ast
import re

from apiproof.calls.python.syntax import AnyFunction, arguments, callee, last_word, string_value, variable_name

GAP = "…"  # stands for a part of a message that is only known at run time
_LONGEST_ADVICE = 200
_DECORATOR = re.compile(r"_*(?:deprecated|deprecated?_(?:func|function|method|class|api))", re.IGNORECASE)
_OPTION_OF_A_PARTIAL_DEPRECATION = re.compile(r"arg|param|kw|pending|condition|_if$")
_OPTION_WITH_A_REPLACEMENT = re.compile(r"alternative|replace|instead|new_name|use$")
_WARNING_HELPER = re.compile(r"_*(?:warn_deprecat(?:ed|ion)|(?:issue_|emit_)?deprecation_warn(?:ing)?)")
_CATEGORY = re.compile(r"(?<!Pending)Deprecat|RemovedIn")
_SAYS_SO = re.compile(r"deprecated|will be removed", re.IGNORECASE)
_ONLY_ABOUT_CALLING_IT = re.compile(r"directly|instantiat|construct", re.IGNORECASE)
_PREAMBLE = ast.Import | ast.ImportFrom | ast.Assign | ast.AnnAssign | ast.Expr


def deprecation_of_function(function: AnyFunction) -> str | None:
    """The advice, which may be empty. None if it is not deprecated."""
    advice = _from_decorators(function.decorator_list)
    if advice is not None:
        return advice
    for index, statement in enumerate(function.body):
        if not isinstance(statement, _PREAMBLE):
            break
        if (advice := _from_statement(statement, function.body[:index])) is not None:
            return advice
    return None


def deprecation_of_class(cls: ast.ClassDef) -> str | None:
    advice = _from_decorators(cls.decorator_list)
    if advice is not None:
        return advice
    constructors = [node for node in cls.body if isinstance(node, AnyFunction) and node.name in ("__init__", "__new__")]
    for constructor in constructors:
        is_overload = any(last_word(decorator) == "overload" for decorator in constructor.decorator_list)
        advice = None if is_overload else deprecation_of_function(constructor)
        if advice is not None and not _ONLY_ABOUT_CALLING_IT.search(advice):
            return advice
    return None


def deprecation_of_module(tree: ast.Module) -> str | None:
    for statement in tree.body:
        if (advice := _from_statement(statement, tree.body)) is not None:
            return advice
    return None


def refusal_of_module(tree: ast.Module) -> str | None:
    """The message of a `raise` that every import of it runs into. None if there is none."""
    for statement in tree.body:
        if isinstance(statement, ast.Raise) and isinstance(statement.exc, ast.Call):
            return as_advice(" ".join(text_of(argument, tree.body) for argument in statement.exc.args[:1]))
    return None


def is_deprecation_warning(call: ast.Call, message: str) -> bool:
    function = last_word(call.func)
    if any(keyword.arg == "pending" for keyword in call.keywords):
        return False
    if function != "warn":
        return bool(_WARNING_HELPER.fullmatch(function))
    categories = " ".join(last_word(getattr(argument, "func", argument)) for argument in arguments(call))
    return "Pending" not in categories and bool(_CATEGORY.search(categories) or _SAYS_SO.search(message))


def as_advice(message: str) -> str:
    """On one line, and short. Of a long message, the sentences that say what to do are kept."""
    message = " ".join(message.split())
    if not re.search(r"\w", message):
        return ""
    sentences = re.split(r"(?<=[.!]) (?=[A-Z`])", message)
    helpful = [sentence for sentence in sentences if re.search(r"(?i)\buse\b|instead|moved|renamed|install", sentence)]
    if len(message) > _LONGEST_ADVICE and helpful:
        message = " ".join(helpful)
    if len(message) > _LONGEST_ADVICE:
        return f"{message[:_LONGEST_ADVICE].rpartition(' ')[0]} {GAP}"
    return message


def _from_decorators(decorators: list[ast.expr]) -> str | None:
    for decorator in decorators:
        words = callee(decorator)
        if not words or not _DECORATOR.fullmatch(words[-1]):
            continue
        if not isinstance(decorator, ast.Call):
            return ""
        if not any(_OPTION_OF_A_PARTIAL_DEPRECATION.search(keyword.arg or "") for keyword in decorator.keywords):
            return _advice_in(decorator, [])
    return None


def _from_statement(statement: ast.stmt, block: list[ast.stmt]) -> str | None:
    if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Call):
        return None
    if "warn" not in last_word(statement.value.func):
        return None
    advice = _advice_in(statement.value, block)
    return advice if is_deprecation_warning(statement.value, advice) else None


def _advice_in(call: ast.Call, block: list[ast.stmt]) -> str:
    for keyword in call.keywords:
        replacement = string_value(keyword.value)
        if replacement and _OPTION_WITH_A_REPLACEMENT.search(keyword.arg or ""):
            return as_advice(replacement if replacement.endswith(".") else f"Use {replacement} instead.")
    texts = [text_of(argument, block) for argument in arguments(call)]
    return as_advice(max((text for text in texts if " " in text), key=len, default=""))


def text_of(node: ast.expr, block: list[ast.stmt]) -> str:
    """A message as far as it is spelled out, there or in an assignment in the block."""
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part, block) for part in node.values)
    if isinstance(node, ast.FormattedValue) and isinstance(node.value, ast.Name):
        return text_of(node.value, block)
    if isinstance(node, ast.BinOp):
        left = text_of(node.left, block)
        return left + text_of(node.right, block) if isinstance(node.op, ast.Add) else re.sub(r"%[sr]", GAP, left)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "format":
        return re.sub(r"\{[^{}]*\}", GAP, text_of(node.func.value, block))
    if isinstance(node, ast.Call) and node.args:  # such as `DeprecationWarning("…")`
        return text_of(node.args[0], block)
    if isinstance(node, ast.Name):
        for statement in block:
            if isinstance(statement, ast.Assign) and variable_name(statement.targets[0]) == node.id:
                return text_of(statement.value, [])
    return string_value(node) or GAP
