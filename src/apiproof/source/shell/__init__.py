"""The commands in a shell line."""
