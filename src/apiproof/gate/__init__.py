"""What is wrong with a change, what is known about its packages, and how both are worded."""
