def __getattr__(name):
    from . import tools

    return getattr(tools, name)
