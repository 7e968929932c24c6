"""The failures that are not bugs: each is shown as one line, with no traceback."""


class Undecided(Exception):
    """Something cannot be decided, for a cause that the message names. The CLI exits 2 on it."""


class NotBuilt(Undecided):
    """apiproof's own libraries are needed, and are not there."""


class NotOurs(Undecided):
    """A file is left out by design, as a video named `.ts` or a submodule is. It leaves no verdict in doubt."""


class OutOfTime(BaseException):
    """A hook's deadline has passed. It is no `Exception`, so that nothing takes it for a bad file and caches that."""
