"""What every scanner returns."""

from __future__ import annotations

from apiproof.support.struct import Struct


class Import(Struct):
    module: str  # as written: "stripe.error", ".cart", "zod/v4"
    line: int  # where the statement or the call starts, from 1
    bound: tuple[str, ...] = ()  # the local names that it binds
    type_only: bool = False  # only a type checker reads it
    members: tuple[str, ...] = ()  # the b and c of Python's `from a import b, c`, which may be submodules
