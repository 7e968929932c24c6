import click


def test_stderr(capsys):
    """echo(err=True) writes to stderr and nothing to stdout."""
    click.echo("oops", err=True)
    out, err = capsys.readouterr()
    assert (out, err) == ("", "oops\n")
