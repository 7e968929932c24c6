from __future__ import annotations

import warnings


class Response:
    def __init__(self) -> None:
        self.status, self.headers = 200, {}

    def json(self, *, strict: bool = True) -> dict:
        return {}


class Request:
    path = "/"


class Client:
    def __init__(self, *, timeout: int = 5) -> None:
        self.timeout = timeout

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def get(self, url: str, *, params: dict | None = None) -> Response:
        return Response()

    async def fetch(self, url: str) -> Response:
        return Response()

    def request(self) -> Request:
        return authenticate(Request())

    def find(self) -> Response | None:
        return Response()

    def either(self) -> Response | Request:
        return Request()

    def old_get(self, url: str) -> Response:
        warnings.warn("old_get is deprecated. Use get instead.", DeprecationWarning, stacklevel=2)
        return Response()


def connect(host: str, port: int = 80) -> Client:
    return Client()


def authenticate(request):
    request.user = "someone"
    return request
