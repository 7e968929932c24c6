import httpx


def test_list():
    """a list repeats its key"""
    assert str(httpx.QueryParams({"a": [1, 2]})) == "a=1&a=2"


def test_merge():
    """params= is merged into the query already in the URL"""
    assert httpx.Request("GET", "https://example.invalid/?a=1", params={"b": 2}).url.query == b"a=1&b=2"
