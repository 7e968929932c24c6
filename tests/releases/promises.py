"""Comparisons that allow additions, and nothing else."""

from tests.releases import observe


def calls(releases, needs_packages):
    """Each release's recorded calls, by a name for the test."""
    cases = {}
    for release in releases:
        for name, call in release.interface["calls"].items():
            if call.get("needs_packages", False) == needs_packages:
                cases[f"{release}: {name}"] = (release, call)
    return cases


def assert_same_answer(workspace, release, call):
    observed, output = observe.invocation(workspace, release, call)
    assert observed["exit"] == call["exit"], output
    for path, types in call["types"].items():
        assert observed["types"].get(path) == types, f"{path} is gone, or has another type"
    for path, words in call["words"].items():
        assert set(words.split("|")) <= set(observed["words"][path].split("|")), f"{path} has other values"


def assert_holds(actual, expected, path="$"):
    """The two are equal, except that an object may have gained keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{path}.{key} is gone"
            assert_holds(actual[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), f"{path} has another length"
        for index, value in enumerate(expected):
            assert_holds(actual[index], value, f"{path}[{index}]")
    else:
        assert actual == expected, f"{path} was {expected!r}, and is {actual!r}"
