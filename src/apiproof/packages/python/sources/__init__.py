"""Where the project's own tool gets Python packages from. `choice.sources_for` is the way in."""
