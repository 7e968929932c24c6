"""The way in for Claude Code."""
