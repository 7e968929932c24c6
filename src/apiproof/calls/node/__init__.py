"""Reads installed npm packages."""
