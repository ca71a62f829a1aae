"""Migrating the databases of 0.1.0, on SQLite and PostgreSQL, with and without a kill in the middle."""

import asyncio
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, make_url

from bot.store import migrate
from bot.terminal.table import open_table
from tests.released.freeze import HERE
from tests.released.test_released import plays_on, read
from tests.store.saving import connected, sql

RELEASE = HERE / "0.1.0"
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


def tables_in(connection):
    found = MetaData()
    found.reflect(connection)
    return found.tables


def load(connection, file):
    """Make the first release's tables, and copy a SQLite file's rows into them."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", migrate.SCRIPTS)
    command.upgrade(config, "0001")
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as released:
        released.row_factory = sqlite3.Row
        for name, table in tables_in(connection).items():
            if name != "alembic_version" and (rows := list(map(dict, released.execute(f"SELECT * FROM {name}")))):
                connection.execute(table.insert(), rows)


async def install(url, system):
    """Put a released database at the URL, and return its tables."""
    file = RELEASE / f"{system}.db"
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


async def upgrades_whole(url, system, tables, before):
    assert before["alembic_version"] == {("0001",)} and len(before["journal"]) > 20
    async with open_table(url, seed=1) as table:
        assert await rows(url, tables) == before | {"alembic_version": {(migrate.HEAD,)}}
        last_command = max(row.interaction for row in before["journal"])
        assert await sql(url, "SELECT server, shared_until FROM games") == [(None, last_command)]
        await plays_on(table, read(RELEASE / f"{system}-evening.json"))


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_a_released_database_keeps_every_row_and_plays_on(url, system):
    tables = await install(url, system)
    await upgrades_whole(url, system, tables, await rows(url, tables))


@pytest.mark.parametrize("statement", ["ALTER TABLE", "UPDATE alembic_version"])
async def test_the_start_after_a_kill_finishes_the_migration(url, statement):
    tables = await install(url, "strikes")
    before = await rows(url, tables)
    start = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_START, url, statement, cwd=HERE.parents[1]
    )
    assert await start.wait() == -signal.SIGKILL
    assert (columns(await tables_at(url)), await rows(url, tables)) == (columns(tables), before)
    await upgrades_whole(url, "strikes", tables, before)
