"""An upgrade in mid-fight: a release is taken from the git history, plays, and is replaced by this version."""

import io
import shutil
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from copy import deepcopy
from dataclasses import replace

import pytest

from tests.loopback import BotProcess, FakeDiscord, buttons, is_card
from tests.loopback.process import PROJECT
from tests.process.room import PATIENCE, Room, text_of, told

pytestmark = pytest.mark.slow

FIRST_RELEASE, SECOND_RELEASE = "998aec8", "45b84c8"
PACKAGES = ("bot", "rules", "migrations")


def check_out(release, folder):
    """Put a release's code in the folder where the bot will run."""
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", release, *PACKAGES], cwd=PROJECT, capture_output=True
    )
    if not archive or archive.returncode:
        pytest.skip("needs the git history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")  # the bot's own folder comes first on its path


async def strikes(room):
    await room.fight()
    await room.do(room.ana, "attack", target="Ogre", damage="d6", rolled="5 1 2 3")
    sent = deepcopy(await room.shows("Bryn is next"))
    assert not is_card(sent)
    yield
    await room.press(room.bryn, sent, "End turn")
    assert is_card(await room.shows("Elvae is next"))
    await room.board("Elvae's turn")
    await told(await room.do(room.gm, "foe show", name="Ogre"), "771/777")
    await room.do(room.gm, "undo")
    await room.do(room.gm, "undo")
    await told(await room.do(room.gm, "foe show", name="Ogre"), "777/777")
    assert "Ana attacks Ogre" in await room.log(room.gm)


async def boxes(room):
    await room.do(room.gm, "game start", system="boxes")
    await room.do(room.ana, "char set", role="defender")
    await room.do(room.gm, "foe add", name="Ogre")
    await room.do(room.gm, "fight start", rolled="20 1")
    await room.do(room.ana, "attack", traits="ranged", rolled="20")
    sent = deepcopy(await room.shows("Ana attacks Ogre"))
    assert "End turn" in buttons(sent)
    yield
    await room.do(room.gm, "fix", traits="ranged, daily")
    await room.shows("4 hits")
    await room.do(room.ana, "next")
    await room.board("Ogre's turn")


async def skill(room):
    await room.do(room.gm, "game start", system="skill")
    await room.do(room.ana, "char set", hp=30)
    await room.do(room.gm, "foe add", name="Rat", rank="minion")
    await room.do(room.gm, "fight start")
    await room.do(room.ana, "attack", target="Rat")
    await room.do(room.gm, "round roll", rolled="19")
    yield
    await room.do(room.gm, "round resolve")
    await room.shows("Rat is down")


async def threads(room):
    """Two threads and their channel share one fight, whose board is in the first."""
    one, two = (
        {who: getattr(room, who).in_thread(room.id + step) for who in ("gm", "ana", "bryn")} for step in (5000, 6000)
    )
    for player in (room.ana, room.bryn):
        await room.do(player, "char set", hp=100)
    await room.do(one["gm"], "foe add", name="Ogre", hp=777)
    await room.do(one["gm"], "fight start", rolled="20 1")
    await room.do(one["ana"], "attack", rolled="5 1 2 3")
    await room.until(
        lambda: any("GM" in buttons(m) and m["pinned"] for m in room.fake.messages.in_channel(room.id + 5000))
    )
    yield
    assert "Bryn attacks Ogre" in (await room.do(two["bryn"], "attack", rolled="5 1 1 1")).content
    await told(await room.do(room.gm, "foe show", name="Ogre"), "768/777")
    for place in (two, one):
        assert "Undone" in (await room.do(place["gm"], "undo")).content
    await told(await room.do(one["gm"], "foe show", name="Ogre"), "777/777")
    assert not room.boards
    await room.do(one["gm"], "fight end")
    await room.do(one["gm"], "foe add", name="Imp")
    await room.until(lambda: "now a scene" in text_of(room.fake.messages.in_channel(room.id + 5000)))


async def linked(room):
    prep = replace(room.gm, channel_id=room.id + 5000)
    await room.fake.add_channel(room.id, 0)
    await room.fight()
    with closing(sqlite3.connect("strikechain.db")) as database, database:  # 0.2.0 links no channel of the loopback
        database.execute("INSERT INTO links VALUES (?, ?)", (room.id, prep.channel_id))
    await room.do(prep, "hp", who="Ogre", change="-7")
    yield
    await room.do(room.ana, "attack", rolled="5 1 2 3")
    await told(await room.do(prep, "foe show", name="Ogre"), "764/777")
    await room.do(prep, "next")
    await room.board("Elvae's turn")


@pytest.mark.parametrize(
    ("release", "tables", "stories"),
    [(FIRST_RELEASE, "0001", (strikes, boxes, skill)), (SECOND_RELEASE, "0003", (threads, linked))],
)
async def test_fights_go_on_across_an_upgrade(tmp_path, monkeypatch, release, tables, stories):
    check_out(release, tmp_path)
    monkeypatch.chdir(tmp_path)
    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake, folder=tmp_path) as bot:
        stories = [story(Room(fake)) for story in stories]
        for story in stories:
            await anext(story)
        assert await bot.terminate() == 0
        for package in PACKAGES:
            shutil.rmtree(tmp_path / package)
        await bot.start()
        for story in stories:
            await anext(story, None)
        assert (fake.breaches, "Traceback" in bot.output) == ([], False)
    assert (tmp_path / f"strikechain.db.{tables}.backup").exists()
