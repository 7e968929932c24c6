"""Runs in an environment under test, and prints what its interpreter finds in a package. Python 3.8 and later.

Given a package's name on standard input, it lists rows of [module, names, keyword, whether it is public]. Given such
rows, it says of each whether it exists. Importing or touching anything may raise anything, even SystemExit.
"""

import importlib
import inspect
import json
import pkgutil
import sys
import types
import warnings
from collections import deque

CALLABLE_TYPES = (type, types.FunctionType, types.MethodType, types.BuiltinFunctionType)
NOT_THE_LIBRARY = {"tests", "test", "conftest", "setup", "distutils", "f2py", "examples", "testing"}


def is_really(value, kinds):
    """Unlike isinstance, this does not ask a lazy proxy for its `__class__`, which would run its code."""
    return issubclass(type(value), kinds)


def public_modules(package):
    modules = {}  # as an ordered set, since one module may be importable under several names
    waiting = deque([importlib.import_module(package)])
    while waiting:
        module = waiting.popleft()
        modules[module] = None
        waiting.extend(public_submodules(module))
    return [module for module in modules if module.__name__.partition(".")[0] == package]


def public_submodules(module):
    submodules = []
    for info in pkgutil.iter_modules(vars(module).get("__path__", [])):
        if info.name.startswith("_") or info.name in NOT_THE_LIBRARY:
            continue
        try:
            submodules.append(importlib.import_module(f"{module.__name__}.{info.name}"))
        except BaseException:
            continue
    return submodules


def get_attribute(owner, name):
    """Whether it exists, or None if the interpreter cannot tell; and its value."""
    try:
        return True, getattr(owner, name)
    except (AttributeError, ImportError):
        return False, None
    except BaseException:
        return None, None


def parameters_of(value):
    try:
        return list(inspect.signature(value, follow_wrapped=False).parameters.values())
    except BaseException:
        return None


def belongs_to(package, value):
    if is_really(value, types.ModuleType):
        home = value.__name__
    else:
        _, home = get_attribute(value, "__module__")
    return str(home or package).partition(".")[0] == package


def rows_of_package(package):
    for module in public_modules(package):
        yield [module.__name__, [], "", True]
        yield from rows_of_module(package, module)


def rows_of_module(package, module):
    """A name is public if it is in `__all__`, or, with no `__all__`, if it is not another package's."""
    exported = vars(module).get("__all__")
    for name in sorted({*dir(module), *map(str, exported or ())}):
        exists, value = get_attribute(module, name)
        if not exists or not name.isidentifier():
            continue
        if name.startswith("_"):
            is_public = False
        elif exported:
            is_public = name in exported
        else:
            is_public = belongs_to(package, value)
        yield from rows_of_value(module.__name__, [name], value, is_public)
        is_own_class = is_really(value, type) and belongs_to(package, value)
        if is_own_class and (is_public or value.__module__ == module.__name__):
            yield from rows_of_members(module.__name__, name, value, is_public)


def rows_of_members(module_name, class_name, cls, is_public):
    for name in dir(cls):
        exists, value = get_attribute(cls, name)
        if exists and not name.startswith("__"):
            yield from rows_of_value(module_name, [class_name, name], value, is_public and not name.startswith("_"))


def rows_of_value(module_name, names, value, is_public):
    yield [module_name, names, "", is_public]
    if not is_really(value, CALLABLE_TYPES):
        return
    for parameter in parameters_of(value) or ():
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            yield [module_name, names, parameter.name, is_public and parameter.name != "self"]


def use_exists(module_name, names, keyword):
    """None if the interpreter cannot tell."""
    try:
        value = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        is_itself_missing = f"{module_name}.".startswith(f"{error.name}.")
        return False if is_itself_missing else None
    except BaseException:
        return None
    for position, name in enumerate(names):
        if type(value).__name__ == "APIRemovedInV1Proxy":  # openai's has every attribute, and each raises when called
            return None
        exists, value = get_attribute(value, name)
        if exists is False and position == 0:  # it may be a submodule that is not imported yet
            return use_exists(f"{module_name}.{name}", names[1:], keyword)
        if not exists:
            return exists
    return takes_keyword(value, keyword) if keyword else True


def takes_keyword(value, keyword):
    parameters = parameters_of(value)
    if parameters is None or any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return any(parameter.name == keyword and parameter.kind != parameter.POSITIONAL_ONLY for parameter in parameters)


def main():
    warnings.simplefilter("ignore")
    question = json.load(sys.stdin)
    output, sys.stdout = sys.stdout, sys.stderr  # a package may print as it is imported
    if isinstance(question, str):
        json.dump(list(rows_of_package(question)), output)
    else:
        json.dump([use_exists(module_name, names, keyword) for module_name, names, keyword, *_ in question], output)


if __name__ == "__main__":
    main()
