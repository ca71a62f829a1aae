"""Connecting to SQLite or PostgreSQL."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.store.cursor import ReusingCursor
from bot.store.errors import StoreError
from bot.store.postgres_options import read_options

IN_MEMORY = "sqlite://"
BUSY_SECONDS = 5  # the wait for a lock, or for a free connection
SILENT_SECONDS = 30  # the wait for a server that says nothing
UPGRADE_SECONDS = 120  # the wait at a start, for another shard that is upgrading the file
LOG_BYTES = 4 * 2**20  # what the write-ahead log shrinks back to after a large write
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
    """Make the engine for SQLite: one connection to write, and two to read."""
    if not sqlite_file(url):  # unlike :memory:, a named database in memory can have several connections
        url = url.set(database=f"file:/{uuid4().hex}", query={"vfs": "memdb", "uri": "true"})
    engine = create_async_engine(
        url,
        hide_parameters=True,
        pool_size=3,
        max_overflow=0,
        # The driver then sends BEGIN IMMEDIATE before a transaction's first write, and nothing before a read.
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": "IMMEDIATE"},
    )
    engine.dialect.execution_ctx_cls = ReusingCursor

    @event.listens_for(engine.sync_engine, "connect")
    def set_pragmas(connection: Any, _: object) -> None:
        with closing(connection.cursor()) as cursor:
            cursor.execute("PRAGMA synchronous=FULL")
            cursor.execute("PRAGMA cache_size=-500")  # KiB; the system caches the file too
            cursor.execute("PRAGMA secure_delete=ON")  # what is deleted is overwritten with zeros
            cursor.execute(f"PRAGMA journal_size_limit={LOG_BYTES}")

    return engine


def copy_sqlite(source: Path, destination: Path) -> None:
    """Make a consistent copy of a database file, even while the bot is writing to it."""
    with closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as database:
        database.execute("VACUUM INTO ?", (str(destination),))
    with destination.open("r+b") as written:  # SQLite does not flush a VACUUM INTO
        os.fsync(written.fileno())
