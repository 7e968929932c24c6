"""Where pixi, Poetry, Pipenv, Hatch, conda and pyenv-virtualenv keep a project's environment."""

from __future__ import annotations

import os
import re
import sys

from apiproof.packages.python import shared_python
from apiproof.packages.python.layout import CONDA_FILES
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, expand, read_toml, string, strings
from apiproof.support.folders import is_python_environment
from apiproof.support.struct import Struct

_HASH_LENGTH = 8
_LONGEST_PATH = 4096
_CONDA_ROOTS = ("~/.conda", "~/miniconda3", "~/miniforge3", "~/anaconda3", "~/micromamba", "~/.local/share/mamba")
_CACHE = ("XDG_CACHE_HOME", "~/.cache", "~/Library/Caches")
_CONFIG = ("XDG_CONFIG_HOME", "~/.config", "~/Library/Application Support")
_DATA = ("XDG_DATA_HOME", "~/.local/share", "~/Library/Application Support")


class Kept(Struct):
    prefix: str
    reason: str
    yields_to_activated: bool = True  # whether the tool uses an activated environment rather than this one


def kept_for(place: str, names: list[str]) -> Kept | None:
    """`names` are those in the folder."""
    if ".pixi" in names and (prefix := _pixi(place)):
        return Kept(prefix, "pixi made it for the project", yields_to_activated=False)
    if "pyproject.toml" in names and (prefix := _poetry(place)):
        return Kept(prefix, "Poetry keeps it for the project")
    if "Pipfile" in names and (prefix := _pipenv(place)):
        return Kept(prefix, "Pipenv keeps it for the project")
    if ("pyproject.toml" in names or "hatch.toml" in names) and (prefix := _hatch(place)):
        return Kept(prefix, "Hatch keeps it for the project", bool(os.environ.get("HATCH_ENV_ACTIVE")))
    for name in CONDA_FILES:
        if name in names and (prefix := _conda(f"{place}/{name}")):
            return Kept(prefix, f"{name} names it")
    if ".python-version" in names:
        prefix = shared_python.of_pyenv(place)
        if prefix and os.path.isfile(f"{prefix}/pyvenv.cfg"):
            return Kept(prefix, "pyenv selects it for the project")
    return None


def uv_members(home: str) -> list[str]:
    def read(inputs: Inputs) -> list[str]:
        workspace = at(read_toml(inputs, f"{home}/pyproject.toml"), "tool", "uv", "workspace")
        members: set[str] = set()
        for pattern in strings(at(workspace, "members")):
            members.update(expand(inputs, home, pattern))
        for pattern in strings(at(workspace, "exclude")):
            members.difference_update(expand(inputs, home, pattern))
        return sorted(members)

    return cached("uv-members", home, read)


def uv_cache(folder: str) -> str:
    if path := os.environ.get("UV_CACHE_DIR"):
        return os.path.join(folder, path)
    for place in files.upward(folder):
        in_pyproject = _setting(f"{place}/pyproject.toml", "tool", "uv", "cache-dir")
        if path := _setting(f"{place}/uv.toml", "cache-dir") or in_pyproject:
            return os.path.join(place, path)
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # on macOS too
    return _setting(f"{config}/uv/uv.toml", "cache-dir") or f"{cache}/uv"


def hatch_for_script(path: str) -> str:
    return f"{_hatch_data()}/env/virtual/.scripts/{_hatch_id(path)}"


def _pixi(place: str) -> str | None:
    """Where pixi keeps environments elsewhere, `.pixi/envs` is a link to them."""
    store = f"{place}/.pixi/envs"
    names = [os.environ.get("PIXI_ENVIRONMENT_NAME", "default"), "default", *files.names_in(store)]
    return _first_environment([f"{store}/{name}" for name in names])


def _poetry(place: str) -> str | None:
    """Poetry names an environment `<project>-<hash of its folder>-py3.12`, and notes the one in use in envs.toml."""
    cache = _poetry_setting(place, "cache-dir") or f"{_user_folder(*_CACHE)}/pypoetry"
    store = _poetry_setting(place, "virtualenvs", "path") or "{cache-dir}/virtualenvs"
    store = store.replace("{cache-dir}", cache).replace("{project-dir}", place)
    store = os.path.join(place, os.path.expanduser(store))
    if not os.path.isdir(store):
        return None
    folder_hash = _hash_of(place)
    section = files.peek(f"{store}/envs.toml").partition(f"-{folder_hash}")[2]
    release_in_use = section.partition('minor = "')[2].partition('"')[0]
    prefixes = []
    for name in files.names_in(store):
        if f"-{folder_hash}-py" in name and is_python_environment(f"{store}/{name}"):
            prefixes.append(f"{store}/{name}")
    in_use = [prefix for prefix in prefixes if prefix.endswith(f"-py{release_in_use}")]
    return max(in_use or prefixes, key=os.path.getmtime, default=None)


