"""Disk space held back beside a SQLite file, since even deleting a game needs room in the write-ahead log."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 16 * 2**20
_STEP = 2**18


class Reserve:
    """A file of filler, twice the database's size, up to a limit. A database in memory has none."""

    def __init__(self, database: Path | None) -> None:
        self._database = database
        self._sizes: list[int] = []

    @property
    def disk_is_full(self) -> bool:
        """Whether the disk has next to no room beside the reserve."""
        return self._database is not None and shutil.disk_usage(self._database.parent).free < 4 * _STEP

    def may_be_short(self) -> bool:
        """Whether the database, its log or the reserve has changed size since this was last asked."""
        was = self._sizes
        with suppress(OSError):
            self._sizes = [os.path.getsize(f"{self._database}{suffix}") for suffix in ("", "-wal", ".reserve")]
            return self._sizes != was
        return self._database is not None

    def top_up(self, database_bytes: int) -> None:
        """Hold back as much of the reserve as the disk has room for."""
        if self._database:
            with suppress(OSError), open(f"{self._database}.reserve", "ab", buffering=0) as filler:
                while filler.tell() < min(2 * database_bytes, MOST_BYTES):
                    filler.write(os.urandom(_STEP))  # a file system may compress zeros away

    def release(self) -> None:
        """Give the space back to the disk."""
        if self._database:
            with suppress(OSError):
                os.truncate(f"{self._database}.reserve", 0)
