import gzip
import io
import urllib3

headers = urllib3.HTTPHeaderDict({"Content-Type": "application/json", "Content-Encoding": "gzip"})
headers.add("Set-Cookie", "a=1")
headers.add("Set-Cookie", "b=2")
payload = gzip.compress(b'{"items": [1, 2, 3]}')
response = urllib3.HTTPResponse(body=io.BytesIO(payload), headers=headers, status=200)
streamed = urllib3.HTTPResponse(body=io.BytesIO(payload), headers=headers, status=200, preload_content=False)
body = b"".join(streamed.stream(8, decode_content=True))
streamed.release_conn()

assert response.json() == {"items": [1, 2, 3]}
assert response.headers.getlist("set-cookie") == ["a=1", "b=2"]
assert body == response.data
