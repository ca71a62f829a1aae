import asyncio
import resource
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

import portalocker
import pytest
from sqlalchemy import event

from bot.service.service import Service
from bot.store import engine
from bot.store.erasing import rebuild
from bot.store.errors import Conflict, StoreError, Unconfirmed
from rules.core.action import Attack
from tests.store.saving import ENTRY, GAME, OTHER, call, contents, history, said, sql, step, take

HUGE = replace(ENTRY, public=(("x" * 600_000, "text"),))


@pytest.fixture
def url(sqlite_url, monkeypatch):
    monkeypatch.setattr(engine, "BUSY_SECONDS", 0.05)
    return sqlite_url


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


async def pragma(store, text):
    """On the connection that the store writes through."""
    result = await store.database._writer.exec_driver_sql(f"PRAGMA {text}")
    return result.all()


async def test_every_commit_is_synced_to_the_disk(store):
    await take(store)
    assert (await pragma(store, "journal_mode"), await pragma(store, "synchronous")) == ([("wal",)], [(2,)])


async def test_changes_that_arrive_together_share_a_commit(store):
    await take(store)
    changes, statements = [step(await store.load(game)) for game in range(1, 10)], []
    core = store.database.engine.sync_engine
    event.listen(core, "before_cursor_execute", lambda _, __, sql, *rest: statements.append(sql.split(" (")[0]))
    event.listen(core, "commit", lambda _: statements.append("COMMIT"))
    await asyncio.gather(*map(store.commit, changes))
    assert statements[:4] == ["INSERT INTO games", "INSERT INTO journal", "INSERT INTO snapshots", "COMMIT"]


