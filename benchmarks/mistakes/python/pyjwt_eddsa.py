import uuid
import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

key = Ed25519PrivateKey.generate()
codec = jwt.PyJWT(options={"require": ["jti", "sub"]})
token = codec.encode({"sub": "device-1", "jti": str(uuid.uuid4())}, key, algorithm="EdDSA", sort_headers=False)
decoded = codec.decode_complete(token, key.public_key(), algorithms=["EdDSA"], subject="device-1")
signed = jwt.PyJWS().encode(b"firmware", key, algorithm="EdDSA")

assert decoded["header"]["alg"] == "EdDSA"
assert decoded["payload"]["sub"] == "device-1"
assert jwt.PyJWS().decode(signed, key.public_key(), algorithms=["EdDSA"]) == b"firmware"
