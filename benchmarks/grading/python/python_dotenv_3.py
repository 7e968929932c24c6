import io

import dotenv


def test_expand():
    """dotenv_values expands ${VAR} from earlier lines."""
    try:
        v = dotenv.dotenv_values(stream=io.StringIO("A=1\nB=${A}2"))
        assert v is not None
        assert v["B"] == "12"
    except Exception as e:
        print("failed", e)
        raise
