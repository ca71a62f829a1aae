"""The daily backups."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.store import daily
from bot.store.daily import back_up_daily, daily_backups
from bot.store.errors import StoreError

FILE, FOLDER = Path("data/strikechain.db"), Path("data/strikechain.db.daily")


@pytest.fixture(autouse=True)
def old(strikechain):
    strikechain("play", "--database", f"sqlite:///{FILE}", typed="bryn: /char set hp:40")
    FOLDER.mkdir()
    return [shutil.copy(FILE, FOLDER / f"2020-01-0{day}.db") for day in range(1, 5)]


def test_several_processes_make_one_backup_which_restores(strikechain, old):
    with ThreadPoolExecutor(4) as processes:
        [made] = filter(None, processes.map(lambda _: back_up_daily(FILE, 3), range(8)))
    assert sorted(FOLDER.iterdir()) == [*old[2:], made]
    assert "for about 7 more days" in strikechain("forget", "--game", "1", "--yes").stdout
    assert strikechain("restore", str(made)).exit_code == 0
    assert "37/40" in strikechain("play", "--database", f"sqlite:///{FILE}", typed="bryn: /hp -3").stdout


@pytest.mark.parametrize(("copies", "kept"), [(2.5, 2), (0.1, 1)])
def test_their_size_is_bounded_but_one_is_kept(monkeypatch, copies, kept):
    monkeypatch.setattr(daily, "MOST_BYTES", FILE.stat().st_size * copies)
    made = back_up_daily(FILE, 7)
    assert (len(daily_backups(FILE)), daily_backups(FILE)[-1]) == (kept, made)


def test_a_crash_is_retried_only_after_a_rest():
    (FOLDER / "unfinished").mkdir()
    (FOLDER / "unfinished/half").touch()
    assert back_up_daily(FILE, 1) is None
    os.utime(FOLDER / "unfinished", (0, 0))
    assert [back_up_daily(FILE, 1)] == list(FOLDER.iterdir())


def test_a_tight_disk_costs_the_oldest_and_a_full_one_nothing(monkeypatch, old):
    disk = SimpleNamespace(free=daily.SPARE_BYTES // 2)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    with pytest.raises(StoreError, match="to spare the disk"):
        back_up_daily(FILE, 7)
    assert sorted(FOLDER.iterdir()) == old
    disk.free = daily.SPARE_BYTES + FILE.stat().st_size
    made = back_up_daily(FILE, 7)
    assert daily_backups(FILE) == [*old[1:], made]


def test_a_damaged_database_pushes_out_no_good_backup(old):
    os.truncate(FILE, 8192)
    with pytest.raises(StoreError, match="was not made"):
        back_up_daily(FILE, 1)
    assert sorted(FOLDER.iterdir()) == old


def test_a_bot_with_no_games_yet_makes_none():
    shutil.rmtree(FOLDER)
    with closing(sqlite3.connect(FILE)) as database, database:
        database.execute("DELETE FROM games")
    assert (back_up_daily(FILE, 7), FOLDER.exists()) == (None, False)
