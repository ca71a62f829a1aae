"""Migrating the databases of each release, on SQLite and PostgreSQL, with and without a kill in the middle."""

import asyncio
import json
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, make_url

from bot.store import codec, migrate
from bot.store.checking import game_damage
from bot.terminal.speakers import CHANNEL
from bot.terminal.table import open_table
from rules.core.library import Encounter, Foe, SavedRoll
from tests.released.freeze import HERE
from tests.released.test_released import DATABASES, plays_on, read
from tests.store.saving import connected, sql

# Starts a store, and is killed just after the first statement that begins with the given words.
KILLED_START = """
import asyncio, os, signal, sys
from sqlalchemy import Engine, event
from bot.store.store import Store

@event.listens_for(Engine, "after_cursor_execute")
def kill(connection, cursor, statement, *_):
    if statement.strip().startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

asyncio.run(Store(sys.argv[1]).open())
"""


def opened(file):
    return closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True))


def version_of(file):
    with opened(file) as released:
        return released.execute("SELECT version_num FROM alembic_version").fetchone()[0]


def tables_in(connection):
    found = MetaData()
    found.reflect(connection)
    return found.tables


def load(connection, file):
    """Make that release's tables, and copy a SQLite file's rows into them."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", migrate.SCRIPTS)
    command.upgrade(config, version_of(file))
    with opened(file) as released:
        released.row_factory = sqlite3.Row
        for name, table in tables_in(connection).items():
            if name != "alembic_version" and (rows := list(map(dict, released.execute(f"SELECT * FROM {name}")))):
                connection.execute(table.insert(), rows)


async def install(url, file):
    """Put a released database at the URL, and return its tables."""
    if url.startswith("sqlite"):
        shutil.copy(file, make_url(url).database)
    else:
        async with connected(url) as connection:
            await connection.run_sync(load, file)
    return await tables_at(url)


async def tables_at(url):
    async with connected(url) as connection:
        return await connection.run_sync(tables_in)


def columns(tables):
    return {name: table.columns.keys() for name, table in tables.items()}


async def rows(url, tables):
    async with connected(url) as connection:
        return {name: set(await connection.execute(table.select())) for name, table in tables.items()}


async def has_the_moved_rows(url, store, before):
    """0.3.0 moved foes and encounters into the library, and gave each timer a scene."""
    timers = {(row.game, 0, row.due, row.timer) for row in before.get("timers", ())}
    assert set(await sql(url, "SELECT game, scene, due, timer FROM timers")) == timers
    foes = await store.library.get(CHANNEL, Foe)
    assert foes and not any(foe.from_play for foe in foes.values())
    assert {(key, foe.name, foe.sheet.hp, len(foe.sheet.powers)) for key, foe in foes.items()} == {
        (row.key, row.name, (sheet := json.loads(row.sheet)["sheet"]).get("hp"), len(sheet.get("powers", ())))
        for row in before["remembered"]
    }
    assert await store.library.get(CHANNEL, Encounter) == {
        row.key: codec.decode("encounter", Encounter, row.encounter) for row in before.get("encounters", ())
    }


async def upgrades_whole(url, file, tables, before):
    assert before["alembic_version"] == {(version_of(file),)} and len(before["journal"]) > 10
    moved = ("remembered", "encounters", "timers") if "remembered" in tables else ()
    staying = {name: table for name, table in tables.items() if name not in moved}
    async with open_table(url, seed=1) as table:
        expected = {name: before[name] for name in staying} | {"alembic_version": {(migrate.HEAD,)}}
        assert await rows(url, staying) == expected
        store = table.service.store
        if moved:
            await has_the_moved_rows(url, store, before)
        assert [damage async for damage in game_damage(store, CHANNEL)] == []
        if file.parent.name == "0.1.0":
            last_command = max(row.interaction for row in before["journal"])
            assert await sql(url, "SELECT server, shared_until FROM games") == [(None, last_command)]
        await plays_on(table, read(file.with_name(f"{file.stem}-evening.json")))


@pytest.mark.parametrize("file", DATABASES, ids=lambda file: f"{file.parent.name}-{file.stem}")
async def test_a_released_database_keeps_every_row_and_plays_on(url, file):
    tables = await install(url, file)
    await upgrades_whole(url, file, tables, await rows(url, tables))


async def test_damage_in_a_released_database_spoils_only_itself(url):
    await install(url, HERE / "0.2.0" / "campaign.db")
    await sql(url, "UPDATE remembered SET sheet = 'oops' WHERE key = 'lich'")
    await sql(url, "UPDATE games SET document = 'oops'")
    async with open_table(url, seed=1) as table:
        library = table.service.store.library
        assert {*await library.names(CHANNEL, Foe)} - {
            foe.name for foe in (await library.get(CHANNEL, Foe)).values()
        } == {"Lich"}
        assert await library.names(CHANNEL, SavedRoll) == ["Stealth"]


@pytest.mark.parametrize("statement", ["UPDATE alembic_version", "DROP INDEX"])
async def test_the_start_after_a_kill_finishes_the_migration(url, statement):
    file = HERE / "0.1.0" / "strikes.db"
    tables = await install(url, file)
    before = await rows(url, tables)
    start = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_START, url, statement, cwd=HERE.parents[1]
    )
    assert await start.wait() == -signal.SIGKILL
    assert (columns(await tables_at(url)), await rows(url, tables)) == (columns(tables), before)
    await upgrades_whole(url, file, tables, before)
