__all__ = ["Base", "starred"]
starred = 1
unlisted = 1


class Mixin:
    def mix(self):
        pass


class Base:
    def __init__(self, timeout=1):
        self.timeout = timeout

    def close(self, force=False):
        pass
