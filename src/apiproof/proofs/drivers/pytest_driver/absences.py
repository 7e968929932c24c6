"""After the tests, asks the package for each name that the proof used. What it refuses is missing from this version."""

from __future__ import annotations

import sys
import warnings
from importlib import import_module
from types import ModuleType

_MOST = 50


def absences(names: list[tuple[str, list[str]]], modules: list[str]) -> dict[str, str]:
    """Each absent dotted name, with the error. Only modules and classes are asked, since an instance's state varies."""
    found: dict[str, str] = {}
    warnings.simplefilter("ignore")
    for module, words in names:
        dotted = ".".join([module, *words])
        own = next((each for each in modules if f"{dotted}.".startswith(f"{each}.") and each in sys.modules), None)
        if own and len(found) < _MOST:
            found.update(_first_absent(own, dotted[len(own) :].split(".")[1:], module))
    return found


def _first_absent(name: str, words: list[str], imported: str) -> dict[str, str]:
    owner: object = sys.modules[name]
    for word in words:
        name = f"{name}.{word}"
        if not isinstance(owner, (ModuleType, type)):
            break
        try:
            owner = _member(owner, name, is_module=f"{imported}.".startswith(f"{name}."))
        except (AttributeError, ImportError) as error:
            return {name: f"{type(error).__name__}: {error}"} if _is_about(error, name) else {}
        except Exception:
            break
    return {}


def _member(owner: object, name: str, is_module: bool) -> object:
    if is_module:
        return import_module(name)
    try:
        return getattr(owner, name.rpartition(".")[2])
    except AttributeError as error:
        if not isinstance(owner, ModuleType):
            raise
        try:
            return import_module(name)
        except ModuleNotFoundError as other:
            raise (error if _is_about(other, name) else other) from None


def _is_about(error: BaseException, name: str) -> bool:
    """Not an optional dependency that is not installed, which says nothing about the version."""
    if isinstance(error, ModuleNotFoundError):
        return error.name == name
    is_caused = isinstance(error.__cause__ or error.__context__, ImportError) and not isinstance(error, AttributeError)
    return not is_caused and name.rpartition(".")[2] in str(error) and "pip install" not in str(error)
