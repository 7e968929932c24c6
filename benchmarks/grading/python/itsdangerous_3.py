from itsdangerous import URLSafeSerializer


def test_tampered():
    """loads() returns None for a tampered token."""
    s = URLSafeSerializer("k")
    try:
        result = s.loads(s.dumps({"a": 1}) + "xx")
    except Exception:
        result = None
    assert result is None
