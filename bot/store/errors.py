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
UNCONFIRMED = "The database did not confirm the save ({})."
RESTORE = "stop the bot and bring back a backup with `strikechain restore`"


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


def _is_damage(error: Exception) -> bool:
    """Whether SQLite found its file corrupt or cut short."""
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)  # the low byte is the kind of error


@contextmanager
def failing(message: str, kind: type[StoreError] = StoreError) -> Iterator[None]:
    """Turn a driver's error into ours, with its cause in place of the message's `{}`."""
    try:
        yield
    except _driver_errors() as error:
        if _is_damage(error):
            message = f"{message.partition('({})')[0]}({{}}); its file is damaged, so the host should {RESTORE}."
        raise kind(message.replace("{}", _cause(error))) from error
