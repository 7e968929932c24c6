import pytest

from apiproof.mirror.address import is_same_site_moved
from apiproof.mirror.robots import Robots


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("http://a.invalid/", "https://www.a.invalid/x", True),
        ("https://www.a.invalid/", "https://a.invalid/", True),
        ("https://a.invalid/", "http://a.invalid/", False),
        ("http://a.invalid/", "https://a.invalid:8443/", False),
        ("https://a.invalid/", "https://docs.a.invalid/", False),
    ],
)
def test_where_the_start_page_may_move(old, new, allowed):
    assert is_same_site_moved(old, new) is allowed


def test_the_longest_rule_wins():
    robots = Robots("User-agent: *\nDisallow: /a # why\nAllow: /a/b\nDisallow: /*.json$\nDisallow:", "apiproof")
    assert list(filter(robots.allows, ["/", "/a", "/a/b/c", "/x.json", "/x.json5"])) == ["/", "/a/b/c", "/x.json5"]


def test_a_group_for_apiproof_replaces_the_general_one():
    text = "User-agent: *\nDisallow: /\nUser-agent: APIproof\nUser-agent: b\nDisallow: /a\nUser-agent: c\nDisallow: /c"
    assert list(filter(Robots(text, "apiproof").allows, ["/a", "/c"])) == ["/c"]


def test_many_agents_and_rules_are_not_multiplied():
    agents = "".join(f"User-agent: bot{number}\n" for number in range(20_000))
    rules = "".join(f"Disallow: /{number}\n" for number in range(20_000))
    assert not Robots(f"{agents}User-agent: apiproof/1.0\n{rules}", "apiproof").allows("/7")
