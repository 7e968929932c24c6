import httpx

client = httpx.Client(proxy=None)
