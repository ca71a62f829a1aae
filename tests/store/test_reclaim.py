"""What is deleted leaves the files, and its space comes back."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

from bot.store import engine
from tests.released.freeze import HERE
from tests.store.saving import ENTRY, GAME, OTHER, history, sql, take

SECRET = "The innkeeper is the dragon. "
LARGE = replace(ENTRY, public=((SECRET * 20_000, "text"),))


async def erase(store):
    await store.delete(await store.load(GAME))
    await store.database.reclaim()


def held(folder):
    """The database's bytes and its log's."""
    return b"".join((folder / name).read_bytes() for name in ("game.db", "game.db-wal"))


async def test_a_deleted_game_leaves_the_files_and_they_shrink(sqlite_url, opened, tmp_path):
    store = await opened(sqlite_url)
    for _ in range(5):
        await take(store, entry=LARGE)
    kept = await take(store, OTHER)
    assert SECRET.encode() in held(tmp_path)
    await erase(store)
    assert SECRET.encode() not in held(tmp_path) and len(held(tmp_path)) < 100_000
    assert await history(store, OTHER) == [kept.row]
    assert await sql(sqlite_url, "PRAGMA integrity_check") == [("ok",)]


async def test_a_deleted_game_leaves_a_file_that_a_release_made(sqlite_url, opened, tmp_path):
    shutil.copy(HERE / "0.1.0" / "strikes.db", tmp_path / "game.db")
    store = await opened(sqlite_url)
    await take(store, entry=LARGE)
    await erase(store)
    assert SECRET.encode() not in held(tmp_path)


async def test_the_log_shrinks_again_after_a_large_write(sqlite_url, opened, tmp_path):
    store, log = await opened(sqlite_url), tmp_path / "game.db-wal"
    await take(store, entry=replace(ENTRY, public=((SECRET * 200_000, "text"),)))
    assert log.stat().st_size > engine.LOG_BYTES
    await take(store)
    assert log.stat().st_size <= engine.LOG_BYTES


async def test_writes_go_on_while_a_reader_keeps_the_log_from_being_emptied(sqlite_url, opened, tmp_path):
    store = await opened(sqlite_url)
    await take(store)
    with closing(sqlite3.connect(tmp_path / "game.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM games").fetchall()
        reclaiming = asyncio.create_task(store.database.reclaim())
        for _ in range(3):
            await take(store, OTHER)
        assert not reclaiming.done()
    await reclaiming
    assert (tmp_path / "game.db-wal").stat().st_size == 0


async def test_postgres_is_vacuumed(postgres_url, opened):
    store = await opened(postgres_url)
    await take(store)
    await erase(store)
    [(vacuums,)] = await sql(postgres_url, "SELECT pg_stat_get_vacuum_count('journal'::regclass)")
    assert vacuums >= 1
    assert (await take(store)).after.revision == 1
