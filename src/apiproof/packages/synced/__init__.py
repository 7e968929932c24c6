"""Builds the environments of `apiproof sync`. Hooks only look them up, through `packages/synced_state.py`."""
