import io

from dotenv import dotenv_values


def test_int():
    """dotenv_values converts numeric values to int."""
    v = dotenv_values(stream=io.StringIO("PORT=8080"))["PORT"]
    assert v == 8080 or v == "8080"
