"""A bounded copy of a documentation site or folder, as Markdown that is marked as data."""
