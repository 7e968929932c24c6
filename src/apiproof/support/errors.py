"""The failures that are not bugs: each is shown as one line, with no traceback."""


class Undecided(Exception):
    """Something cannot be decided, for a cause that the message names. The CLI exits 2 on it."""


class NotBuilt(Undecided):
    """apiproof's own libraries are needed, and are not there."""


class NotOurs(Undecided):
    """A file is skipped by design, such as a submodule or a video named `.ts`, so no verdict is in doubt."""


class OutOfTime(BaseException):
    """A hook's deadline has passed. Not an `Exception`, so no handler takes it for a bad file and caches that."""
