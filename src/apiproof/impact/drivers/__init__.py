"""Programs that run inside the project's own Python or Node, and so use nothing of apiproof."""
