import more_itertools


def test_windows():
    """windowed yields lists."""
    windows = list(more_itertools.windowed([1, 2, 3], 2))
    assert len(windows) == 2
    assert all(type(window) is list for window in windows)
