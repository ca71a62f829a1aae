"""Connecting to SQLite or PostgreSQL."""

import asyncio
import os
import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.util import await_only

from bot.store.errors import RESTORE, StoreError
from bot.store.postgres_options import read_options
from bot.store.reserve import Reserve, found_no_room

IN_MEMORY = "sqlite://"
BUSY_SECONDS = 5  # the wait for a lock, or for a free connection
SILENT_SECONDS = 30  # the wait for a server that says nothing
NEW_FILE_SECONDS = 2  # the wait for another shard to write to a file that it has just made
LOG_BYTES = 4 * 2**20  # what the write-ahead log shrinks back to after a large write
_PAGE_BYTES = 4096  # SQLite's own default
_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}


def read_url(text: str) -> URL:
    """Parse DATABASE_URL, and choose its async driver."""
    try:
        url = make_url(text.strip())
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise StoreError(
            "The database URL cannot be read; write sqlite:///file.db or postgresql://user:password@host/name."
        ) from None


def sqlite_file(url: URL) -> Path | None:
    """The database's file, or None if it is PostgreSQL or in memory."""
    named = url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:")
    return Path(str(url.database)) if named else None


def postgres_engine(url: URL) -> AsyncEngine:
    """Make the engine for PostgreSQL, with a time limit on every wait."""
    options, connect_seconds = read_options(url, SILENT_SECONDS)
    try:
        return create_async_engine(
            url.set(query={}),
            pool_size=10,
            max_overflow=0,
            pool_timeout=BUSY_SECONDS,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={
                "dsn": f"postgresql://?{urlencode(options)}",  # asyncpg reads options only from a URL of its own
                "timeout": connect_seconds,
                "command_timeout": SILENT_SECONDS,
                # A pooler may give each transaction another connection, so no statement is named or kept.
                "statement_cache_size": 0,
                "prepared_statement_cache_size": 0,
                "prepared_statement_name_func": lambda: "",
            },
        )
    except ImportError:
        raise StoreError("PostgreSQL needs the postgres extra; install Strikechain again as .[postgres].") from None


def sqlite_engine(url: URL) -> AsyncEngine:
    """Make the engine for migrations and longer reads. It begins no transaction by itself."""
    file = sqlite_file(url)
    if not file:  # unlike :memory:, a named database in memory can have several connections
        url = url.set(database=f"file:/{uuid4().hex}", query={"vfs": "memdb", "uri": "true"})
    engine = create_async_engine(url, hide_parameters=True, pool_size=2, max_overflow=0, connect_args=_sqlite_options())

    @event.listens_for(engine.sync_engine, "do_connect")
    def check(*_: object) -> None:
        if file:
            await_only(_refuse_cut_file(file))

    @event.listens_for(engine.sync_engine, "connect")
    def connect(connection: Any, _: object) -> None:
        connection.run_async(partial(_enter_wal, Reserve(file)))
        _set_pragmas(connection)

    return engine


def plain_connection(engine: AsyncEngine) -> sqlite3.Connection:
    """Open a sqlite3 connection to the engine's database, with the same settings as the engine's own."""
    (database,), options = engine.dialect.create_connect_args(engine.url)
    connection: sqlite3.Connection = sqlite3.connect(database, **{**options, **_sqlite_options()})
    _set_pragmas(connection)
    return connection


def _sqlite_options() -> dict[str, Any]:
    return {"timeout": BUSY_SECONDS, "isolation_level": None}


def _set_pragmas(connection: sqlite3.Connection) -> None:
    with closing(connection.cursor()) as cursor:
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.execute("PRAGMA cache_size=-500")  # KiB; the system caches the file too
        cursor.execute("PRAGMA secure_delete=ON")  # what is deleted is overwritten with zeros
        cursor.execute(f"PRAGMA journal_size_limit={LOG_BYTES}")


async def _refuse_cut_file(file: Path) -> None:
    """Refuse what SQLite would not: it takes an emptied file for a new one, and pads a last page that was cut short."""
    deadline = time.monotonic() + NEW_FILE_SECONDS
    while file.is_file() and file.stat().st_size <= 1:  # SQLite counts one byte as none
        if time.monotonic() > deadline:
            raise StoreError(
                f"The database {file} is an empty file. If it held games, {RESTORE}. To start with none, delete it; "
                "if it is mounted in a container, mount its folder instead."
            )
        await asyncio.sleep(0.02)
    # After a crash, the log may hold the rest of a page.
    if file.is_file() and file.stat().st_size % _PAGE_BYTES and not Path(f"{file}-wal").exists():
        raise StoreError(f"{file} is cut short, or is not a database. Check DATABASE_URL; if it is right, {RESTORE}.")


async def _enter_wal(reserve: Reserve, driver: Any) -> None:
    """Switch to write-ahead logging. Retry while another shard holds the lock: here SQLite does not wait by itself."""
    deadline, released = time.monotonic() + BUSY_SECONDS, False
    while True:
        try:
            if await driver.execute_fetchall("PRAGMA page_count") == [(0,)]:  # only a new file can be set to shrink
                await driver.execute_fetchall("PRAGMA auto_vacuum=INCREMENTAL")
            await driver.execute_fetchall("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if found_no_room(error) and not released:  # even opening needs room, for the log's index
                reserve.release()
                released = True
            elif error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.01)


def copy_sqlite(source: Path, destination: Path) -> None:
    """Make a consistent copy of a database file, even while the bot is writing to it."""
    with closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as database:
        database.execute("VACUUM INTO ?", (str(destination),))
    with destination.open("r+b") as written:  # SQLite does not flush a VACUUM INTO
        os.fsync(written.fileno())
