"""The one place that starts a headless Claude Code."""
