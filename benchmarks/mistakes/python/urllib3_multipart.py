import urllib3
from urllib3.fields import RequestField
from urllib3.util import make_headers, parse_url

upload = RequestField(name="file", data=b"a,b\n1,2\n", filename="report.csv")
upload.make_multipart(content_type="text/csv")
body, content_type = urllib3.encode_multipart_formdata([("title", "Q1"), upload], boundary="xyz")
headers = make_headers(keep_alive=True, accept_encoding=True, user_agent="reports/1.0")
url = parse_url("https://example.test:8443/upload?draft=1")

assert content_type == "multipart/form-data; boundary=xyz"
assert b'filename="report.csv"' in body
assert "gzip" in headers["accept-encoding"]
assert (url.port, url.request_uri) == (8443, "/upload?draft=1")
