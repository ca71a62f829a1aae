"""A game is deleted in small transactions, and a kill or a new game between them does no harm."""

import asyncio
from dataclasses import replace
from itertools import count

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


class Killed(Exception):
    pass


def watch(monkeypatch, store, after_each):
    """Have `after_each` awaited once each transaction is saved."""
    write = store.database.write

    async def watched(*writes):
        await write(*writes)
        await after_each()

    monkeypatch.setattr(store.database, "write", watched)


async def test_each_transaction_deletes_a_batch(store, url, monkeypatch):
    async def note():
        left.append(len((await contents(url))["journal"]))

    left, stored = [], await played(store)
    watch(monkeypatch, store, note)
    await store.delete(stored)
    assert sorted(set(left)) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("done", [1, 3, 7])
async def test_the_next_start_finishes_a_deletion(store, url, opened, monkeypatch, done):
    async def kill():
        if next(saved) == done:
            raise Killed

    await take(store, OTHER)
    other, saved, stored = await contents(url), count(1), await played(store)
    watch(monkeypatch, store, kill)
    with pytest.raises(Killed):
        await store.delete(stored)
    await opened(url)
    assert await contents(url) == other


async def test_a_new_game_inherits_nothing_and_loses_nothing(store, url, opened, monkeypatch):
    async def overtake():
        """Another process finishes the deletion and starts a new game, while the first is between two batches."""
        if next(saved) == 2:
            with pytest.raises(Conflict):
                await second.commit(early)
            for _ in range(3):
                new.insert(0, (await take(second)).row)

    second, saved, new = await opened(url), count(1), []
    early, stored = step(await second.load(GAME)), await played(store)
    watch(monkeypatch, store, overtake)
    await store.delete(stored)
    assert await history(store) == await store.journal.steps(GAME, most=9) == new and len(new) == 3
    assert (await store.load(GAME)).revision == 3


async def test_another_game_saves_during_a_deletion(store):
    change = step(await store.load(OTHER))
    task = asyncio.create_task(store.delete(await played(store)))
    await asyncio.sleep(0)
    await store.commit(change)
    assert not task.done()
    await task
    assert await history(store) == []
