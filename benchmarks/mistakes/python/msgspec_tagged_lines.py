import msgspec

class Command(msgspec.Struct, tag_field="op", tag=str.lower, frozen=True):
    key: str

class Get(Command):
    pass

class Put(Command):
    value: int

commands = [Put("a", 1), Get("a")]
lines = msgspec.json.Encoder(order="sorted").encode_lines(commands)
assert msgspec.json.Decoder(Get | Put).decode_lines(lines) == commands
assert msgspec.msgpack.decode(msgspec.msgpack.encode(commands), type=list[Get | Put]) == commands
assert msgspec.structs.replace(commands[0], value=2).value == 2
