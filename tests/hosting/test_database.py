"""The running bot's care of its database: `health` fails whenever saving does, and deleted games leave no scraps."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.hosting import database
from bot.hosting.database import WatchedStore, keep_clearing
from bot.hosting.heartbeat import Heartbeat
from bot.service.service import Service
from bot.settings import read_settings
from bot.store.inventory import places
from bot.store.tables import metadata
from bot.terminal.table import Table


@pytest.fixture
async def watched(sqlite_url):
    store = WatchedStore(sqlite_url)
    await store.open()
    yield store
    await store.close()


async def pragma(store, setting):
    await store.database._writer.exec_driver_sql(f"PRAGMA {setting}")


async def test_the_trial_write_leaves_nothing(url):
    store = WatchedStore(url)
    await store.open()
    assert (await store.trouble(), await places(store)) == ("", [])
    await store.close()


async def test_an_idle_bot_rarely_writes(watched):
    log = Path("game.db-wal")
    before = log.read_bytes()
    await watched.trouble()
    probed = log.read_bytes()
    await watched.trouble()
    assert before != probed == log.read_bytes()


async def test_a_read_only_database_fails_until_it_is_writable(watched):
    await pragma(watched, "query_only=ON")
    assert "readonly" in await watched.trouble()
    await pragma(watched, "query_only=OFF")
    assert await watched.trouble() == ""


@pytest.mark.parametrize("table", metadata.tables)
async def test_any_corrupt_table_fails(watched, table):
    await watched.close()
    with closing(sqlite3.connect("game.db")) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with Path("game.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    await watched.open()
    assert "malformed" in await watched.trouble()


@pytest.mark.parametrize("cure", ["a save", "time"])
async def test_a_failed_save_counts_though_a_small_write_fits(watched, monkeypatch, cure):
    table = Table(Service(watched))
    assert await watched.trouble() == ""
    await pragma(watched, "max_page_count=1")
    await table.say("/roll 1000d6")
    assert (await watched.trouble()).startswith("1 game could not be saved just now. The database cannot be written")
    await pragma(watched, "max_page_count=100000")
    if cure == "time":
        monkeypatch.setattr(database, "FAILURE_SECONDS", 0)
    else:
        await table.say("/roll 1000d6")
    assert await watched.trouble() == ""


@pytest.mark.parametrize("small_bytes", [database.SMALL_BYTES, 0])
async def test_a_deletion_clears_scraps_from_unused_space(watched, monkeypatch, small_bytes):
    monkeypatch.setattr(database, "SMALL_BYTES", small_bytes)
    monkeypatch.setattr(database, "QUIET_SECONDS", 0.2)
    file = Path("game.db")
    await Table(Service(watched)).say("/roll d6")
    await watched.close()
    with closing(sqlite3.connect(file)) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'alembic_version'")
    with file.open("r+b") as pages:
        pages.seek((page - 1) * 4096 + 2000)
        pages.write(b"Zebulon")
    await watched.open()
    clearing = asyncio.create_task(keep_clearing(watched, file))
    await watched.delete(await watched.load(1))
    async with asyncio.timeout(30):
        while b"Zebulon" in file.read_bytes():
            await asyncio.sleep(0.05)
    assert clearing.cancel()


def test_a_disk_too_full_for_the_heartbeat_is_named(strikechain, monkeypatch):
    Path("data").mkdir()
    Heartbeat(read_settings()).beat()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    result = strikechain("health")
    assert result.exit_code == 1
    assert "is full" in result.stderr
