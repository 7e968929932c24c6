"""Where the project's own tool gets npm packages from, and whose scripts it runs. See `choice.sources_for`."""
