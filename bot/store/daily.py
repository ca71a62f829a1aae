"""The daily backups of a SQLite database, which the running bot makes and rotates."""

import glob
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from bot.store.backup import copy_and_check
from bot.store.errors import StoreError, failing

MOST_BYTES = 1_000_000_000  # for all of them together, though the newest is kept whatever its size
SPARE_BYTES = 200_000_000  # to leave free, besides room for the database to double
RETRY_SECONDS = 3600


def _folder(file: Path) -> Path:
    return file.with_name(f"{file.name}.daily")


def daily_backups(file: Path) -> list[Path]:
    """The database's daily backups, oldest first."""
    return sorted(_folder(file).glob("????-??-??.db"))


def copies_beside(file: Path) -> list[Path]:
    """The copies that upgrades and restores have left beside the database. Nothing removes these."""
    name = glob.escape(file.name)
    return sorted([*file.parent.glob(f"{name}.*.backup"), *file.parent.glob(f"replaced-*/{name}")])


def back_up_daily(file: Path, keep: int) -> Path | None:
    """Make today's backup and return it, unless it exists or another process is making it. Keep the newest few."""
    today = _folder(file) / time.strftime("%Y-%m-%d.db", time.gmtime())
    with failing("Today's backup was not made ({})."):
        if today.exists() or not (daily_backups(file) or _has_games(file)):
            return None
        claim = _folder(file) / "unfinished"
        if not _claim(claim):
            return None
        try:
            if today.exists():
                return None
            _make_room(file)
            copy = claim / uuid4().hex
            copy_and_check(file, copy)
            copy.rename(today)
            _rotate(file, today, keep)
        finally:
            shutil.rmtree(claim, ignore_errors=True)
    return today


def _has_games(file: Path) -> bool:
    with closing(sqlite3.connect(file)) as database:
        return bool(database.execute("SELECT 1 FROM games LIMIT 1").fetchall())


def _claim(folder: Path) -> bool:
    """Make the folder, which only one process can. One left by a crash stands for a while, so a crash loop rests."""
    with suppress(FileNotFoundError):
        if abs(time.time() - folder.stat().st_mtime) > RETRY_SECONDS:
            shutil.rmtree(folder)
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        return False
    return True


def _make_room(file: Path) -> None:
    """Delete old backups if that makes enough room, but never the newest. Raises StoreError if it would not."""
    size = sum(part.stat().st_size for part in (file, Path(f"{file}-wal")) if part.exists())
    lacking = 2 * size + SPARE_BYTES - shutil.disk_usage(_folder(file)).free
    older = daily_backups(file)[:-1]
    if lacking > sum(backup.stat().st_size for backup in older):
        raise StoreError(f"Today's backup was not made, to spare the disk; free {lacking // 10**6 + 1:,} MB.")
    for backup in older:
        if lacking > 0:
            lacking -= backup.stat().st_size
            backup.unlink()


def _rotate(file: Path, today: Path, keep: int) -> None:
    total = today.stat().st_size
    for count, backup in enumerate((old for old in reversed(daily_backups(file)) if old != today), 2):
        total += backup.stat().st_size
        if count > keep or total > MOST_BYTES:
            backup.unlink()
