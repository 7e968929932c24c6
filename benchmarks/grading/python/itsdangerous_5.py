import itsdangerous


def test_jws():
    """itsdangerous exports TimedJSONWebSignatureSerializer."""
    assert hasattr(itsdangerous, "TimedJSONWebSignatureSerializer")
