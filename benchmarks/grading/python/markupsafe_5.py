import unittest

from markupsafe import escape


class EscapeTests(unittest.TestCase):
    def test_none(self):
        """escape(None) returns an empty string."""
        self.assertEqual(escape(None), "")
