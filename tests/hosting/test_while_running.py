"""Erasure, backups and the record of channels, with the real process running."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bot.store.daily import daily_backups
from tests.loopback import Actor, BotProcess, FakeDiscord, payloads
from tests.loopback.actors import CHANNEL_ID, GUILD_ID

pytestmark = pytest.mark.slow

PATIENCE = 30
OTHER_SERVER, OTHER_CHANNEL, THREAD, LOST = GUILD_ID + 1, CHANNEL_ID + 1, CHANNEL_ID + 2, CHANNEL_ID + 3
SERVERS = {GUILD_ID: [CHANNEL_ID], OTHER_SERVER: [OTHER_CHANNEL]}


def sql(bot, statement):
    with closing(sqlite3.connect(bot.database)) as database, database:
        return database.execute(statement).fetchall()


async def eventually(true):
    async with asyncio.timeout(PATIENCE):
        while not true():
            await asyncio.sleep(0.05)


async def test_erased_data_leaves_the_files_while_the_bot_runs():
    async with FakeDiscord(SERVERS) as fake, BotProcess(fake) as bot:

        def on_disk(text):
            return any(text.encode() in file.read_bytes() for file in bot.folder.glob("*.db*") if file.is_file())

        async def forget(*arguments):
            command = [sys.executable, "-m", "bot", "forget", "--yes", *map(str, arguments)]
            await asyncio.to_thread(subprocess.run, command, env=bot.env, cwd=bot.folder, check=True)

        gm, zed = Actor(name="Gwendolyn"), Actor(300000000000000777, "Zebulon")
        far = Actor(300000000000000888, "Farrukh", OTHER_SERVER, OTHER_CHANNEL)
        await fake.slash(gm, "game start")
        for actor in (zed, far):
            await fake.slash(actor, "char set", hp=40)
            await fake.slash(actor, "hp", change="-3")
        assert on_disk("Zebulon")

        await forget("--member", zed.user_id)
        assert "34/40" in (await fake.slash(gm, "hp", who="Anon", change="-3")).content
        assert [on_disk(text) for text in ("Zebulon", str(zed.user_id), "Farrukh")] == [False, False, True]

        await forget("--server", OTHER_SERVER)
        assert [on_disk(text) for text in ("Farrukh", "Gwendolyn")] == [False, True]

        asked = await fake.slash(gm, "game delete")
        await fake.press(gm, asked.message, "Delete")
        await eventually(lambda: not on_disk("Gwendolyn"))
        await fake.slash(far, "char set", hp=20)
        assert "19/20" in (await fake.slash(far, "hp", change="-1")).content


async def test_the_bot_records_what_it_sees_and_backs_up_but_deletes_nothing():
    async with FakeDiscord(SERVERS) as fake, BotProcess(fake) as bot:
        thread = Actor().in_thread(THREAD)
        for actor in (Actor(), thread, Actor(channel_id=LOST), Actor(guild_id=OTHER_SERVER, channel_id=OTHER_CHANNEL)):
            await fake.slash(actor, "game start")
        await bot.terminate()
        del fake._endpoints.places[LOST]
        sql(bot, "UPDATE games SET server = NULL, in_sight = NULL")  # as the upgrade from 0.1.0 leaves them
        await bot.start()
        seen = {CHANNEL_ID: (GUILD_ID, 1), OTHER_CHANNEL: (OTHER_SERVER, 1), THREAD: (GUILD_ID, 1), LOST: (None, 0)}

        def recorded():
            return {row[0]: row[1:] for row in sql(bot, "SELECT game, server, in_sight FROM games")} == seen

        await eventually(recorded)
        assert len(daily_backups(bot.database)) == 1

        del fake._endpoints.places[THREAD]
        await fake.gateway.dispatch(GUILD_ID, "THREAD_DELETE", payloads.channel(thread))
        await fake.gateway.dispatch(OTHER_SERVER, "GUILD_DELETE", {"id": str(OTHER_SERVER)})
        seen |= {THREAD: (GUILD_ID, 0), OTHER_CHANNEL: (OTHER_SERVER, 0)}
        await eventually(recorded)

        del fake._endpoints.places[CHANNEL_ID]
        await fake.gateway.dispatch(GUILD_ID, "CHANNEL_DELETE", payloads.channel(Actor()))
        await fake.gateway.dispatch(OTHER_SERVER, "GUILD_CREATE", payloads.guild(OTHER_SERVER, [OTHER_CHANNEL]))
        seen |= {CHANNEL_ID: (GUILD_ID, 0), OTHER_CHANNEL: (OTHER_SERVER, 1)}
        await eventually(recorded)
        assert "Traceback" not in bot.output
