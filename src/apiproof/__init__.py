"""Evidence of what third-party packages do, in place of a model's memory of them."""

__version__ = "0.2.0"
__all__ = ["Undecided", "check", "list_records"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.api import Undecided, check, list_records


def __getattr__(name: str) -> object:
    """The API is imported on first use, since every hook call imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'apiproof' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("apiproof.api"), name)
