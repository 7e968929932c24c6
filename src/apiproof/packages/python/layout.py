"""The file names that give a Python project its shape."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.support.cache import Inputs

BUILD_FILES = {"pyproject.toml", "setup.py", "setup.cfg"}
CONDA_FILES = ("environment.yml", "environment.yaml")
_MODULE_SUFFIXES = (".py", ".pyi", ".pyx", ".pyw", ".so", ".pyd")


def modules_among(names: list[str]) -> set[str]:
    return {name.partition(".")[0] for name in names if name.endswith(_MODULE_SUFFIXES)}


def is_named_for_requirements(name: str) -> bool:
    return "requirements" in name.lower()


def requirements_files(inputs: Inputs, folder: str, names: list[str]) -> list[str]:
    """The paths, relative to the folder that holds these names, of whatever may list requirements."""
    paths = [name for name in names if is_named_for_requirements(name)]
    if "requirements" in names:
        paths += [f"requirements/{name}" for name in inputs.names(f"{folder}/requirements")]
    return paths
