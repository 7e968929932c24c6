import io
import os

import dotenv


def test_loads():
    """load_dotenv puts the variables of a stream into os.environ."""
    try:
        dotenv.load_dotenv(stream=io.StringIO("APP_COLOUR=teal"))
        assert os.environ["APP_COLOUR"] == "teal"
    finally:
        os.environ.pop("APP_COLOUR", None)
