"""SQLite. Whatever is waiting to be written shares one trip to the database's thread, one transaction and one fsync."""

import asyncio
import sqlite3
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import URL, ClauseElement
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.engine import sqlite_engine
from bot.store.errors import UNCONFIRMED, UNREAD, UNWRITTEN, StoreError, Unconfirmed, failing
from bot.store.writes import Write

# A commit that fails in any other way, as in its fsync, may be found in the log after a crash.
_NOT_COMMITTED = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_BUSY)

WriteResult = Exception | None


class _Held:
    """A connection that is kept from its first use, since the pool costs several trips to its thread each time."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine, self._opening = engine, asyncio.Lock()
        self._connection: AsyncConnection | None = None
        self._driver: Any = None

    async def driver(self) -> Any:
        if self._driver is None:
            async with self._opening:
                self._connection = self._connection or await self._engine.connect()
                self._driver = (await self._connection.get_raw_connection()).driver_connection
        return self._driver

    async def close(self) -> None:
        if connection := self._connection:
            self._connection = self._driver = None
            await connection.close()


class Sqlite:
    def __init__(self, url: URL) -> None:
        self.engine = sqlite_engine(url)
        self._writer, self._reader = _Held(self.engine), _Held(self.engine)
        self._waiting: list[tuple[Sequence[Write], asyncio.Future[WriteResult]]] = []
        self._writing: asyncio.Task[None] | None = None

    async def look_up(self, statement: ClauseElement, values: Mapping[str, object]) -> Sequence[Any]:
        """A quick read, as bare tuples. The statement must be one that is built only once."""
        with failing(UNREAD):
            rows: Sequence[Any] = await (await self._reader.driver()).execute_fetchall(_sql(statement), values)
        return rows

    async def write(self, writes: Sequence[Write]) -> None:
        """All or nothing, and on the disk by the time this returns."""
        outcome: asyncio.Future[WriteResult] = asyncio.get_running_loop().create_future()
        self._waiting.append((writes, outcome))
        self._writing = self._writing or asyncio.create_task(self._write_waiting())
        if error := await outcome:
            raise error

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await self._writer.close()
        await self._reader.close()
        await self.engine.dispose()

    async def _write_waiting(self) -> None:
        try:
            while self._waiting:
                group, self._waiting = self._waiting, []
                try:
                    outcomes = await self._write_group([writes for writes, _ in group])
                except Exception as error:
                    outcomes = [error] * len(group)
                for (_, waiter), outcome in zip(group, outcomes, strict=True):
                    if not waiter.cancelled():
                        waiter.set_result(outcome)
        finally:
            self._writing = None

    async def _write_group(self, group: Sequence[Sequence[Write]]) -> list[WriteResult]:
        with failing(UNWRITTEN):
            driver = await self._writer.driver()
        # aiosqlite's public methods make a trip to its thread for every step, and each costs more than the step.
        with failing(UNCONFIRMED, Unconfirmed):
            outcomes: list[WriteResult] = await driver._execute(_transact, driver._conn, group)
        return outcomes


@cache
def _sql(statement: ClauseElement) -> str:
    return str(statement.compile(dialect=sqlite.dialect(paramstyle="named")))


def _transact(database: sqlite3.Connection, group: Sequence[Sequence[Write]]) -> list[WriteResult]:
    """A group that fails is split until the cause stands alone, so that one failure does not fail the rest."""
    try:
        with failing(UNWRITTEN):
            database.execute("BEGIN IMMEDIATE")
    except StoreError as error:
        return [error] * len(group)
    try:
        with failing(UNWRITTEN):
            for writes in group:
                for write in writes:
                    write.check(database.execute(_sql(write.statement), write.values).rowcount)
            _commit(database)
    except Exception as error:
        database.rollback()
        if len(group) == 1 or isinstance(error, Unconfirmed):
            return [error] * len(group)
        half = len(group) // 2
        return _transact(database, group[:half]) + _transact(database, group[half:])
    return [None] * len(group)


def _commit(database: sqlite3.Connection) -> None:
    try:
        database.commit()
    except sqlite3.Error as error:
        if error.sqlite_errorcode in _NOT_COMMITTED:
            raise
        raise Unconfirmed(UNCONFIRMED.format(error)) from error