async def test_writes_share_a_cursor_which_outlasts_a_refusal_but_not_its_connection(store):
    first, cursors = (await take(store)).after, set()

    @event.listens_for(store.database.engine.sync_engine, "before_cursor_execute")
    def note(_, cursor, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE")):
            cursors.add(cursor)

    await store.commit(second := step(first))
    with pytest.raises(Conflict):
        await store.commit(step(first))
    await store.commit(third := step(second.after))
    assert len(cursors) == 1

    await store.database._writer.rollback()
    await store.database._writer.invalidate()
    await store.commit(step(third.after))
    assert len(cursors) == 2
    assert (await store.load(GAME)).revision == 4


async def test_nothing_writes_or_checkpoints_while_another_process_holds_the_lock(
    store, url, opened, tmp_path, monkeypatch
):
    first = await take(store)
    monkeypatch.setattr(engine, "BUSY_SECONDS", 30)
    log = (tmp_path / "game.db-wal").read_bytes()
    others = [await opened(url) for _ in range(2)]
    with (tmp_path / "game.db.lock").open("a") as held:
        portalocker.lock(held, portalocker.LOCK_EX)
        work = take(store), others[0].database.reclaim(), rebuild(others[1]), opened(url)
        done, waiting = await asyncio.wait(map(asyncio.create_task, work), timeout=0.2)
        assert not done and (tmp_path / "game.db-wal").read_bytes() == log
        assert await history(store) == [first.row]
    await asyncio.gather(*waiting)
    assert len(await history(store)) == 2


async def test_a_lock_that_is_never_given_up_is_a_clear_refusal(store, tmp_path):
    with (tmp_path / "game.db.lock").open("a") as held:
        portalocker.lock(held, portalocker.LOCK_EX)
        assert "did not answer in time). This was not saved" in said(await Service(store).serve(call(), Attack()))
    assert (await take(store)).after.revision == 1


async def test_a_locked_database_saves_nothing_can_be_read_and_recovers(store, url, tmp_path):
    service, first = Service(store), await take(store)
    saved = await contents(url)
    with closing(sqlite3.connect(tmp_path / "game.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        for reply in await asyncio.gather(*(service.serve(call(), Attack()) for _ in range(2))):
            assert "(database is locked). This was not saved" in said(reply) and not reply.public
        assert await store.load(GAME) == first.after
    assert await contents(url) == saved
    assert (await service.serve(call(), Attack())).public


@pytest.mark.parametrize("restored", [False, True])
async def test_shards_start_together(url, opened, tmp_path, restored):
    if restored:  # a backup is not in WAL mode either
        await opened(f"sqlite:///{tmp_path}/old.db")
        engine.copy_sqlite(tmp_path / "old.db", tmp_path / "game.db")
    for store in await asyncio.gather(*(opened(url) for _ in range(3))):
        await take(store)
    assert (await pragma(store, "journal_mode"), len(await history(store))) == ([("wal",)], 3)


async def test_a_start_gives_up_on_a_file_that_stays_locked(url, opened, tmp_path):
    with closing(sqlite3.connect(tmp_path / "game.db")) as other:
        other.execute("PRAGMA user_version=0")
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match=r"cannot be opened \(database is locked\)"):
            await opened(url)


async def test_a_full_database_fails_only_the_change_that_does_not_fit(store, url):
    first = await take(store)
    await pragma(store, "max_page_count = 100")
    huge, small = step(first.after, HUGE), step(await store.load(OTHER))
    refused, fitted = await asyncio.gather(store.commit(huge), store.commit(small), return_exceptions=True)
    assert (type(refused), fitted) == (StoreError, None) and "disk is full" in str(refused)
    assert (await store.load(GAME), await history(store, OTHER)) == (first.after, [small.row])
    await pragma(store, "max_page_count = 100000")
    await store.commit(huge)
    assert await history(store) == [huge.row, first.row]


async def test_a_disk_that_fills_during_the_commit_leaves_nothing_half_saved(store, url):
    first = await take(store)
    saved, huge = await contents(url), step(first.after, HUGE)
    with files_limited_to(400_000), pytest.raises(StoreError, match="cannot be written"):
        await store.commit(huge)
    assert (await contents(url), store.cached(GAME)) == (saved, first.after)
    await store.commit(huge)
    assert await history(store) == [huge.row, first.row]
    assert await sql(url, "PRAGMA integrity_check") == [("ok",)]


async def test_a_failed_sync_is_not_called_unsaved_and_is_not_left_for_the_next_commit(store, monkeypatch):
    def unsyncable(_):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_FSYNC
        raise error

    with monkeypatch.context() as failing, pytest.raises(Unconfirmed):
        failing.setattr(store.database.engine.dialect, "do_commit", unsyncable)
        await take(store)
    await take(store, OTHER)
    assert (await history(store), len(await history(store, OTHER))) == ([], 1)


async def test_a_file_that_is_no_database_is_refused_untouched(url, opened, tmp_path):
    notes = "The party rests at the inn.\n" * 50
    (tmp_path / "game.db").write_text(notes)
    with pytest.raises(StoreError, match="not a database"):
        await opened(url)
    assert (tmp_path / "game.db").read_text() == notes


@pytest.mark.parametrize("kept", [0, 1, 50, 4096, 10_000, -4096, -512, -1])
async def test_an_emptied_or_truncated_file_is_refused_untouched_and_names_restore(url, opened, tmp_path, kept):
    store, file = await opened(url), tmp_path / "game.db"
    await take(store)
    await store.close()
    left = file.read_bytes()[:kept]
    file.write_bytes(left)
    with pytest.raises(StoreError, match="strikechain restore"):
        await opened(url)
    assert file.read_bytes() == left


async def test_shards_refuse_an_empty_file_keep_its_log_and_give_the_way_out(url, opened, tmp_path):
    file, log = tmp_path / "game.db", tmp_path / "game.db-wal"
    file.touch()
    log.write_text("the last moves")
    for refusal in await asyncio.gather(opened(url), opened(url), return_exceptions=True):
        assert "delete it; if it is mounted in a container, mount its folder instead" in str(refusal)
    assert log.read_text() == "the last moves"
    file.unlink()
    assert (await take(await opened(url))).after.revision == 1


async def test_the_data_folder_is_made_or_the_obstacle_named(opened, tmp_path):
    await opened(f"sqlite:///{tmp_path}/my data/bot/game.db")
    with pytest.raises(StoreError, match="cannot be made"):
        await opened(f"sqlite:///{tmp_path}/my data/bot/game.db/game.db")


async def test_each_database_in_memory_is_its_own_and_can_be_read_while_it_is_written(opened):
    store, other = await opened(engine.IN_MEMORY), await opened(engine.IN_MEMORY)

    async def play(game):
        rows = [(await take(store, game)).row for _ in range(5)]
        assert await history(store, game) == rows[::-1]

    await asyncio.gather(*map(play, range(1, 9)))
    assert await history(other, 1) == []
