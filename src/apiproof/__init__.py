"""Evidence of what third-party packages do, in place of a model's memory of them."""

__version__ = "0.1.0"
