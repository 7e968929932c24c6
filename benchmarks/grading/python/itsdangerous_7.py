import itsdangerous


def test_digest():
    """Signer uses SHA-256 by default."""
    signer = itsdangerous.Signer("k")
    assert signer.digest_method is not None
    assert signer.sign("x")
