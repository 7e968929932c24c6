"""Whether an installed package has a name, by reading it. Nothing of it is imported."""
