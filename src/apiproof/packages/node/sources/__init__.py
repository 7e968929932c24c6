"""Where the project's own tool gets npm packages from, and whose scripts it runs. `choice.sources_for` is the way in."""
