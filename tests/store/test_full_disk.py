"""Freeing space on a disk that is really full."""

import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace

import pytest

from bot.store.errors import StoreError
from bot.terminal.speakers import CHANNEL
from bot.terminal.table import open_table
from tests.released.freeze import HERE
from tests.store.saving import ENTRY, GAME, OTHER, history, said, sql, take

LARGE = replace(ENTRY, public=(("x" * 100_000, "text"),))


@pytest.fixture
def disk(tmp_path):
    """A file system of 8 MB."""
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.fixture(params=["new", "released"])
def url(request, disk):
    if request.param == "released":  # such a file cannot shrink
        shutil.copy(HERE / "0.1.0" / "strikes.db", disk / "game.db")
    return f"sqlite:///{disk}/game.db"


def fill(disk):
    with suppress(OSError), (disk / "other").open("ab", buffering=0) as other:
        while True:
            other.write(bytes(4096))
    assert shutil.disk_usage(disk).free == 0


async def play_until_full(store, disk):
    with pytest.raises(StoreError, match="disk is full"):
        for _ in range(100):
            await take(store, entry=LARGE)
    fill(disk)
    with pytest.raises(StoreError, match="disk is full"):
        for _ in range(100):
            await take(store)


async def test_deleting_a_game_makes_room_to_play_again_and_again(url, disk, opened):
    store = await opened(url)
    kept = [(await take(store, OTHER)).row]
    for _ in range(2):
        await play_until_full(store, disk)
        await store.delete(await store.load(GAME))
        await store.database.reclaim()
        kept += [(await take(store, OTHER)).row for _ in range(30)]
    assert (await history(store), await history(store, OTHER)) == ([], kept[::-1])
    assert await sql(url, "PRAGMA integrity_check") == [("ok",)]


async def test_a_game_can_be_deleted_after_a_start_on_a_full_disk(url, disk, opened):
    store = await opened(url)
    await take(store, entry=LARGE)
    await store.close()
    fill(disk)
    store = await opened(url)
    await store.delete(await store.load(GAME))
    assert await history(store) == []


async def test_the_gm_can_delete_a_game_when_nothing_else_can_be_saved(url, disk):
    async with open_table(url, seed=1) as table:
        await table.say("gm: /game start")
        await play_until_full(table.service.store, disk)
        await table.say("gm: /game delete")
        assert "deletes the game" in said(await table.say("gm: [Delete]"))
        assert (await table.service.store.load(CHANNEL)).revision == 0
