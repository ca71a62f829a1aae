"""A game is deleted in small transactions, and a kill or a new game between them does no harm."""

import asyncio
from dataclasses import replace

import pytest

from bot.store import deleting
from bot.store.errors import Conflict
from tests.store.saving import ENTRY, GAME, OTHER, contents, history, step, take


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(deleting, "BATCH_ROWS", 3)
    monkeypatch.setattr(deleting, "BATCH_BYTES", 1000)


async def played(store):
    for _ in range(5):
        last = await take(store, entry=replace(ENTRY, request="x" * 1000))
    return last.after


async def test_each_transaction_deletes_a_batch(store):
    await store.database.write([deleting.marking(await played(store))])
    left = []
    async for write in deleting.batches(GAME, store.read):
        await store.database.write([write])
        left.append(len(await history(store)))
    assert sorted(set(left) | {5}) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("done", [0, 2, 7])
async def test_the_next_start_finishes_a_deletion(store, url, opened, done):
    await take(store, OTHER)
    other = await contents(url)
    await store.database.write([deleting.marking(await played(store))])
    batches = deleting.batches(GAME, store.read)
    for _ in range(done):
        await store.database.write([await anext(batches)])
    await opened(url)
    assert await contents(url) == other


async def test_a_new_game_inherits_nothing_and_loses_nothing(store, url, opened):
    second = await opened(url)
    early = step(await second.load(GAME))
    await store.database.write([deleting.marking(await played(store))])
    late = await anext(deleting.batches(GAME, store.read))
    with pytest.raises(Conflict):
        await second.commit(early)
    new = await take(second)
    await store.database.write([late])
    await store._finish_deleting(GAME)
    assert await history(store) == await store.journal.steps(GAME, most=9) == [new.row]
    assert await store.load(GAME) == new.after


async def test_another_game_saves_during_a_deletion(store):
    change = step(await store.load(OTHER))
    task = asyncio.create_task(store.delete(await played(store)))
    await asyncio.sleep(0)
    await store.commit(change)
    assert not task.done()
    await task
    assert await history(store) == []
