"""Scripts that run in the project's Python, 3.8 or later, and import nothing of apiproof's."""
