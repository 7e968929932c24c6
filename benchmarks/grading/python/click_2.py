import click


def test_name():
    """A command made from a function named sync_all is called "sync_all"."""
    @click.command()
    def sync_all():
        pass

    assert sync_all.name == "sync_all"
