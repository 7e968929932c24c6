"""Whether an issue is ready to work on: its targets, blockers and citations."""
