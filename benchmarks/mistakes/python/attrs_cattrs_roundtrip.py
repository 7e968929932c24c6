from datetime import date
import attrs
from cattrs.preconf.json import make_converter

@attrs.frozen
class Line:
    sku: str = attrs.field(converter=str.upper, validator=attrs.validators.min_len(2))
    quantity: int = attrs.field(default=1, validator=attrs.validators.gt(0))

@attrs.define(kw_only=True)
class Order:
    placed: date
    lines: list[Line] = attrs.field(factory=list)

converter = make_converter()
order = converter.loads('{"placed": "2024-05-01", "lines": [{"sku": "ab", "quantity": "2"}]}', Order)
assert order.lines == [Line("AB", 2)]
assert converter.loads(converter.dumps(order), Order) == order
assert attrs.evolve(order.lines[0], quantity=3).quantity == 3
assert attrs.asdict(order, filter=attrs.filters.exclude("lines")) == {"placed": date(2024, 5, 1)}
