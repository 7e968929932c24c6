from .tools import export


@export
class Backend:
    pass
