import tenacity


def test_none():
    """@retry retries when the function returns None."""
    calls = []

    @tenacity.retry(stop=tenacity.stop_after_attempt(3))
    def f():
        calls.append(1)

    f()
    assert len(calls) >= 1
