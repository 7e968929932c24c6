"""What a project is: its root, its config, its own code and the packages that it depends on."""
