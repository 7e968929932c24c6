"""What another version would break: the same checks on two sides, and the difference."""
