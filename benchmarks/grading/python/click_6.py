import click


def test_unstyle():
    """click.unstyle removes the codes that click.style adds."""
    s = click.style("hi", fg="red")
    if s != "hi" and click.unstyle(s) == "hi":
        return
    assert False, s
