import unittest

import attrs


@attrs.frozen
class Point:
    x: int


class FrozenTests(unittest.TestCase):
    def test_assignment(self):
        """Assigning to a field of a frozen class raises FrozenInstanceError."""
        with self.assertRaises(attrs.exceptions.FrozenInstanceError):
            Point(1).x = 2
