import httpx

client = httpx.Client(transport=None)
