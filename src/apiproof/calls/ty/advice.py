"""What to use in place of a member that an instance does not have."""

from __future__ import annotations

from apiproof.calls.python.lookup import Lookup
from apiproof.calls.ty.lineage import Lineage
from apiproof.calls.verdict import spelling_advice


def member_advice(lookup: Lookup, lineage: Lineage, name: str) -> str:
    return spelling_advice(name, lineage.members())
