"""The records, their index, and the state that their evidence is in."""
