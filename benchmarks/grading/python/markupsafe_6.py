from markupsafe import escape


ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def test_entities():
    """escape() turns <, > and & into named entities."""
    for character, entity in ENTITIES.items():
        assert escape(character) == entity
