import asyncio
import os
from contextlib import AsyncExitStack
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from bot.store.store import Store
from tests.store.saving import connected, sql
from tests.store.wire import Wire


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/game.db"


@pytest.fixture
async def postgres_url():
    """An empty schema of this test's own."""
    server = os.environ.get("TEST_POSTGRES_URL") or pytest.skip("TEST_POSTGRES_URL is not set")
    schema = f"test_{uuid4().hex}"
    await sql(server, f"CREATE SCHEMA {schema}")
    yield make_url(server).update_query_dict({"search_path": schema}).render_as_string(hide_password=False)
    await sql(server, f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
async def wire(postgres_url):
    wire = Wire(postgres_url)
    async with await asyncio.start_server(wire.serve, "127.0.0.1") as listener:
        url = wire.server.set(host="127.0.0.1", port=listener.sockets[0].getsockname()[1])
        url = url.difference_update_query(["host", "port"]).update_query_dict({"sslmode": "disable"})
        wire.url = url.render_as_string(hide_password=False)
        yield wire
        wire.cut()


@pytest.fixture
async def pooled_url():
    """An empty database of this test's own, behind PgBouncer in transaction mode."""
    pooler = os.environ.get("TEST_PGBOUNCER_URL") or pytest.skip("TEST_PGBOUNCER_URL is not set")
    name = f"test_{uuid4().hex}"
    async with connected(os.environ["TEST_POSTGRES_URL"]) as connection:
        server = (await connection.get_raw_connection()).driver_connection  # outside any transaction
        await server.execute(f"CREATE DATABASE {name}")
        yield make_url(pooler).set(database=name).render_as_string(hide_password=False)
        await server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def opened():
    """Opens a store, as another process or a restart would: it shares no cache with the others."""
    async with AsyncExitStack() as stack:

        async def open_store(url):
            store = Store(url)
            stack.push_async_callback(store.close)
            await store.open()
            return store

        yield open_store


@pytest.fixture
async def store(url, opened):
    return await opened(url)
