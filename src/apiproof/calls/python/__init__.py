"""Reads installed Python packages."""
