"""Imports and uses in Python text."""
