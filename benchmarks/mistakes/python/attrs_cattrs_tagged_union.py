from attrs import define
from cattrs import Converter
from cattrs.strategies import configure_tagged_union

@define
class Card:
    last4: str

@define
class Transfer:
    reference: str

converter = Converter()
configure_tagged_union(Card | Transfer, converter, tag_name="kind", tag_generator=lambda cls: cls.__name__.lower())
raw = converter.unstructure(Card("1234"), unstructure_as=Card | Transfer)
assert raw == {"last4": "1234", "kind": "card"}
assert converter.structure({"kind": "transfer", "reference": "r1"}, Card | Transfer) == Transfer("r1")
