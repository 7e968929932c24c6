def fixup_module_metadata(name, namespace):
    assert namespace["__name__"] == name
