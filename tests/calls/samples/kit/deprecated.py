_OLD = {"older": 1}


def __getattr__(name):
    if name == "old":
        return 1
    if name in _OLD:
        return _OLD[name]
    raise AttributeError(name)
