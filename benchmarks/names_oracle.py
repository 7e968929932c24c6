"""Runs in an environment under test, and prints what its interpreter finds in a package. Python 3.8 and later."""

import importlib
import inspect
import json
import pkgutil
import sys
import types
import warnings

CALLED = (type, types.FunctionType, types.MethodType, types.BuiltinFunctionType)
NOT_THE_LIBRARY = {"tests", "test", "conftest", "setup", "distutils", "f2py", "examples", "testing"}


def modules(top):
    found = [importlib.import_module(top)]
    for module in found:
        for info in pkgutil.iter_modules(vars(module).get("__path__", [])):
            if not info.name.startswith("_") and info.name not in NOT_THE_LIBRARY:
                try:
                    found.append(importlib.import_module(f"{module.__name__}.{info.name}"))
                except BaseException:
                    continue
    return [module for module in dict.fromkeys(found) if module.__name__.partition(".")[0] == top]


def get(owner, name):
    try:
        return True, getattr(owner, name)
    except (AttributeError, ImportError):
        return False, None
    except BaseException:
        return None, None


def parameters(thing):
    try:
        return list(inspect.signature(thing, follow_wrapped=False).parameters.values())
    except BaseException:
        return None


def listing(top):
    """[module, names, keyword, whether it is public]. Public: in `__all__`, or with none, not another package's."""

    def is_own(value):
        home = value.__name__ if issubclass(type(value), type(sys)) else get(value, "__module__")[1] or top
        return str(home).partition(".")[0] == top

    def below(module, names, value, is_public):
        yield [module, names, "", is_public]
        if issubclass(type(value), CALLED):
            named = (it for it in parameters(value) or () if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY))
            yield from ([module, names, it.name, is_public and it.name != "self"] for it in named)

    for module in modules(top):
        yield [module.__name__, [], "", True]
        exported = vars(module).get("__all__")
        for name in sorted({*dir(module), *map(str, exported or ())}):
            exists, value = get(module, name)
            if exists and name.isidentifier():
                is_public = name[0] != "_" and (name in exported if exported else is_own(value))
                yield from below(module.__name__, [name], value, is_public)
                if (
                    issubclass(type(value), type)
                    and is_own(value)
                    and (is_public or value.__module__ == module.__name__)
                ):
                    for member in dir(value):
                        has, inner = get(value, member)
                        if has and not member.startswith("__"):
                            yield from below(module.__name__, [name, member], inner, is_public and member[0] != "_")


def exists(module, names, keyword):
    """None if the interpreter cannot tell."""
    try:
        value = importlib.import_module(module)
    except ModuleNotFoundError as error:
        return False if f"{module}.".startswith(f"{error.name}.") else None
    except BaseException:
        return None
    for place, name in enumerate(names):
        has, value = get(value, name)
        if not has:
            return has if place or has is None else exists(f"{module}.{name}", names[1:], keyword)
    found = parameters(value) if keyword else []
    if found is None or any(it.kind == it.VAR_KEYWORD for it in found):
        return None
    return not keyword or any(it.name == keyword and it.kind != it.POSITIONAL_ONLY for it in found)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    question = json.load(sys.stdin)
    result, sys.stdout = sys.stdout, sys.stderr
    answer = list(listing(question)) if isinstance(question, str) else [exists(*each[:3]) for each in question]
    json.dump(answer, result)
