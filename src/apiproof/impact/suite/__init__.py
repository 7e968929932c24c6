"""The source `test`: the project's own tests, in throw-away copies."""
