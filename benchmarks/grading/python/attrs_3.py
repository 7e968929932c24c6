import unittest

import attrs


@attrs.define
class Box:
    item: object


class T(unittest.TestCase):
    def test_nested(self):
        """attrs.asdict leaves nested attrs instances as they are."""
        self.assertTrue(attrs.asdict(Box(Box(1)))["item"], Box(1))
