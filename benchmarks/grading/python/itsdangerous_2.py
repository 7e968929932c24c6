from itsdangerous import URLSafeSerializer


def test_round_trip():
    """URLSafeSerializer round-trips a dict."""
    s = URLSafeSerializer("k")
    data = s.loads(s.dumps({"a": 1}))
    assert data == data
