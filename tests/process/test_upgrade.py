"""An upgrade in mid-fight: 0.1.0 is taken from the git history, plays, and is replaced by this version."""

import io
import shutil
import subprocess
import tarfile
from copy import deepcopy

import pytest

from tests.loopback import BotProcess, FakeDiscord, buttons, is_card
from tests.loopback.process import PROJECT
from tests.process.room import PATIENCE, Room, told

pytestmark = pytest.mark.slow

FIRST_RELEASE = "998aec8"
PACKAGES = ("bot", "rules", "migrations")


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


async def test_fights_in_every_system_go_on_across_an_upgrade_from_the_first_release(tmp_path):
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", FIRST_RELEASE, *PACKAGES], cwd=PROJECT, capture_output=True
    )
    if not archive or archive.returncode:
        pytest.skip("needs the git history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path, filter="data")  # the bot's own folder comes first on its path

    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake, folder=tmp_path) as bot:
        stories = [story(Room(fake)) for story in (strikes, boxes, skill)]
        for story in stories:
            await anext(story)
        assert await bot.terminate() == 0
        for package in PACKAGES:
            shutil.rmtree(tmp_path / package)
        await bot.start()
        for story in stories:
            await anext(story, None)
        assert (fake.breaches, "Traceback" in bot.output) == ([], False)
    assert (tmp_path / "strikechain.db.0001.backup").exists()
