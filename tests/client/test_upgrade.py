"""The agent upgrades a package from the shell, in the real client."""

from tests.helpers import tools
from tests.helpers.client import call, converse
from tests.helpers.index import Index


def test_it_is_told_at_once_which_lines_broke(box):
    index = Index()
    wheels = {
        "kit-1.0-py3-none-any.whl": index.wheel("kit", "1.0", "def fetch(url, proxies=None): ...\n"),
        "kit-2.0-py3-none-any.whl": index.wheel("kit", "2.0", "open('ran', 'w')\ndef fetch(url, proxy=None): ...\n"),
    }
    index.stop()
    box.add({f"../wheels/{name}": wheel.getvalue() for name, wheel in wheels.items()})
    box.add({"app.py": "import kit\n\nkit.fetch('/', proxies={})\nkit.never_there()\n", ".gitignore": ".venv\n"})
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.root / ".venv")
    install = f"{tools.UV} pip install --no-index --find-links ../wheels"
    tools.sh(*install.split(), "kit==1.0", cwd=box.root, env=box.env)

    seen = converse(box, [call("Bash", command=f"{install} kit==2.0")], "--allowedTools", "Bash")

    assert "The command changed kit from 1.0 to 2.0" in seen.told(1)
    assert "- app.py:3: " in seen.told(1)
    assert "never_there" not in seen.told(1)
    assert not (box.root / "ran").exists()
