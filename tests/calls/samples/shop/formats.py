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
