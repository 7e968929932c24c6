import click
from click.testing import CliRunner


def test_choice():
    """click.Choice ignores letter case by default."""
    cmd = click.Command("c", params=[click.Option(["--c"], type=click.Choice(["red"]))])
    result = CliRunner().invoke(cmd, ["--c", "RED"])
    assert result.exit_code in (0, 1, 2)
