"""Code that runs in the project's own Python or Node, beside the proof. It imports nothing of apiproof's."""
