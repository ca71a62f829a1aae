"""Each post of a forum is a game of its own."""

import json
import math
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.loopback import GUILD_ID, BotProcess, FakeDiscord, Upload, payloads
from tests.process.room import PATIENCE, Room, text_of, told, whispers
from tests.released.freeze import HERE

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

FORUM, MEDIA = 15, 16


async def foes(room, actor):
    return text_of(whispers(await room.do(actor, "foe show")))


@pytest.mark.parametrize("parent", ["cached", "fetched", "hidden"])
@pytest.mark.parametrize("kind", [FORUM, MEDIA])
async def test_each_post_has_its_own_gm_and_foes(fake, room, bot, kind, parent):
    await fake.add_channel(room.id, kind, announced=parent == "cached")
    if parent == "hidden":
        room.fail("channel", 403, code=50001, times=math.inf)
    posts = {name: Room(fake, parent_id=room.id) for name in ("Ogre", "Imp")}
    for name, post in posts.items():
        await post.do(post.gm, "foe add", name=name)
    for name, post in posts.items():
        heard = await foes(post, post.gm)
        assert [one for one in posts if one in heard] == [name]
        assert (await fake.autocomplete(post.gm, "hp", "who")).data["choices"] == [{"name": name, "value": name}]
        with closing(sqlite3.connect(bot.database)) as database:
            assert database.execute("SELECT server FROM games WHERE game = ?", [post.id]).fetchall() == [(GUILD_ID,)]
    if parent != "hidden":
        assert len(room.requests("channel", "GET")) == (parent == "fetched")


async def test_a_thread_shares_the_game_of_a_channel_that_cannot_be_fetched(fake, room):
    room.fail("channel", 403, code=50001, times=math.inf)
    await room.do(room.gm, "foe add", name="Ogre")
    assert "Ogre" in await foes(room, room.gm.in_thread(Room(fake).id))


async def test_a_forums_game_from_the_first_release_stays_within_reach(tmp_path):
    forum, old_post, last_command = 50, 60, int(payloads.snowflake())
    path = shutil.copy(HERE / "0.1.0" / "strikes.db", tmp_path / "strikechain.db")
    with closing(sqlite3.connect(path)) as database, database:
        for table in ("games", "journal", "snapshots", "questions", "remembered"):
            database.execute(f"UPDATE {table} SET game = ?", [forum])
        database.execute("UPDATE journal SET interaction = ? - revision", [last_command])  # the terminal's are random
        database.execute("UPDATE games SET epoch = ?", [last_command - 10_000])
        (gms,) = database.execute("SELECT gms FROM games").fetchone()
    gm, hero = json.loads(gms)["gms"][0]["id"], "Ana"
    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake, folder=tmp_path):
        await fake.add_channel(forum, FORUM)
        room = Room(fake, parent_id=forum)
        old, new, newer = (
            replace(room.gm, user_id=gm, channel_id=post) for post in (old_post, last_command + 1, last_command + 2)
        )
        assert hero in await room.log(old)
        await told(await room.do(new, "log"), "Nothing has been logged")
        export = room.file((await room.do(new, "game export")).message)
        assert hero in export
        await told(await room.do(new, "game import", file=Upload("game.json", export.encode())), "Imported")
        assert hero in str((await fake.autocomplete(new, "hp", "who")).data["choices"])
        await told(await room.do(newer, "log"), "Nothing has been logged")
        assert hero in await room.log(old)
