"""The pytest plugin that runs `async def` tests and fixtures, unless the proof is about a plugin that does."""

from __future__ import annotations

import inspect
from typing import Any, Callable, Iterator

import pytest


class Coroutines:
    def __init__(self) -> None:
        self._loop: Any = None  # once a fixture has needed one, tests share it

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
        if not inspect.iscoroutinefunction(pyfuncitem.obj) or _has_a_plugin(pyfuncitem.config):
            return None
        import asyncio

        run = self._loop.run_until_complete if self._loop else asyncio.run
        run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}))
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> None:
        function = fixturedef.func
        is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        if is_async and not _has_a_plugin(request.config):
            import asyncio

            self._loop = self._loop or asyncio.new_event_loop()
            fixturedef.func = self._waiting_for(function)

    def _waiting_for(self, function: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
        def fixture(**arguments: Any) -> Iterator[Any]:
            started = function(**arguments)
            is_plain = inspect.iscoroutine(started)
            yield self._loop.run_until_complete(started if is_plain else started.__anext__())
            if not is_plain:
                self._loop.run_until_complete(_exhaust(started))

        return fixture


async def _exhaust(generator: Any) -> None:
    async for _ in generator:
        pass


def _has_a_plugin(config: Any) -> bool:
    return any(map(config.pluginmanager.has_plugin, ("asyncio", "trio")))
