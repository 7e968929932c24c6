from shop.media import Picture as _Picture


class Looping:
    def rewind(self):
        pass


class Gif(_Picture, Looping):
    def __init__(self):
        self.frames = 3

    def save(self, path, *, loop=False):
        pass


class Unrelated:
    def rotate(self):
        pass


class Table:
    pass


codes = Table()
for title in ("found", "gone"):
    setattr(codes, title.upper(), 1)


class Amount:
    pass


class Amounts(Amount):
    def __getattr__(self, name):
        return lambda: name


def measure() -> Amount:
    return Amounts()


def _add_column_types(prefix, target):
    for kind in ("Text", "Number"):
        setattr(target, prefix + kind, str)


def _add_defaults(target):
    target.__dict__.update({"time" + "out": 1})


class Database:
    def __init__(self):
        _add_column_types("big".title(), self)


class Pool:
    def __init__(self):
        _add_defaults(target=self)


class Schema:
    def __init__(self):
        self.database = Database()
        _add_column_types("Small", self.database)


class Router:
    def __init__(self):
        for verb in ("put", "post"):
            setattr(self, "on_" + verb, print)
