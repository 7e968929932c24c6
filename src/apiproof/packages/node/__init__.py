"""Where a JavaScript import comes from."""
