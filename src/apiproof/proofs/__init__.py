"""Runs a proof, grades its claims, and replays it."""
