from typing import Annotated
import msgspec

class User(msgspec.Struct, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    user_name: Annotated[str, msgspec.Meta(min_length=2)]
    age: Annotated[int, msgspec.Meta(ge=0)] = 0
    tags: list[str] = msgspec.field(default_factory=list)

decoder = msgspec.json.Decoder(User)
user = decoder.decode(b'{"userName": "ada"}')
message = ""
try:
    decoder.decode(b'{"userName": "ada", "age": -1}')
except msgspec.ValidationError as error:
    message = str(error)
assert "$.age" in message
assert msgspec.json.encode(user) == b'{"userName":"ada"}'
assert msgspec.json.schema(User)["$defs"]["User"]["required"] == ["userName"]
