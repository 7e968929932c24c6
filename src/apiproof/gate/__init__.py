"""What is wrong with a change, and how that is worded."""
