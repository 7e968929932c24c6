"""The pytest plugin that runs `async def` tests and fixtures, unless the proof is about a plugin that does.

asyncio is slow to import, so it is loaded only for a proof that needs it.
"""

from __future__ import annotations

import inspect
from typing import Any, Callable, Iterator

import pytest

_ASYNC_PLUGINS = ("asyncio", "trio")


class Coroutines:
    def __init__(self) -> None:
        self._loop: Any = None  # once a fixture has needed one, tests share it

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
        if not inspect.iscoroutinefunction(pyfuncitem.obj) or _has_async_plugin(pyfuncitem.config):
            return None
        import asyncio

        arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
        coroutine = pyfuncitem.obj(**arguments)
        if self._loop:
            self._loop.run_until_complete(coroutine)
        else:
            asyncio.run(coroutine)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> None:
        function = fixturedef.func
        is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        if not is_async or _has_async_plugin(request.config):
            return
        import asyncio

        if self._loop is None:
            self._loop = asyncio.new_event_loop()
        fixturedef.func = self._made_synchronous(function)

    def _made_synchronous(self, function: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
        def fixture(**arguments: Any) -> Iterator[Any]:
            started = function(**arguments)
            if inspect.iscoroutine(started):
                yield self._loop.run_until_complete(started)
            else:
                yield self._loop.run_until_complete(started.__anext__())
                self._loop.run_until_complete(_exhaust(started))

        return fixture


async def _exhaust(generator: Any) -> None:
    async for _ in generator:
        pass


def _has_async_plugin(config: Any) -> bool:
    return any(config.pluginmanager.has_plugin(name) for name in _ASYNC_PLUGINS)
