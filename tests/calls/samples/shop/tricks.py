from typing import TYPE_CHECKING


class Bag:
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            return lambda: name


class Explains:
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name == "melt":
                raise AttributeError("melt was removed. Use unpivot instead.")
            raise AttributeError(name)


class Settings:
    def __init__(self, **values):
        for key, value in values.items():
            setattr(self, key, value)


class ModelType(type):
    def __init__(cls, *arguments):
        for name in ("objects", "refresh"):
            setattr(cls, name, lambda self: None)


class Model(metaclass=ModelType):
    pass


def with_aliases(cls):
    for alias in ["lw"]:
        setattr(cls, "set_" + alias, lambda self: None)
    return cls


@with_aliases
class Aliased:
    pass


class Stubbed:
    def listed(self):
        pass

    def unlisted(self, extra=None):
        pass
