"""Backing up and restoring a SQLite database: `strikechain backup` and `strikechain restore`."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from bot.store.engine import copy_sqlite, sqlite_file
from bot.store.errors import StoreError


def existing_file(url: URL) -> Path:
    """The SQLite database's file. Raises StoreError if there is none."""
    file = sqlite_file(url)
    if file is None or not os.path.isfile(file):
        where = f"at {file.resolve()}" if file else "file"
        raise StoreError(f"There is no database {where}; run this in the bot's folder, or set DATABASE_URL.")
    return file


def back_up(url: URL, typed: str) -> Path:
    """Copy the database to the file or folder that was typed. Return the new file, which appears only once whole."""
    if url.get_backend_name() != "sqlite":
        raise StoreError("The database is PostgreSQL; back it up with pg_dump --format=custom --file=FILE DATABASE.")
    source, path = existing_file(url), Path(typed)
    try:
        if not source.stat().st_size:
            raise StoreError(f"There is no database in {source}, which is empty; use strikechain restore.")
        if typed.endswith(("/", os.sep)):
            path.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            path /= f"{source.stem}-{time.strftime('%Y%m%d-%H%M%S')}.db"
        if os.path.lexists(path):
            raise StoreError(f"{path} already exists, and is untouched; name a new file, or a folder.")
        if not path.parent.is_dir():
            raise StoreError(f"There is no folder {path.parent}; make it first.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup") as folder:
            copy = Path(folder, "copy.db")
            copy_and_check(source, copy)
            copy.rename(path)
    except OSError as error:
        raise StoreError(f"The backup {path} was not made ({error.strerror}); check who may write there.") from None
    except sqlite3.Error as error:
        cure = "strikechain check says whether the database is damaged; if it is not, check the free space"
        raise StoreError(f"The backup {path} was not made ({error}); {cure}.") from None
    return path


def restore(url: URL, backup: Path) -> tuple[Path, Path | None]:
    """Replace the database with a backup. Return the database's path, and where the old one was moved to."""
    target = sqlite_file(url)
    if target is None:
        raise StoreError("The database is not a SQLite file; restore PostgreSQL with pg_restore.")
    if not backup.is_file():
        raise StoreError(f"There is no file {backup}; name one file that strikechain backup made.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".restore") as folder:
            copy = Path(folder, "copy.db")
            try:
                copy_and_check(backup, copy)
            except sqlite3.Error as error:
                cause = f"{backup} cannot be read as a Strikechain backup ({error})"
                raise StoreError(f"{cause}; nothing has changed.") from None
            if in_use(target):
                raise StoreError(f"{target} is in use, and is untouched; stop the bot first.")
            kept = _set_aside(target)
            copy.rename(target)
    except OSError as error:
        raise StoreError(f"{target} was not restored ({error.strerror}); check who may write there.") from None
    return target, kept


def copy_and_check(source: Path, copy: Path) -> None:
    """Raises sqlite3.Error unless the copy is a sound Strikechain database. SQLite copies some damage as it is."""
    copy_sqlite(source, copy)
    with closing(sqlite3.connect(copy)) as database:
        database.execute("SELECT 1 FROM alembic_version, games, journal LIMIT 1")
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)


def in_use(file: Path) -> bool:
    """Whether another process has the database open. A damaged file, the usual reason to restore, counts as free."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file, timeout=0)) as database:
            database.execute("PRAGMA locking_mode=EXCLUSIVE")  # so that even an idle bot's connection blocks us
            database.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _set_aside(file: Path) -> Path | None:
    """Move the database to a new folder, with its write-ahead log, which SQLite would apply to the restored file."""
    folder = None
    for part in (Path(f"{file}{suffix}") for suffix in ("-wal", "-shm", "")):
        if part.exists():
            folder = folder or Path(tempfile.mkdtemp(dir=file.parent, prefix=time.strftime("replaced-%Y%m%d-")))
            part.rename(folder / part.name)
    return folder and folder / file.name
