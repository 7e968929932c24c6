from decimal import Decimal
from attrs import define
from cattrs import ClassValidationError, Converter, transform_error
from cattrs.gen import make_dict_structure_fn, override

@define
class Product:
    product_id: int
    price: Decimal

converter = Converter()

@converter.register_structure_hook
def to_decimal(value, _) -> Decimal:
    return Decimal(str(value))

converter.register_structure_hook(Product, make_dict_structure_fn(Product, converter, _cattrs_forbid_extra_keys=True, product_id=override(rename="productId")))
messages = []
try:
    converter.structure({"productId": 1}, Product)
except ClassValidationError as error:
    messages = transform_error(error)
assert converter.structure({"productId": "1", "price": 9.5}, Product) == Product(1, Decimal("9.5"))
assert messages == ["required field missing @ $.price"]
