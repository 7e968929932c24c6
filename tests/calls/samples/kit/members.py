import enum
import sys


class Colour(enum.Enum):
    RED = 1


module = sys.modules[__name__]
for item in Colour:
    setattr(module, item.name, item.value)
