import itsdangerous


def test_unsign():
    """Signer.unsign gives back the signed value as bytes."""
    s = itsdangerous.Signer(SECRET)
    assert s.unsign(s.sign("x")) == b"x"
