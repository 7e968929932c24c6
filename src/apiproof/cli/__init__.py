"""The way in for people and scripts: one module per command."""
