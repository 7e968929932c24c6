"""Workflows declared in YAML: a validated transition table, and a checkpoint."""
