"""Whether an environment has what code uses. Packages are read, never imported."""
