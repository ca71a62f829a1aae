import socket
import traceback
from contextlib import AsyncExitStack
from random import Random

import pytest
from sqlalchemy import make_url, text

from bot.service.service import Service
from bot.store import engine
from bot.store.errors import StoreError
from bot.store.store import Store
from rules.core.action import Attack
from rules.core.game import Caller, Game
from rules.engine import apply
from tests.store.saving import GAME, call, connected, history, said, take

PASSWORD = "hunter2-hunter2"


async def refusal(opened, url):
    with pytest.raises(StoreError) as caught:
        await opened(url)
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


@pytest.mark.parametrize("url", ["", "game.db", f"mysql://ana:{PASSWORD}@db/x", f"postgres://ana:{PASSWORD}@db:port/x"])
def test_a_url_that_cannot_be_read_is_not_repeated(url):
    with pytest.raises(StoreError, match="URL cannot be read") as caught:
        Store(url)
    assert PASSWORD not in str(caught.value)


@pytest.mark.parametrize(("listening", "cause"), [(False, "Connect call failed"), (True, "did not answer in time")])
async def test_a_server_that_is_down_or_silent_is_named_without_the_password(opened, monkeypatch, listening, cause):
    monkeypatch.setattr(engine, "SILENT_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        url = f"postgres://ana:{PASSWORD}@127.0.0.1:{port.getsockname()[1]}/game?sslmode=require"
        assert cause in await refusal(opened, url)


@pytest.mark.parametrize(
    "wrong",
    [{"username": "nobody", "password": PASSWORD}, {"database": "nobody"}, {"query": {"nobody": "1"}}],
    ids=["user", "database", "option"],
)
async def test_what_the_server_refuses_is_named_without_the_password(wire, opened, wrong):
    url = make_url(wire.url).set(**wrong).render_as_string(hide_password=False)
    assert '"nobody"' in await refusal(opened, url)


async def test_a_pool_with_no_free_connection_times_out_and_recovers(postgres_url, opened, monkeypatch):
    monkeypatch.setattr(engine, "BUSY_SECONDS", 0.05)
    store = await opened(postgres_url)
    await take(store)
    async with AsyncExitStack() as busy:
        for _ in range(store.database.engine.pool.size()):
            await busy.enter_async_context(store.database.engine.connect())
        assert "did not answer in time). This was not saved" in said(await Service(store).serve(call(), Attack()))
        with pytest.raises(StoreError, match="cannot be read"):
            await store.load(GAME)
    assert (await take(store)).after.revision == 2


async def test_a_locked_game_times_out_and_recovers(postgres_url, opened, monkeypatch):
    await take(await opened(postgres_url))
    async with connected(postgres_url) as other:
        await other.execute(text("SELECT * FROM games FOR UPDATE"))
        monkeypatch.setattr(engine, "SILENT_SECONDS", 1)
        store = await opened(postgres_url)
        with pytest.raises(StoreError, match=r"cannot be written \(it did not answer in time"):
            await take(store)
    assert (await take(store)).after.revision == 2


async def test_play_resumes_after_an_outage(wire, opened):
    service = Service(await opened(wire.url))
    assert (await service.serve(call(), Attack())).public
    wire.down = True
    wire.cut()
    assert "This was not saved" in said(await service.serve(call(), Attack()))
    wire.down = False
    assert (await service.serve(call(), Attack())).public
    assert len(await history(service.store)) == 2


@pytest.mark.parametrize("lost", ["commit", "answer"])
async def test_a_connection_lost_in_the_commit_saves_and_announces_the_first_roll_once(wire, opened, lost):
    store, used, once = await opened(wire.url), Random(1), Random(1)
    wire.loses = lost
    reply = await Service(store, used).serve(call(), Attack())
    [row] = await history(store)
    assert wire.loses is None
    assert [line.text for line in reply.public.lines] == [text for text, _ in row.entry.public]
    assert list(row.entry.dice) == list(apply(Game(), Attack(), Caller(7, "Ana"), once).dice)
    assert used.getstate() == once.getstate()


@pytest.mark.parametrize(("lost", "saved"), [("commit", 0), ("answer", 1)])
async def test_a_commit_that_cannot_be_checked_is_not_called_unsaved(wire, opened, lost, saved):
    service = Service(await opened(wire.url))
    wire.loses, wire.stays_down = lost, True
    reply = await service.serve(call(), Attack())
    assert "may have been saved" in said(reply) and not reply.public
    wire.down = False
    assert (await service.serve(call(), Attack())).public
    assert len(await history(service.store)) == saved + 1
