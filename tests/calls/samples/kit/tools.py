import sys


class Hint:
    pass


def helper(size=1):
    return size


def export(cls):
    for name in ("Can" + "vas",):
        setattr(sys.modules[cls.__module__], name, cls)
    return cls
