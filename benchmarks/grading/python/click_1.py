import click
from click.testing import CliRunner


@click.command()
@click.option("--name", required=True)
def greet(name):
    click.echo(name)


def test_status():
    """A missing required option exits with status 2."""
    result = CliRunner().invoke(greet, [])
    assert result.exit_code == 2
