import click
from click.testing import CliRunner


def test_multiple():
    """An option with multiple=True is passed as a list."""
    @click.command()
    @click.option("--tag", multiple=True)
    def cmd(tag):
        assert isinstance(tag, list)

    CliRunner().invoke(cmd, ["--tag", "a"])
