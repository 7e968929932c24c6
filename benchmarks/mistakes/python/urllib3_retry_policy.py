import urllib3
from urllib3.util import Retry, Timeout

retry = Retry(total=4, backoff_factor=0.5, backoff_max=10, status_forcelist=[502, 503], allowed_methods={"GET", "PUT"}, respect_retry_after_header=True)
response = urllib3.HTTPResponse(status=503, headers={"Retry-After": "7"})
later = retry.increment("GET", "/items", response=response).increment("GET", "/items", response=response)
with urllib3.PoolManager(num_pools=4, maxsize=8, retries=retry, timeout=Timeout(connect=1, read=5)) as http:
    pool = http.connection_from_url("https://example.test/items")
    assert pool.timeout.read_timeout == 5

assert retry.is_retry("GET", 503) and not retry.is_retry("POST", 503)
assert later.total == 2 and later.get_backoff_time() == 1.0
assert retry.get_retry_after(response) == 7
