import itsdangerous


def test_hierarchy():
    """BadTimeSignature is a subclass of BadSignature."""
    assert issubclass(itsdangerous.BadTimeSignature, itsdangerous.BadSignature)
