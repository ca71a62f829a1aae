"""Disk space held back beside a SQLite file, since even deleting a game needs room in the write-ahead log."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 16 * 2**20
_STEP = 2**18
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)


def found_no_room(error: BaseException | None) -> bool:
    """Whether this error, or the one that caused it, is what SQLite says on a full disk."""
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", None) in _NO_ROOM
    return error is not None and found_no_room(error.__cause__)


class Reserve:
    """A file of filler, twice the database's size up to a limit. A database in memory has none."""

    def __init__(self, database: Path | None) -> None:
        self._file = database and database.with_name(f"{database.name}.reserve")

    def top_up(self, database: sqlite3.Connection) -> None:
        """Hold back as much of the reserve as the disk has room for."""
        if not self._file:
            return
        with suppress(OSError, sqlite3.Error):
            [(pages,)], [(page_bytes,)] = database.execute("PRAGMA page_count"), database.execute("PRAGMA page_size")
            wanted = min(2 * pages * page_bytes, MOST_BYTES)
            with self._file.open("ab", buffering=0) as filler:
                while filler.tell() < wanted:
                    filler.write(os.urandom(_STEP))  # a file system may compress zeros away

    def release(self) -> None:
        """Give the space back to the disk."""
        if self._file:
            with suppress(OSError):
                os.truncate(self._file, 0)
