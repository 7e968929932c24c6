from pathlib import PurePosixPath
import msgspec

class Settings(msgspec.Struct, kw_only=True):
    port: int
    root: PurePosixPath
    debug: bool = False
    label: str | msgspec.UnsetType = msgspec.UNSET

settings = msgspec.convert({"port": "8080", "root": "data/app", "debug": "true"}, Settings, strict=False, dec_hook=lambda kind, value: kind(value))
plain = msgspec.to_builtins(settings, enc_hook=str)
assert plain == {"port": 8080, "root": "data/app", "debug": True}
assert settings.label is msgspec.UNSET
assert [field.name for field in msgspec.structs.fields(Settings) if field.required] == ["port", "root"]
