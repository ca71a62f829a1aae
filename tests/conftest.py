import asyncio
import gc
import shutil

import pytest
from hypothesis import settings

from bot.cogs import commands
from bot.store.store import Store
from tests.simulator import copy_payloads_quickly
from tests.table import open_table

commands()  # as each front end does at its start, for the tests that use the service alone
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
copy_payloads_quickly()


def pytest_collection_finish():
    """Spare the garbage collector from searching the imported modules over and over."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """A database with its tables made, since copying one is quicker than migrating for every test."""
    file = tmp_path_factory.mktemp("empty") / "game.db"

    async def create():
        store = Store(f"sqlite:///{file}")
        await store.open()
        await store.close()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:  # leaves the tests' own loop in place
        runner.run(create())
    return file


@pytest.fixture
async def table(tmp_path, empty_database):
    """The bot as it ships, with cards and tidying, in a simulated channel."""
    shutil.copy(empty_database, tmp_path / "game.db")
    async with open_table(f"sqlite:///{tmp_path}/game.db") as table:
        yield table
