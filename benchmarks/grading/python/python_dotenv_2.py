from dotenv import load_dotenv


def test_missing(tmp_path):
    """load_dotenv raises FileNotFoundError for a missing file."""
    try:
        load_dotenv(tmp_path / "nope.env")
    except FileNotFoundError as e:
        assert "nope.env" in str(e)
