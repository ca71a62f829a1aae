"""What a SQLite file needs besides: one writer at a time, shared commits, and room on a full disk."""

import asyncio
import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import portalocker
from sqlalchemy import URL, Executable, Insert, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import engine
from bot.store.database import Database, Write, transact
from bot.store.errors import RESTORE, UNWRITTEN, StoreError, Unconfirmed, failing, sqlite_code
from bot.store.migrate import migrate
from bot.store.reserve import Reserve
from bot.store.tables import questions

_PAGE_BYTES = 4096  # SQLite's own default
_PAGES_AT_ONCE = 64  # given back in one transaction, which other writes wait for
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)

Writes = Sequence[Write]


class Sqlite(Database):
    """A SQLite database, in a file or in memory.

    Two connections that write and checkpoint at once can corrupt SQLite before 3.51.3. So all of that goes through
    one connection, under a lock on the file `<database>.lock` that every Strikechain process takes.
    """

    def __init__(self, url: URL) -> None:
        super().__init__(engine.sqlite_engine(url))
        self.file = engine.sqlite_file(url)
        self._reserve = Reserve(self.file)
        self._turn = asyncio.Lock()
        self._lock_file: TextIO | None = None
        self._writer: AsyncConnection | None = None
        self._waiting: list[tuple[Writes, asyncio.Future[Exception | None]]] = []
        self._saving: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Refuse a file that cannot be used, and then create or upgrade its tables."""
        if self.file:
            _prepare_folder(self.file)
            self._lock_file = Path(f"{self.file.resolve()}.lock").open("a")  # noqa: SIM115
        async with self._locked(patience=engine.UPGRADE_SECONDS):
            if self.file:
                _refuse_cut_file(self.file)
            if self._reserve.disk_is_full:  # even opening needs room, for the log's index
                self._reserve.release()
            self._writer = writer = await self.engine.connect()
            if await writer.scalar(text("PRAGMA page_count")) == 0:  # only a new file can be set to shrink
                await writer.exec_driver_sql("PRAGMA auto_vacuum=INCREMENTAL")
            await writer.exec_driver_sql("PRAGMA journal_mode=WAL")
            await writer.commit()
            async with writer.begin():
                await writer.run_sync(migrate, self.file)

    async def close(self) -> None:
        """Finish the waiting writes, then close every connection."""
        if self._saving:
            await self._saving
        if self._writer:
            await self._writer.close()
        await super().close()
        if self._lock_file:
            self._lock_file.close()
        self._writer = self._lock_file = None

    async def write(self, *writes: Write) -> None:
        """Changes that wait together share one transaction, and so one fsync."""
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append((writes, saved))
        self._saving = self._saving or asyncio.create_task(self._save_waiting())
        if error := await asyncio.shield(saved):
            raise error

    async def reclaim(self) -> None:
        """Give free pages back to the disk, and empty the log of what was deleted. Other writes go between the steps.

        A read that outlasts the wait for a lock, such as a backup, leaves the log to be overwritten by later writes.
        """
        while await self._shrink():
            pass
        deadline = time.monotonic() + engine.BUSY_SECONDS
        while time.monotonic() < deadline:
            async with self._writing(borrow=self._reserve.disk_is_full) as writer:
                if await _empty_log(writer):
                    return
            await asyncio.sleep(0.05)

    async def rebuild(self) -> None:
        """Build the file afresh, which drops any old copy of a row from its unused space. Saves wait meanwhile."""
        async with self._writing() as writer:
            await writer.exec_driver_sql("VACUUM")

    @asynccontextmanager
    async def _locked(self, patience: float) -> AsyncIterator[None]:
        """Wait until nobody else writes, in this process or another."""
        async with self._turn, AsyncExitStack() as held:
            deadline = time.monotonic() + patience
            while self._lock_file:
                with suppress(portalocker.AlreadyLocked):
                    portalocker.lock(self._lock_file, portalocker.LOCK_EX | portalocker.LOCK_NB)
                    held.callback(portalocker.unlock, self._lock_file)
                    break
                if time.monotonic() > deadline:
                    raise TimeoutError
                await asyncio.sleep(0.002)
            yield

    @asynccontextmanager
    async def _writing(self, borrow: bool = False) -> AsyncIterator[AsyncConnection]:
        """The connection that writes. The reserve is only lent, and taken back before play can use it up."""
        with failing(UNWRITTEN):
            async with self._locked(engine.BUSY_SECONDS):
                if (writer := self._writer) is None:
                    raise sqlite3.ProgrammingError("it is closed")
                if borrow:
                    self._reserve.release()
                try:
                    yield writer
                except Exception:
                    await writer.rollback()
                    await (await _driver(writer)).rollback()  # SQLAlchemy sends none after a commit that failed
                    raise
                finally:
                    if borrow:
                        await _empty_log(writer)
                    if self._reserve.may_be_short():
                        with suppress(DBAPIError):  # which must not make a change that is saved look unsaved
                            self._reserve.top_up(await writer.scalar(text("PRAGMA page_count")) * _PAGE_BYTES)

    async def _save_waiting(self) -> None:
        """Commit whatever is waiting as one group, and repeat until nothing is."""
        while self._waiting:
            group, self._waiting = self._waiting, []
            error = await self._try(_interleaved([writes for writes, _ in group]))
            # One bad change must not fail the others. But a second try could wait again, or save twice.
            retry = len(group) > 1 and error and not (isinstance(error, Unconfirmed) or _is_locked(error))
            for writes, saved in group:
                failure = await self._try(writes) if retry else error
                if sqlite_code(failure) in _NO_ROOM:
                    failure = await self._try(writes, make_room=True)
                saved.set_result(failure)
        self._saving = None

    async def _try(self, writes: Writes, make_room: bool = False) -> Exception | None:
        """Commit the writes, and return the error if there is one."""
        try:
            async with self._writing(borrow=make_room and _may_borrow(writes)) as writer:
                if make_room:
                    await _empty_log(writer)
                await writer.run_sync(transact, writes)
        except Exception as error:
            return error
        return None

    async def _shrink(self) -> bool:
        """Give some free pages back, and say whether there were any. A file that cannot shrink reuses them instead."""
        if not all((await self.read(text("SELECT * FROM pragma_auto_vacuum, pragma_freelist_count")))[0]):
            return False
        async with self._writing(borrow=self._reserve.disk_is_full) as writer:
            # Run as a statement, it would stop after one page.
            await (await _driver(writer)).executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")
        return True


async def _driver(connection: AsyncConnection) -> Any:
    return (await connection.get_raw_connection()).driver_connection


def _is_locked(error: Exception) -> bool:
    return sqlite_code(error) == sqlite3.SQLITE_BUSY or isinstance(error.__cause__, TimeoutError)


def _interleaved(changes: Sequence[Writes]) -> list[Write]:
    """The writes of several changes. Changes of one shape go step by step together, so each statement is sent once."""
    by_shape: dict[tuple[Executable, ...], list[Writes]] = defaultdict(list)
    for writes in changes:
        by_shape[tuple(write.statement for write in writes)].append(writes)
    return [write for alike in by_shape.values() for step in zip(*alike, strict=True) for write in step]


def _may_borrow(writes: Writes) -> bool:
    """Whether a change adds no row, as in erasing a game or a member. A question may, since /game delete asks one."""
    return not any(isinstance(one.statement, Insert) and one.statement.table is not questions for one in writes)


async def _empty_log(writer: AsyncConnection) -> bool:
    """Move the write-ahead log into the file, and say whether it is now empty. Waiting here would hold up writes."""
    await writer.exec_driver_sql("PRAGMA busy_timeout=0")
    try:
        return not await writer.scalar(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    except DBAPIError:  # on a full disk
        return False
    finally:
        await writer.exec_driver_sql(f"PRAGMA busy_timeout={engine.BUSY_SECONDS * 1000:.0f}")


def _prepare_folder(file: Path) -> None:
    cure = "give this user write access to it, or point DATABASE_URL somewhere else"
    with failing(f"The data folder {file.parent} cannot be made ({{}}); {cure}."):
        file.parent.mkdir(parents=True, exist_ok=True)
    for path in (file.parent, file):
        if path.exists() and not os.access(path, os.W_OK):
            raise StoreError(f"{path.resolve()} is not writable; {cure}.")


def _refuse_cut_file(file: Path) -> None:
    """Refuse what SQLite would not: it takes an emptied file for a new one, and pads a last page that was cut short."""
    if not file.is_file():
        return
    if file.stat().st_size <= 1:  # SQLite counts one byte as none
        raise StoreError(
            f"The database {file} is an empty file. If it held games, {RESTORE}. To start with none, delete it; "
            "if it is mounted in a container, mount its folder instead."
        )
    if file.stat().st_size % _PAGE_BYTES and not Path(f"{file}-wal").exists():  # after a crash, that holds the rest
        raise StoreError(f"{file} is cut short, or is not a database. Check DATABASE_URL; if it is right, {RESTORE}.")