def _poetry_setting(place: str, *keys: str) -> str:
    variable = "_".join(["poetry", *keys]).upper().replace("-", "_")
    config = os.environ.get("POETRY_CONFIG_DIR") or f"{_user_folder(*_CONFIG)}/pypoetry"
    return (
        os.environ.get(variable) or _setting(f"{place}/poetry.toml", *keys) or _setting(f"{config}/config.toml", *keys)
    )


def _pipenv(place: str) -> str | None:
    """Pipenv writes the project's folder into a `.project` file in the environment. A file `.venv` may name it."""
    user_data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"  # on macOS too
    store = os.path.join(place, _expanded(os.environ.get("WORKON_HOME") or f"{user_data}/virtualenvs"))
    if named := files.head(f"{place}/.venv", _LONGEST_PATH).strip():
        return _first_environment([os.path.join(place if "/" in named else store, named)])
    if custom_name := os.environ.get("PIPENV_CUSTOM_VENV_NAME"):
        return _first_environment([f"{store}/{custom_name}"])
    for name in files.names_in(store):
        if files.head(f"{store}/{name}/.project", _LONGEST_PATH).strip() == place:
            return f"{store}/{name}"
    return None


def _hatch(place: str) -> str | None:
    """By default `<store>/<project>/<hash of its folder>/<project>`. Others end in their own name."""
    chosen = os.environ.get("HATCH_ENV") or "default"
    path = (
        os.environ.get("HATCH_ENV_TYPE_VIRTUAL_PATH")
        or _setting(f"{place}/hatch.toml", "envs", chosen, "path")
        or _setting(f"{place}/pyproject.toml", "tool", "hatch", "envs", chosen, "path")
    )
    if path:
        return _first_environment([os.path.join(place, path)])
    store = _setting(_hatch_config(), "dirs", "env", "virtual") or f"{_hatch_data()}/env/virtual"
    store = os.path.normpath(os.path.join(place, _expanded(store)))
    if not os.path.isdir(store):
        return None
    project_id = _hatch_id(place)
    written_name = _setting(f"{place}/pyproject.toml", "project", "name")
    project = re.sub(r"[-_.]+", "-", written_name).lower() or f"{project_id}-unmanaged"
    name = project if chosen == "default" else chosen
    if store == os.path.expanduser("~/.virtualenvs") or files.is_within(store, place):
        return _first_environment([f"{store}/{name}"])
    return _first_environment([f"{store}/{project}/{project_id}/{name}"])


def _hatch_config() -> str:
    return os.environ.get("HATCH_CONFIG") or f"{_user_folder(*_CONFIG)}/hatch/config.toml"


def _hatch_data() -> str:
    data = os.environ.get("HATCH_DATA_DIR") or _setting(_hatch_config(), "dirs", "data")
    return _expanded(data) or f"{_user_folder(*_DATA)}/hatch"


def _hatch_id(path: str) -> str:
    return _hash_of(path.casefold() if sys.platform == "darwin" else path)


def _conda(path: str) -> str | None:
    """The name comes first, as in conda: an exported file's prefix is often that of another machine."""
    text = files.peek(path)
    prefixes = []
    if name := _top_level_value("name", text):
        prefixes += [f"{store}/{name}" for store in _conda_stores()]
        known = files.peek(os.path.expanduser("~/.conda/environments.txt")).splitlines()
        prefixes += [prefix for prefix in known if os.path.basename(prefix) == name]
    if prefix := _top_level_value("prefix", text):
        prefixes.append(os.path.normpath(os.path.join(os.path.dirname(path), _expanded(prefix))))
    return _first_environment(prefixes)


def _conda_stores() -> list[str]:
    stores = []
    for variable in ("CONDA_ENVS_PATH", "CONDA_ENVS_DIRS"):
        stores += os.environ.get(variable, "").split(os.pathsep)
    roots = [os.environ.get("MAMBA_ROOT_PREFIX"), os.path.dirname(os.path.dirname(os.environ.get("CONDA_EXE", "")))]
    stores += [f"{root}/envs" for root in [*roots, *_CONDA_ROOTS] if root]
    return [_expanded(store) for store in stores if store]


def _top_level_value(key: str, text: str) -> str:
    """Of a YAML file, for which a hook has no parser."""
    line = re.search(rf"(?m)^{key}:(.*)", text)
    return line[1].partition(" #")[0].strip().strip("'\"") if line else ""


def _first_environment(prefixes: list[str]) -> str | None:
    return next(filter(is_python_environment, prefixes), None)


def _setting(path: str, *keys: str) -> str:
    """A string in a TOML file."""
    if keys[-1] not in files.peek(path):
        return ""
    return cached("setting", repr((path, keys)), lambda inputs: string(at(read_toml(inputs, path), *keys)))


def _user_folder(variable: str, usual: str, on_macos: str) -> str:
    return os.environ.get(variable) or os.path.expanduser(on_macos if sys.platform == "darwin" else usual)


def _expanded(path: str) -> str:
    return os.path.expanduser(os.path.expandvars(path.replace("\0", "")))


def _hash_of(path: str) -> str:
    """Poetry and Hatch shorten a path alike."""
    import base64
    import hashlib

    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:_HASH_LENGTH]
