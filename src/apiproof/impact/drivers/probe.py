"""Answers the questions of `probing.py` inside the project's Python, a line for each, as soon as it is known."""

import sys

del sys.path[0]  # this folder

import ast
import dis
import gc
import importlib
import inspect
import itertools
import json
import os
import re
import traceback
import warnings
from typing import Any, Dict, List, Optional

Reply = Dict[str, Any]
PRESENT: Reply = {"state": "present"}
UNKNOWN: Reply = {"state": "unknown"}
INSTANCE = "()"
NO_SUCH_NAME = "apiproof_no_such_name"
REFUSAL = (
    r"(?:unexpected keyword argument|invalid keyword|positional-only arguments passed as keyword arguments:) '{0}'"
)
REFUSAL += r"|'{0}' is an invalid keyword"
NEEDS_SETTING_UP = ("ImproperlyConfigured", "AppRegistryNotReady")
FAULTS_OF_THE_MACHINE = (MemoryError, ConnectionError, TimeoutError, PermissionError)
MOST_WRAPPERS = 10

failed_imports: Dict[str, Reply] = {}
stand_in_numbers = itertools.count()


def main(questions_file: str, replies_file: str) -> None:
    with open(questions_file, encoding="utf-8") as file:
        questions = json.load(file)
    del sys.argv[1:]
    gc.disable()  # the process is over before a collection would pay
    with open(replies_file, "w", encoding="utf-8") as replies:
        for question in questions:
            replies.write(json.dumps(reply_with_warning(question)) + "\n")
            replies.flush()
    os._exit(0)  # a package may have started a thread


def reply_with_warning(question: Dict[str, Any]) -> Reply:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            exec(question["condition"], {"__name__": "condition"})
            caught.clear()
            reply = reply_to(question)
        except BaseException:
            reply = UNKNOWN
    for warning in caught:
        if warning.filename == __file__ and issubclass(warning.category, (DeprecationWarning, FutureWarning)):
            return {**reply, "warning": f"is deprecated. {warning.message}"}
    return reply


def reply_to(question: Dict[str, Any]) -> Reply:
    module, names, keyword, arguments = (question[key] for key in ("module", "names", "keyword", "arguments"))
    failure = load(module)
    if failure:
        return failure
    value: Any = sys.modules[module]
    for depth, name in enumerate(names):
        if name == INSTANCE:
            return of_instance(value, names, depth + 1, keyword)
        if is_property_of(value, name):
            return PRESENT if depth == len(names) - 1 and not keyword else UNKNOWN
        try:
            if is_a_stand_in(value):
                return {**UNKNOWN, "depth": depth - 1, "stand_in_from": type(value).__module__}
            value = getattr(value, name)
        except Exception as error:
            failure = absence(value, name, error)
            if failure:
                return {**failure, "depth": depth}
            value = sys.modules[f"{value.__name__}.{name}"]
    if question["decorated"]:
        return {**of_decorator(value, names[-1], arguments, question["decorated"]), "depth": len(names)}
    if not keyword:
        return PRESENT
    reply = of_keyword(value, keyword)
    if reply is UNKNOWN and arguments:
        reply = of_declaration(value, keyword, arguments)
    return {**reply, "depth": len(names)}


def load(module: str) -> Optional[Reply]:
    """None if it worked."""
    if module not in failed_imports:
        try:
            importlib.import_module(module)
            return None
        except BaseException as error:
            if type(error).__name__ in NEEDS_SETTING_UP and set_django_up():
                return load(module)
            failed_imports[module] = import_failure(error)
    return failed_imports[module]


