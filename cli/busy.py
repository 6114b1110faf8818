"""Repeats a request that Prefect's server was too busy for.

On SQLite, a request that reads and then writes is rolled back with a 503 whenever another has written in between.
Prefect's Python client tries again, seconds later. Its dashboard does not, so the run form would fail at random.
Among many runs a request can lose every time, so a repeat takes the write lock before it reads.
"""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.dependencies import provide_database_interface, set_database_config
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tieout.flows.lending import lent

_ATTEMPTS = 6

_repeating = ContextVar("repeating", default=False)


def lock_on_repeats() -> None:
    config = provide_database_interface().database_config
    if isinstance(config, AioSqliteConfiguration):
        set_database_config(_Sqlite(connection_url=config.connection_url))


class _Sqlite(AioSqliteConfiguration):
    @asynccontextmanager
    async def begin_transaction(self, session: Any, with_for_update: bool = False) -> AsyncIterator[Any]:
        async with super().begin_transaction(session, with_for_update or _repeating.get()) as transaction:
            # One that is begun inside this would wait for its lock.
            with lent(_repeating, False):
                yield transaction


@dataclass(frozen=True)
class Patient:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received: list[Message] = []
        for attempt in range(1, _ATTEMPTS):
            with lent(_repeating, attempt > 1):
                if await self._served(dict(scope), _replaying(received, receive), send):
                    return None
            await asyncio.sleep(random.uniform(0, 0.03 * attempt))
        return await self.app(scope, _replaying(received, receive), send)

    async def _served(self, scope: Scope, receive: Receive, send: Send) -> bool:
        busy = False

        async def unless_busy(message: Message) -> None:
            nonlocal busy
            busy = busy or message.get("status") == 503
            if not busy:
                await send(message)

        try:
            await self.app(scope, receive, unless_busy)
        except Exception:
            # Starlette raises an error again once it has answered for it.
            if not busy:
                raise
        return not busy


def _replaying(received: list[Message], receive: Receive) -> Receive:
    earlier = iter(list(received))

    async def replay() -> Message:
        if message := next(earlier, None):
            return message
        received.append(await receive())
        return received[-1]

    return replay
