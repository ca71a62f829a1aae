"""Disk space held back beside a SQLite file, since even deleting a game needs room in the write-ahead log."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 16 * 2**20
_STEP = 2**18


class Reserve:
    """A file of filler, twice the size of the database and its log, up to a limit. A database in memory has none."""

    def __init__(self, database: Path | None) -> None:
        self._database = database

    @property
    def disk_is_full(self) -> bool:
        """Whether the disk has next to no room beside the reserve."""
        return self._database is not None and shutil.disk_usage(self._database.parent).free < 4 * _STEP

    def top_up(self) -> None:
        """Hold back as much of the reserve as the disk has room for."""
        if self._database:
            with suppress(OSError), open(f"{self._database}.reserve", "ab", buffering=0) as filler:
                size = os.path.getsize(self._database) + os.path.getsize(f"{self._database}-wal")
                while filler.tell() < min(2 * size, MOST_BYTES):
                    filler.write(os.urandom(_STEP))  # a file system may compress zeros away

    def release(self) -> None:
        """Give the space back to the disk."""
        if self._database:
            with suppress(OSError):
                os.truncate(f"{self._database}.reserve", 0)
