"""A script whose header lists its own dependencies (PEP 723), and the environment that uv or Hatch made for it."""

from __future__ import annotations

import os
import re

from apiproof.packages.package import InstallCommands, canonical
from apiproof.packages.python import tool_environments
from apiproof.packages.python.installed import Installed, site_folders
from apiproof.packages.synced_state import script_header
from apiproof.source.code import SCRIPT_MARK
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import parse_toml, strings
from apiproof.support.folders import is_python_environment
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.project.project import Project

_REQUIREMENT = r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?([^;@]*)"  # its name and its range
_WORD = 2**64 - 1
_SEAHASH_SEEDS = (0x16F11FE89B0D677C, 0xB480A793D8E6C86C, 0x6FE2E5AAF078EBC9, 0x14F994A4C5259381)
_SEAHASH_FACTOR = 0x6EED0E9DA4D94A4F


class Script(Struct):
    path: str
    header: str  # its TOML, which may not be saved yet
    dependencies: dict[str, list[str]]  # the ranges of each, by its canonical name
    locked: dict[str, str | None]

    def is_saved(self) -> bool:
        return script_header(files.peek(self.path)) == self.header

    def install_commands(self, project: Project) -> InstallCommands:
        return InstallCommands(dict.fromkeys(self.dependencies, ""), None).by_syncing(project.relative(self.path))

    def cached_environment(self) -> str | None:
        """Not one that the tool would have to change before it next runs the script."""
        store = f"{tool_environments.uv_cache(os.path.dirname(self.path))}/environments-v2"
        ending = _uv_digest(self.path)
        prefixes = [f"{store}/{name}" for name in files.names_in(store) if name.endswith(ending)]
        for prefix in [*prefixes, tool_environments.hatch_for_script(self.path)]:
            if is_python_environment(prefix) and self._is_met_by(prefix):
                return prefix
        return None

    def _is_met_by(self, prefix: str) -> bool:
        def judge(inputs: Inputs) -> bool:
            from apiproof.packages.python.agreement import contradiction

            for site in site_folders(prefix):
                inputs.watch(site)
            return not contradiction(Installed(prefix), self.locked, self.dependencies)

        return cached("script-agreement", repr((prefix, self)), judge)


def script_in(path: str, text: str) -> Script | None:
    """A header inside a string, as in a test about scripts, is not the file's own."""
    if SCRIPT_MARK not in text:
        return None
    header = script_header(text)
    above = text.partition(f"{SCRIPT_MARK}\n")[0]
    if not header or above.count('"""') % 2 or above.count("'''") % 2:
        return None
    return Script(path, header, **cached("script", repr((path, header)), lambda inputs: _read(inputs, path, header)))


def _read(inputs: Inputs, path: str, header: str) -> dict[str, Any]:
    from apiproof.packages.python import locks

    requirements = strings(parse_toml(header).get("dependencies"))
    dependencies: dict[str, list[str]] = {}
    for requirement in requirements:
        if parts := re.match(_REQUIREMENT, requirement):
            dependencies.setdefault(canonical(parts[1]), []).append(parts[2].strip())
    return {"dependencies": dependencies, "locked": locks.of_script(inputs, path, requirements)}


def _uv_digest(path: str) -> str:
    """uv ends the environment's name with the SeaHash of the path, as Rust feeds a path to a hash."""
    parts = os.fsencode(path).split(b"/")[1:]
    lengths = 0
    for part in parts:
        lengths = (lengths + len(part)) & _WORD
        lengths = (lengths >> 2 | lengths << 62) & _WORD
    data = b"".join(parts) + lengths.to_bytes(8, "little")

    lanes = list(_SEAHASH_SEEDS)
    for start in range(0, len(data), 8):
        lane = start // 8 % len(lanes)
        lanes[lane] = _diffuse(lanes[lane] ^ int.from_bytes(data[start : start + 8], "little"))
    return _diffuse(lanes[0] ^ lanes[1] ^ lanes[2] ^ lanes[3] ^ len(data)).to_bytes(8, "little").hex()


def _diffuse(word: int) -> int:
    word = word * _SEAHASH_FACTOR & _WORD
    word ^= (word >> 32) >> (word >> 60)
    return word * _SEAHASH_FACTOR & _WORD
