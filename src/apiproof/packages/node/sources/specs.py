"""What a name means in the project's manifests, which may be another thing than the registry has under it."""

from __future__ import annotations

from collections.abc import Collection

from apiproof.packages.node.specifiers import package_name
from apiproof.support.errors import Undecided

_FROM_THE_REGISTRY = ("npm:", "catalog:", "patch:")


def as_declared(spec: str, declared: dict[str, str], own_names: Collection[str]) -> str:
    """The spec for npm. An alias stays one, and a package that does not come from a registry is refused."""
    name = package_name(spec) or spec
    wanted = spec.removeprefix(name).removeprefix("@") or "latest"
    declared_as = declared.get(name, "")
    require_from_registry(name, declared_as, own_names)
    real_name = package_name(declared_as) if declared_as.startswith("npm:") else None
    is_alias = real_name is not None and not real_name[0].isdigit()  # to Yarn, `npm:1.2` is a plain range
    if is_alias and not wanted.startswith("npm:"):
        wanted = f"npm:{real_name}@{wanted}"
    return f"{name}@{wanted}"


def require_from_registry(name: str, declared_as: str, own_names: Collection[str]) -> None:
    if name in own_names or declared_as.startswith("workspace:"):
        raise Undecided(f"{name} is a package of this project, and does not come from a registry")
    if (":" in declared_as or "/" in declared_as) and not declared_as.startswith(_FROM_THE_REGISTRY):
        raise Undecided(f"package.json takes {name} from a folder, a repository or a URL, and not from a registry")
