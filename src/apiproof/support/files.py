"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import codecs
import os
import stat

from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MB = 1024 * 1024
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Saved:
    """A file's text with LF line ends and no BOM, and the way back to how it was saved."""

    def __init__(self, data: bytes) -> None:
        self._bom, self._encoding = next((pair for pair in _BOMS if data.startswith(pair[0])), (b"", "utf-8"))
        body = data[len(self._bom) :]
        try:
            text = body.decode(self._encoding)
        except UnicodeDecodeError:
            self._bom, self._encoding = b"", "cp1252"
            text = data.decode("cp1252", "surrogateescape")
        self._original = text
        self.text = plain(text)

    def encode(self, text: str) -> bytes:
        """The new text in the old encoding. Lines keep their own ends, as far as they kept their place."""
        ends = [line.endswith("\r") for line in self._original.split("\n")[:-1]]
        lines = text.split("\n")
        if len(ends) != len(lines) - 1:
            ends = [sum(ends) * 2 > len(ends)] * (len(lines) - 1)
        text = "".join(line + ("\r\n" if crlf else "\n") for line, crlf in zip(lines, ends, strict=False)) + lines[-1]
        try:
            return self._bom + text.encode(self._encoding, "surrogateescape")
        except UnicodeEncodeError:
            return text.encode("utf-8", "replace")


def plain(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: str, limit: int) -> bytes | None:
    """The file's content, or None if there is no such file."""
    try:
        # Without O_NONBLOCK, opening a named pipe waits for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Undecided(f"cannot be read ({error.strerror})") from None
    try:
        info = os.fstat(descriptor)
        if not stat.S_ISREG(info.st_mode):
            raise Undecided("is not a regular file")
        if info.st_size > limit:
            raise Undecided(f"is over the limit of {limit // MB} MB")
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    finally:
        os.close(descriptor)


def read_text(path: str, limit: int) -> str | None:
    data = read_bytes(path, limit)
    return None if data is None else Saved(data).text


def read_named(path: str, limit: int) -> str:
    """The text of a file that the user named, and so must be there. Errors start with its path."""
    try:
        text = read_text(path, limit)
    except Undecided as error:
        raise Undecided(f"{path} {error}") from None
    if text is None:
        raise Undecided(f"{path} does not exist")
    return text


def peek(path: str, limit: int = 64 * MB) -> str:
    """The text of a file that is only a hint, so that being absent or unreadable makes it empty."""
    try:
        return read_text(path, limit) or ""
    except Undecided:
        return ""


def head(path: str, size: int = 200) -> str:
    """The start of a regular file, or nothing."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            return file.read(size).decode("utf-8-sig", "replace")
    except OSError:
        return ""


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def write(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace the file in one step, keeping its permissions."""
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    except BaseException as error:
        remove(temporary)
        if isinstance(error, OSError):
            error.filename = path  # a full disk names no file, and other errors name the temporary one
        raise


def try_to_write(path: str, data: bytes) -> bool:
    """For what only saves time or words, and may be lost."""
    try:
        write(path, data, durable=False)
    except OSError:
        return False
    return True


def remove(path: str) -> None:
    try:
        if os.path.isdir(path) and not os.path.islink(path):
            import shutil

            shutil.rmtree(path, ignore_errors=True)
        else:
            os.unlink(path)
    except OSError:
        pass


class Lock:
    """Holds a folder against other apiproof processes. It leaves no file, and ends with its last holder."""

    def __init__(self, folder: str, *, wait: bool = True) -> None:
        self._folder, self._wait = folder, wait

    def __enter__(self) -> int:
        import fcntl

        os.makedirs(self._folder, exist_ok=True)
        self._descriptor = os.open(self._folder, os.O_RDONLY)
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | (0 if self._wait else fcntl.LOCK_NB))
        except BlockingIOError:
            os.close(self._descriptor)
            raise
        except OSError:
            pass  # Some network file systems cannot lock a folder; each write is still whole.
        return self._descriptor

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


def upward(folder: str, top: str = "/") -> Iterator[str]:
    """The folder and those above it, up to and including `top`."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if folder in (top, parent):
            return
        folder = parent


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def own_path(root: str, relative: str) -> str:
    """Where to write a project's file. A link in a cloned repository must not lead the write to another's file.

    The first folder, such as `.ll`, may be a link to a visible one in the project. No link may lead out of that folder.
    """
    path = os.path.realpath(os.path.join(root, relative))
    if not is_within(path, root):
        raise Undecided(f"{relative} leads outside the project, so it is not written")
    first, _, rest = os.path.normpath(relative).partition("/")
    folder = os.path.realpath(os.path.join(root, first))
    is_misled = folder != os.path.join(root, first) and (folder == root or "/." in folder.removeprefix(root))
    if is_misled or (rest and not is_within(path, folder)):
        raise Undecided(f"{relative} leads by a link to {os.path.relpath(path, root)}, so it is not written")
    return path
