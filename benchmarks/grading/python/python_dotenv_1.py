import dotenv


def test_bare_key(tmp_path):
    """dotenv_values gives None for a key without an equals sign."""
    path = tmp_path / ".env"
    path.write_text("FLAG\n")
    values = dotenv.dotenv_values(path)
    assert values["FLAG"] is None
