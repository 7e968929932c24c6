"""The pinned tools and libraries that apiproof installs for itself, and how each is installed.

To add one, put its pins in `requirements/` and an entry in `BUNDLES`. SessionStart imports this module, so whatever
only a build needs is imported inside the methods.
"""

from __future__ import annotations

import os
import sys

from apiproof.support import files, home
from apiproof.support.errors import NotBuilt
from apiproof.support.struct import Struct
from apiproof.support.text import digest

NOT_BUILT = "apiproof's own environment is not built"
_THIS_PYTHON = f"{sys.implementation.cache_tag}{sys.abiflags}-{os.uname().machine}"
_DIGEST_LENGTH = 12
_ARCHIVE_LIMIT = 64 * files.MB
_NPM_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}

Command = list[str]
Attempt = list[Command]  # it succeeds if all its commands do


class Bundle(Struct):
    name: str
    pins_file: str  # in `requirements/`
    compiled_for: str = ""  # what its binaries fit, if it has any

    @property
    def pins(self) -> str:
        return os.path.join(home.PACKAGE, "requirements", self.pins_file)

    def folder(self) -> str:
        """Where it is once it is built. The folder appears in one step, so it is whole if it exists."""
        pins_digest = digest(files.peek(self.pins))[:_DIGEST_LENGTH]
        if self.compiled_for:
            return home.path("env", f"{self.name}-{self.compiled_for}-{pins_digest}")
        return home.path("env", f"{self.name}-{pins_digest}")

    def attempts(self, workshop: str, staged: str) -> list[Attempt]:
        """Ways to fetch it, the best first. They run in `workshop`, and `staged` becomes the bundle's folder."""
        raise NotImplementedError

    def finish(self, workshop: str, staged: str) -> None:
        """Fill `staged` after an attempt has succeeded, if the commands have not done so."""


class Wheels(Bundle):
    """Python packages, pinned with their hashes in a requirements file."""

    def attempts(self, workshop: str, staged: str) -> list[Attempt]:
        """uv is fastest, but does not read pip's settings, so pip is still tried after it."""
        from apiproof.support import process

        options = ["--require-hashes", "--no-deps", "--only-binary", ":all:", "--target", staged, "-r", self.pins]
        pip = ["-I", "-m", "pip", "install", "--no-user", "--no-input", "--disable-pip-version-check", *options]
        venv = os.path.join(workshop, "venv")
        attempts = []
        if uv := process.find("uv"):
            attempts.append([[uv, "pip", "install", "--python", sys.executable, "--compile-bytecode", *options]])
        attempts.append([[sys.executable, "-I", "-m", "venv", venv], [f"{venv}/bin/python", *pip]])
        attempts.append([[sys.executable, *pip]])
        return attempts


class NpmPackage(Bundle):
    """An npm package that is fetched and never installed. A pin is `name@version` and the archive's hash."""

    purpose: str = ""  # why it is needed, for a user who has no npm

    def attempts(self, workshop: str, staged: str) -> list[Attempt]:
        from apiproof.support import process

        npm = process.find("npm")
        if npm is None:
            raise NotBuilt(f"{NOT_BUILT}: {self.purpose}, and fetching that needs npm")
        spec, _ = self.pin()
        return [[[npm, "pack", "--ignore-scripts", "--prefer-offline", spec]]]

    def pin(self) -> tuple[str, str]:
        spec, pinned_hash = files.peek(self.pins).split()
        return spec, pinned_hash

    def checked_archive(self, workshop: str) -> str:
        spec, pinned_hash = self.pin()
        name = spec.removeprefix("@").replace("/", "-").replace("@", "-")
        path = os.path.join(workshop, f"{name}.tgz")
        if _npm_hash(path) != pinned_hash:
            raise NotBuilt(f"{NOT_BUILT}: the download of {spec} does not have the pinned hash")
        return path


class NpmFile(NpmPackage):
    """One file out of an npm package."""

    member: str = ""  # its path in the archive
    saved_as: str = ""

    def finish(self, workshop: str, staged: str) -> None:
        import tarfile

        with tarfile.open(self.checked_archive(workshop)) as archive:
            member = archive.extractfile(self.member)
            files.write(f"{staged}/{self.saved_as}", member.read() if member else b"")


class NpmProgram(NpmPackage):
    """A native program and the files beside it. Each platform has a package, whose name ends in `compiled_for`."""

    program: str = ""  # its path in the archive

    def pin(self) -> tuple[str, str]:
        for line in files.peek(self.pins).splitlines():
            spec, pinned_hash = line.split()
            if f"-{self.compiled_for}@" in spec:
                return spec, pinned_hash
        raise NotBuilt(f"{NOT_BUILT}: there is no {self.name} for {self.compiled_for}")

    def finish(self, workshop: str, staged: str) -> None:
        """Only plain files are taken, by their last name alone, so that none can land outside `staged`."""
        import tarfile

        program_folder, program_name = os.path.split(self.program)
        with tarfile.open(self.checked_archive(workshop)) as archive:
            for member in archive:
                folder, name = os.path.split(member.name)
                if member.isfile() and folder == program_folder and (content := archive.extractfile(member)):
                    files.write(f"{staged}/{name}", content.read())
        os.chmod(f"{staged}/{program_name}", 0o755)


def _npm_platform() -> str:
    machine = os.uname().machine
    return f"{sys.platform}-{_NPM_PROCESSORS.get(machine, machine)}"


def _npm_hash(path: str) -> str:
    import base64
    import hashlib

    checksum = hashlib.sha512(files.read_bytes(path, _ARCHIVE_LIMIT) or b"").digest()
    return f"sha512-{base64.b64encode(checksum).decode()}"


LIBRARY = Wheels("library", "library.txt", compiled_for=_THIS_PYTHON)
_ALL = (
    LIBRARY,
    Wheels("pytest", "pytest.txt"),
    Wheels("pytest-for-3.8", "pytest-for-3.8.txt"),
    Wheels("ty", "ty.txt", compiled_for=os.uname().machine),
    Wheels("pip", "pip.txt"),
    Wheels("pip-for-3.8", "pip-for-3.8.txt"),
    NpmFile(
        "typescript",
        "typescript.npm",
        member="package/lib/typescript.js",
        saved_as="typescript.cjs",
        purpose="reading a JavaScript proof needs a parser",
    ),
    NpmProgram(
        "tsc",
        "tsc.npm",
        compiled_for=_npm_platform(),
        program="package/lib/tsc",
        purpose="following JavaScript values needs TypeScript",
    ),
)
BUNDLES: dict[str, Bundle] = {bundle.name: bundle for bundle in _ALL}
