import importlib
import inspect


def fixup_module_metadata(name, namespace):
    assert namespace["__name__"] == name


def find_current_module():
    return importlib.import_module(inspect.stack()[1].frame.f_globals["__name__"])


def fill(module):
    for name in "cG":
        setattr(module, name, 1)
