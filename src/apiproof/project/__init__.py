"""A project's root and config."""
