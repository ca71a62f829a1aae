"""What can go wrong with storage."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout


class StoreError(Exception):
    """The database failed. The message is one sentence for the host or the table, with no password in it."""


class Unconfirmed(StoreError):
    """The database failed during a commit, which may or may not have gone through."""


class Conflict(Exception):
    """Another process changed the game first. Nothing was saved."""


class Duplicate(Exception):
    """This interaction is already in the journal. Nothing was saved."""


UNREAD = "The database cannot be read ({})."
UNWRITTEN = "The database cannot be written ({})."
RESTORE = "stop the bot and bring back a backup with `strikechain restore`"

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_NOT_COMMITTED = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_BUSY)


def _driver_errors() -> tuple[type[Exception], ...]:
    """The errors that a driver can raise. SQLAlchemy leaves some of asyncpg's unwrapped, and asyncpg is optional."""
    asyncpg = sys.modules.get("asyncpg")
    postgres = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError) if asyncpg else ()
    return SQLAlchemyError, sqlite3.Error, OSError, *postgres


def _cause(error: Exception) -> str:
    """The driver's own explanation, in one line."""
    if isinstance(error, TimeoutError | PoolTimeout):
        return "it did not answer in time"
    return str(getattr(error, "orig", None) or error).partition("\n")[0].rpartition("'>: ")[2]


def sqlite_code(error: BaseException | None) -> int:
    """SQLite's code for this error or for the one that caused it, or else 0."""
    return 0 if error is None else getattr(error, "sqlite_errorcode", 0) or sqlite_code(error.__cause__)


@contextmanager
def failing(message: str) -> Iterator[None]:
    """Turn a driver's error into ours, with its cause in place of the message's `{}`."""
    try:
        yield
    except _driver_errors() as error:
        if sqlite_code(error) & 0xFF in _DAMAGED:  # the low byte is the kind of error
            message = f"{message.partition('({})')[0]}({{}}); its file is damaged, so the host should {RESTORE}."
        raise StoreError(message.replace("{}", _cause(error))) from error


@contextmanager
def committing() -> Iterator[None]:
    """Few errors prove that a commit saved nothing. Any other, such as a failed fsync, becomes Unconfirmed."""
    try:
        yield
    except _driver_errors() as error:
        if sqlite_code(error) in _NOT_COMMITTED:
            raise
        raise Unconfirmed(f"The database did not confirm the save ({_cause(error)}).") from error
