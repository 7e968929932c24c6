import io

import dotenv


def test_export():
    """dotenv_values ignores a leading "export"."""
    values = dotenv.dotenv_values(stream=io.StringIO("export A=1"))
    values == {"A": "1"}
