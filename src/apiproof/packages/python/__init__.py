"""Where a Python import comes from."""
