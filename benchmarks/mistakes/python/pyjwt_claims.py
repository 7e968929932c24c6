import secrets
from datetime import datetime, timedelta, timezone
import jwt

key = secrets.token_hex(32)
now = datetime.now(timezone.utc)
token = jwt.encode({"sub": "42", "aud": "api", "iss": "auth", "iat": now, "exp": now + timedelta(minutes=5)}, key, algorithm="HS256", headers={"kid": "v1"})
claims = jwt.decode(token, key, algorithms=["HS256"], audience="api", issuer="auth", leeway=10, options={"require": ["exp", "sub"]})
expired = False
try:
    jwt.decode(jwt.encode({"exp": now - timedelta(hours=1)}, key), key, algorithms=["HS256"])
except jwt.ExpiredSignatureError:
    expired = True
assert claims["sub"] == "42" and expired
assert jwt.get_unverified_header(token)["kid"] == "v1"
