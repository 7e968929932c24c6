import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

private_key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
jwk = RSAAlgorithm.to_jwk(private_key.public_key(), as_dict=True)
key_set = jwt.PyJWKSet.from_dict({"keys": [{**jwk, "kid": "main", "use": "sig", "alg": "RS256"}]})
token = jwt.encode({"sub": "ada", "scope": "read"}, private_key, algorithm="RS256", headers={"kid": "main"})
signing_key = key_set[jwt.get_unverified_header(token)["kid"]]

assert signing_key.key_id == "main" and signing_key.algorithm_name == "RS256"
assert jwt.decode(token, signing_key, algorithms=["RS256"])["scope"] == "read"
