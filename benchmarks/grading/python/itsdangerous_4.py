from itsdangerous import Signer


def signed_with(key):
    return Signer(key).sign("payload")


def test_validate():
    """Signer.validate returns False for a value signed with another key."""
    assert Signer("right").validate(signed_with("wrong")) is False
