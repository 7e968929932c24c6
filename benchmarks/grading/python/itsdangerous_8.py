from itsdangerous import Signer


def test_type():
    """Signer.sign returns str when it is given str."""
    assert isinstance(Signer("key").sign("payload"), str)
