"""What is shown of an installed name."""

import pytest

from apiproof.calls.python.describe import describe
from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.code import PYPI

SOURCE = """
'Odd things.'
class Base:
    def __init__(self, size: int = 1): pass
    @deprecated('Use get.')
    def fetch(self): pass
class Client(Base):
    'Talks.'
    def __init__(self, **options): super().__init__(**options)
    async def get(self, url: str, *, timeout=5) -> bytes:
        'Send it.\\n\\nAt length.'
"""


@pytest.mark.parametrize(
    ("dotted", "lines"),
    [
        ("kit.odd", ["module kit.odd", "Odd things.", "Names: Base, Client"]),
        ("kit.odd.Client", ["class kit.odd.Client(**options)", "**options: size", "Talks.", "Members: fetch, get"]),
        ("kit.odd.Client.get", ["async kit.odd.Client.get(url: str, *, timeout=5) -> bytes", "Send it."]),
        ("kit.odd.Client.fetch", ["kit.odd.Client.fetch()", "Deprecated. Use get."]),
        ("kit.odd.Clint", ["kit.odd has no Clint. Near: Client."]),
        ("elsewhere.thing", None),
    ],
)
def test_describe(box, kit, dotted, lines):
    kit.add({"odd.py": SOURCE})
    root = str(box.root)
    assert describe(dotted, environments_of(Project(root)).at(PYPI, root)) == lines