def set_django_up() -> bool:
    """Many of its modules, and those built on it, cannot be imported before. False if that has been done."""
    settings = importlib.import_module("django.conf").settings
    if settings.configured:
        return False
    settings.configure(INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth"], SECRET_KEY="-")
    importlib.import_module("django").setup()
    return True


def import_failure(error: BaseException) -> Reply:
    needs_setting_up = type(error).__name__ in NEEDS_SETTING_UP or "INSTALLED_APPS" in str(error)
    if needs_setting_up or isinstance(error, FAULTS_OF_THE_MACHINE):
        return {**UNKNOWN, "error": describe(error)}
    place = ""
    for frame in traceback.extract_tb(error.__traceback__):
        if "-packages/" in frame.filename and frame.name == "<module>":
            place = f"{frame.filename.rpartition('-packages/')[2]}:{frame.lineno}"
    return {"state": "broken", "error": describe(error), "place": place}


def describe(error: BaseException) -> str:
    return re.sub(r" \((?:/[^()]*|unknown location)\)", "", f"{type(error).__name__}: {error}")


def is_property_of(value: Any, name: str) -> bool:
    """Reading one runs code, which may need what only the project sets up."""
    return not inspect.isclass(value) and isinstance(inspect.getattr_static(value, name, None), property)


def is_a_stand_in(value: Any) -> bool:
    """It has every name, and so says nothing about any."""
    return not inspect.ismodule(value) and hasattr(value, NO_SUCH_NAME)


def absence(owner: Any, name: str, error: Exception) -> Optional[Reply]:
    """What it means that the attribute could not be read. None if it is a submodule, which is now loaded."""
    if inspect.ismodule(owner):
        submodule = f"{owner.__name__}.{name}"
        failure = load(submodule)
        if not failure or f"No module named '{submodule}'" not in failure["error"]:
            return failure
        if not isinstance(error, AttributeError) and import_failure(error)["state"] == "unknown":
            return UNKNOWN
    elif not isinstance(error, AttributeError) or inspect.getattr_static(owner, name, None) is not None:
        return UNKNOWN
    says_nothing_more = re.fullmatch(r".* has no attribute '?\w+'?|\w+", str(error))
    return {"state": "missing", "error": "" if says_nothing_more else str(error), "others": dir(owner)}


def of_instance(cls: Any, names: List[str], depth: int, keyword: str) -> Reply:
    if not inspect.isclass(cls) or len(names) != depth + 1:
        return UNKNOWN
    name = names[depth]
    if not keyword and is_set_by_init(cls, name):
        return PRESENT
    if (keyword or not hasattr(cls, name)) and is_in_a_subclass(cls, name):
        return UNKNOWN
    if any(name in vars(base) for base in cls.__mro__):
        if keyword and not inspect.isroutine(getattr(cls, name)):
            return UNKNOWN
        return {**of_keyword(getattr(cls, name), keyword), "depth": len(names)} if keyword else PRESENT
    if may_make_another_class(cls) or may_be_set_on_instance(cls, name):
        return UNKNOWN
    missing = {"state": "missing", "depth": depth, "others": dir(cls)}
    if not answers_for_any_name(cls):
        return missing
    instance = cls()
    if not hasattr(instance, name):
        return missing
    return UNKNOWN if keyword else PRESENT


def is_set_by_init(cls: type, name: str) -> bool:
    for base in cls.__mro__:
        init = inspect.unwrap(vars(base).get("__init__", object))
        steps = dis.get_instructions(init) if is_python(init) else ()
        if any(step.opname == "STORE_ATTR" and step.argval == name for step in steps):
            return True
    return False


def answers_for_any_name(cls: type) -> bool:
    return any("__getattr__" in vars(base) or is_python(vars(base).get("__getattribute__")) for base in cls.__mro__)


def is_in_a_subclass(cls: type, name: str) -> bool:
    subclasses: List[type] = type.__subclasses__(cls)
    for subclass in subclasses:
        if name in vars(subclass) or is_set_by_init(subclass, name) or is_in_a_subclass(subclass, name):
            return True
    return False


def is_python(function: Any) -> bool:
    return inspect.isfunction(function)


def may_make_another_class(cls: Any) -> bool:
    return is_python(cls.__new__) or is_python(type(cls).__call__) or inspect.isabstract(cls)


def may_be_set_on_instance(cls: Any, name: str) -> bool:
    pattern = rf"\bself\.{name} *[:=,]"
    if not answers_for_any_name(cls):  # or else an instance will be asked
        pattern += r"|setattr\(self, [^'\"]|__dict__\.update|__dict__(\[\w.*\])? *=[^=]|vars\(self\)"
    for base in cls.__mro__:
        if name in vars(base).get("__annotations__", ()):
            return True
        path = getattr(sys.modules.get(base.__module__), "__file__", None) or ""
        if path.endswith(".py"):
            with open(path, encoding="utf-8", errors="replace") as file:
                if re.search(pattern, file.read()):
                    return True
    return False


def of_keyword(function: Any, keyword: str) -> Reply:
    """A decorator may rename a keyword that the signature lacks, so only a call can tell.

    The call also has a keyword that nothing takes. So the body never runs, and the error names one of the two.
    """
    if inspect.isclass(function) and is_python(function.__init__):
        if may_make_another_class(function):
            return UNKNOWN
        function = function.__init__
    parameters = parameters_of(innermost(function))
    if parameters is None and not (inspect.isroutine(function) or inspect.isclass(function)):
        return UNKNOWN
    names = [parameter.name for parameter in parameters or [] if parameter.kind != parameter.POSITIONAL_ONLY]
    if any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters or []):
        return UNKNOWN
    if keyword in names:
        return PRESENT
    try:
        function(*stand_ins_for(function), **{keyword: object(), NO_SUCH_NAME: object()})
    except TypeError as error:
        if re.search(REFUSAL.format(keyword), str(error)):
            return {"state": "missing", "others": names}
        if re.search(REFUSAL.format(NO_SUCH_NAME), str(error)):
            return PRESENT
    return UNKNOWN


