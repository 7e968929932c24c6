"""Where one run of a proof takes place: its copy of the project, and its working folder in that."""

from __future__ import annotations

import os

from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.proofs.left_out import LeftOut, names_in, strings_in
from apiproof.proofs.project_copy import Needs, ProjectCopy
from apiproof.proofs.proof import Proof
from apiproof.support import files
from apiproof.support.errors import Undecided

# Shells, npm and git's hooks set these, and each would lead a program back to the real project.
_WAYS_BACK = ("OLDPWD", "INIT_CWD", "npm_config_local_prefix", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def first_needs(proof: Proof, project: Project) -> Needs:
    strings = strings_in(proof.text)
    loose_strings = [text for text in strings if not os.path.isfile(os.path.join(proof.working_folder, text))]
    working_folder = proof.working_folder.removeprefix(project.top).strip("/")
    return Needs(working_folder, names_in(strings), names_in(loose_strings))


class Workplace:
    def __init__(self, project: Project, needs: Needs, parent: str, scratch: str) -> None:
        self._original = project.top
        self._needs = needs
        self._scratch = scratch
        self._top = f"{parent}/w/{os.path.basename(project.top) or 'project'}"
        self._left_out = LeftOut(self._top, scratch)
        self.cwd = os.path.normpath(f"{self._top}/{needs.working_folder}")

    def place_of(self, path: str) -> str:
        return os.path.normpath(f"{self._top}/{os.path.relpath(path, self._original)}")

    def fill(self, environment: Environment, timeout: float) -> None:
        copy = ProjectCopy(self._original, self._top, self._needs, self._left_out)
        try:
            copy.make(timeout)
            if environment.overlay and isinstance(environment, NodeEnvironment):
                # `node -e` and npx resolve from the working folder.
                files.remove(f"{self.cwd}/node_modules")
                copy.link_modules(f"{environment.overlay}/node_modules", f"{self.cwd}/node_modules")
        except OSError as error:
            raise Undecided(f"the project could not be copied for the proof to run in: {error}") from None
        self._left_out.watch_listings(copy.folders)

    def variables(self, env: dict[str, str]) -> dict[str, str]:
        kept = {name: value for name, value in env.items() if name not in _WAYS_BACK}
        return {**kept, "PWD": self.cwd, "GIT_CEILING_DIRECTORIES": self._scratch}

    def missed(self, output: str, *, has_passed: bool) -> set[str]:
        """The paths that the copy lacked, and that may have changed the run's results."""
        missed = self._left_out.reached()
        if not has_passed:
            missed |= self._left_out.suspects(self._needs.working_folder, self._needs.loose_names, output)
        return missed
