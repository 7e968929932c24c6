"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import codecs
import os
import stat

from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO

MB = 1024 * 1024
_BOMS = (  # UTF-32's come first, since one of them starts as UTF-16's does
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LONGEST_NAME_IN_TEMPORARY = 100
TEMPORARY_NAME = r"\..+\.[0-9a-f]{8}\.tmp"

# A stray byte is one that is not UTF-8. In text it has a stand-in: the private-use character at STAND_IN + byte.
# Python's own stand-ins are lone surrogates, which YAML, pydantic, `ast` and `str.encode` all refuse.
STAND_IN = 0xF700
STRAY_BYTES = range(0x80, 0x100)
_SURROGATE = 0xDC00


class Saved:
    """A file's text with LF line ends and no BOM, and the way back to how it was saved."""

    def __init__(self, data: bytes) -> None:
        self._bom, self._encoding = _bom_and_encoding(data)
        self._with_surrogates = ""  # only if there are stray bytes
        try:
            self._original = data[len(self._bom) :].decode(self._encoding)
        except UnicodeDecodeError:
            if self._encoding != "utf-8":  # the first bytes only looked like a BOM
                self._bom, self._encoding = b"", "utf-8"
            self._with_surrogates = data[len(self._bom) :].decode("utf-8", "surrogateescape")
            self._original = _with_stand_ins(self._with_surrogates)
        self.text = plain(self._original)

    def first_stray_line(self) -> int | None:
        """The number of the first line with a byte that is not UTF-8."""
        text = plain(self._with_surrogates)
        places = [text.index(chr(_SURROGATE + byte)) for byte in self._stray_bytes()]
        if not places:
            return None
        return text.count("\n", 0, min(places)) + 1

    def encode(self, text: str) -> bytes:
        """The new text as the old was saved: its BOM, encoding, line ends and stray bytes."""
        text = self._with_old_line_ends(text)
        try:
            return self._with_stray_bytes(self._bom + text.encode(self._encoding, "surrogateescape"))
        except UnicodeEncodeError:
            return self.encode_as_utf8(text)

    def encode_as_utf8(self, text: str) -> bytes:
        """The new text as plain UTF-8, but for the old stray bytes, whose meaning is not known."""
        return self._with_stray_bytes(text.encode("utf-8", "replace"))

    def _stray_bytes(self) -> list[int]:
        return [byte for byte in STRAY_BYTES if chr(_SURROGATE + byte) in self._with_surrogates]

    def _with_stray_bytes(self, data: bytes) -> bytes:
        for byte in self._stray_bytes():
            stand_in = chr(STAND_IN + byte)
            data = data.replace(stand_in.encode(), bytes([byte]))
            data = data.replace(stand_in.encode("unicode_escape"), bytes([byte]))  # as JSON may spell it
        return data

    def _with_old_line_ends(self, text: str) -> str:
        """Each line keeps its own end if the number of lines is the same. Otherwise all get the commoner end."""
        old_lines = self._original.split("\n")[:-1]
        ends = ["\r\n" if line.endswith("\r") else "\n" for line in old_lines]
        *lines, unended = text.split("\n")
        if len(lines) == len(ends):
            return "".join(line + end for line, end in zip(lines, ends, strict=True)) + unended
        if ends.count("\r\n") > ends.count("\n"):
            return text.replace("\n", "\r\n")
        return text


def _bom_and_encoding(data: bytes) -> tuple[bytes, str]:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return bom, encoding
    return b"", "utf-8"


def _with_stand_ins(text: str) -> str:
    # A list is several times faster than a dict here, and the text may be megabytes of a binary file.
    table = list(range(_SURROGATE + STRAY_BYTES.stop))
    for byte in STRAY_BYTES:
        table[_SURROGATE + byte] = STAND_IN + byte
    return text.translate(table)


def plain(text: str) -> str:
    """The text with LF line ends and no BOM."""
    text = text.removeprefix("\ufeff")
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
            return file.read(size).decode("utf-8", "replace").removeprefix("\ufeff")
    except OSError:
        return ""


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def write(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace the file in one step, keeping its permissions."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = ""
    try:
        temporary, file = _open_temporary(path, is_held=durable)
        with file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
            if os.path.exists(path):
                os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
            os.replace(temporary, path)
    except BaseException as error:
        remove(temporary)
        if isinstance(error, OSError):
            error.filename = path  # a full disk names no file, and other errors name the temporary one
        raise


def _open_temporary(path: str, *, is_held: bool) -> tuple[str, BinaryIO]:
    """Holding it lets a later write tell a killed run's from a live one's. The cache is swept by age instead."""
    folder, name = os.path.split(path)
    start = f".{name[:_LONGEST_NAME_IN_TEMPORARY]}."
    if is_held:
        import re

        discard_abandoned(folder, rf"(?={re.escape(start)}){TEMPORARY_NAME}", remove)
    while True:
        temporary = os.path.join(folder, f"{start}{os.urandom(4).hex()}.tmp")
        file = open(temporary, "xb")  # noqa: SIM115
        if not is_held or hold(file.fileno(), temporary):
            return temporary, file
        file.close()


def hold(descriptor: int, path: str) -> bool:
    """Keep a new file or folder from `discard_abandoned` while it is open. False if that has just taken it."""
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    except OSError:
        return True  # where nothing can be locked, nothing is taken for abandoned
    return os.path.exists(path)


def discard_abandoned(folder: str, name_pattern: str, discard: Callable[[str], None]) -> None:
    """Discard each of this user's entries of such a name that no live process holds."""
    import fcntl
    import re

    for name in filter(re.compile(name_pattern).fullmatch, names_in(folder)):
        path = os.path.join(folder, name)
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            continue
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(descriptor).st_uid == os.geteuid():
                discard(path)
        except OSError:
            continue
        finally:
            os.close(descriptor)


def try_to_write(path: str, data: bytes) -> bool:
    """Write a file that nothing depends on, such as a cache entry, and say whether that worked."""
    try:
        write(path, data, durable=False)
    except OSError:
        return False
    return True


def remove(path: str) -> None:
    """Remove a file, a link or a whole folder, as far as that is possible."""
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
        self._folder = folder
        self._wait = wait

    def __enter__(self) -> int:
        import fcntl

        os.makedirs(self._folder, exist_ok=True)
        self._descriptor = os.open(self._folder, os.O_RDONLY)
        operation = fcntl.LOCK_EX
        if not self._wait:
            operation |= fcntl.LOCK_NB
        try:
            fcntl.flock(self._descriptor, operation)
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
    """Where to write a project's file. A link in a cloned repository must not lead the write to some other file.

    The first folder, such as `.ll`, may be a link to a visible one in the project. No link may lead out of that folder.
    """
    path = os.path.realpath(os.path.join(root, relative))
    if not is_within(path, root):
        raise Undecided(f"{relative} leads outside the project, so it is not written")
    first, _, rest = os.path.normpath(relative).partition("/")
    folder = os.path.realpath(os.path.join(root, first))
    is_link = folder != os.path.join(root, first)
    is_root_or_hidden = folder == root or "/." in folder.removeprefix(root)
    leaves_folder = bool(rest) and not is_within(path, folder)
    if (is_link and is_root_or_hidden) or leaves_folder:
        raise Undecided(f"{relative} leads by a link to {os.path.relpath(path, root)}, so it is not written")
    return path
