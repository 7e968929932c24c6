"""Where an import comes from and at which version, in Python and in Node."""