def of_declaration(function: Any, keyword: str, arguments: str) -> Reply:
    """The keyword is to blame if the error names it."""
    positional, keywords = ast.literal_eval(arguments)
    try:
        function(*positional, **keywords)
    except Exception as error:
        if not re.search(rf"""[`'"]{keyword}[`'"=]""", str(error)):
            return UNKNOWN
        return {"state": "missing", "error": str(error).partition("\n")[0]}
    return PRESENT


def of_decorator(decorator: Any, name: str, arguments: str, parameters: str) -> Reply:
    """It is to blame if the error names it. Any other error may be due to the stand-in, or to a keyword."""
    positional, keywords = ast.literal_eval(arguments or "[], {}")
    function = eval(f"lambda {parameters}: None", {"__name__": "project"})
    function.__name__ = function.__qualname__ = f"function{next(stand_in_numbers)}"
    try:
        (decorator(*positional, **keywords) if arguments else decorator)(function)
    except Exception as error:
        message = str(error).partition("\n")[0]
        if re.search(rf"[@`]{name}\b", message) and not re.search("|".join(["annotat", "hint", *keywords]), message):
            return {"state": "missing", "error": f"cannot be used like this. {message}"}
    return PRESENT


def innermost(function: Any) -> Any:
    """Behind its decorators, also those that do not say what they wrap."""
    for _ in range(MOST_WRAPPERS):
        function = inspect.unwrap(function)
        if not is_python(function) or not function.__code__.co_flags & inspect.CO_VARKEYWORDS:
            break
        enclosed = [cell.cell_contents for cell in function.__closure__ or () if is_python(cell.cell_contents)]
        if len(enclosed) != 1 or enclosed[0] is function:
            break
        function = enclosed[0]
    return function


def parameters_of(function: Any) -> Optional[List[inspect.Parameter]]:
    try:
        return list(inspect.signature(function, follow_wrapped=False).parameters.values())
    except (TypeError, ValueError):
        return None


def stand_ins_for(function: Any) -> List[object]:
    """For the arguments that it cannot be called without."""
    stand_ins = []
    for parameter in parameters_of(function) or []:
        is_positional = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        if is_positional and parameter.default is parameter.empty:
            stand_ins.append(object())
    return stand_ins


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
