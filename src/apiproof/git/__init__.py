"""Asking git: diffs, and what a turn changed."""
