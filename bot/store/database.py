"""Reading and writing, through SQLAlchemy's async engine. Every change is saved by `transact`."""

from collections.abc import AsyncIterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Executable, Select, tuple_
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.errors import UNREAD, UNWRITTEN, committing, failing
from bot.store.migrate import migrate
from bot.store.tables import metadata


class Write(NamedTuple):
    """One statement, with its values."""

    statement: Executable
    values: Mapping[str, object] = {}
    refusal: type[Exception] | None = None  # raised if the statement changes no row


def transact(connection: Connection, writes: Sequence[Write]) -> None:
    """Save all of the writes or none. Neighbours that share a statement are sent together. Call it by `run_sync`."""
    try:
        for (statement, refusal), alike in groupby(writes, lambda write: (write.statement, write.refusal)):
            rows = [write.values for write in alike]
            result = connection.execute(statement, rows)
            if refusal and result.rowcount < len(rows):
                raise refusal
    except Exception:
        connection.rollback()
        raise
    with committing():
        connection.commit()


class Database:
    """A database on a server, which takes writes from several connections at once. `Sqlite` adds what a file needs."""

    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine

    async def open(self) -> None:
        """Create or upgrade the tables."""
        async with self.engine.begin() as connection:
            await connection.run_sync(migrate, None)

    async def close(self) -> None:
        """Close every connection."""
        await self.engine.dispose()

    async def read(self, query: Executable, **values: object) -> Sequence[Any]:
        """The rows of a query."""
        with failing(UNREAD):
            async with self.engine.connect() as connection:
                return (await connection.execute(query, values)).all()

    async def pages(
        self, query: "Select[*tuple[Any, ...]]", key: Sequence[ColumnElement[Any]], size: int, backwards: bool = False
    ) -> AsyncIterator[Sequence[Any]]:
        """The same, a few at a time, in the order of `key`. The query must select the key's columns."""
        query = query.order_by(*(column.desc() if backwards else column for column in key)).limit(size)
        rows = await self.read(query)
        while rows:
            yield rows
            last = tuple(rows[-1]._mapping[column] for column in key)
            rows = await self.read(query.where(tuple_(*key) < last if backwards else tuple_(*key) > last))

    async def write(self, *writes: Write) -> None:
        """Save all of the writes or none. They are on the disk by the time this returns."""
        with failing(UNWRITTEN):
            async with self.engine.connect() as connection:
                await connection.run_sync(transact, writes)

    async def reclaim(self) -> None:
        """Free the space of deleted rows. Other writes go on meanwhile."""
        with failing(UNWRITTEN):
            async with self.engine.connect() as connection:
                await connection.execution_options(isolation_level="AUTOCOMMIT")
                # Truncating a table would lock it.
                await connection.exec_driver_sql(f"VACUUM (SKIP_LOCKED, TRUNCATE false) {', '.join(metadata.tables)}")
