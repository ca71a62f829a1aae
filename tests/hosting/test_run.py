"""`run`, `health` and `backup` with the real process, against the loopback Discord."""

import asyncio
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from bot.hosting.client import pause_before_connecting
from bot.hosting.heartbeat import STALE_SECONDS
from tests.loopback import TOKEN, Actor, BotProcess, FakeDiscord
from tests.loopback.endpoints import Endpoints
from tests.loopback.process import PROJECT
from tests.loopback.responses import ok

pytestmark = pytest.mark.slow

PATIENCE = 30


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake


@pytest.fixture
def health(strikechain, fake):
    async def becomes(bot, code, told):
        def reported():
            result = strikechain("health", DATABASE_URL=bot.env["DATABASE_URL"])
            return result.exit_code == code and told in result.output

        async with asyncio.timeout(PATIENCE):
            while not reported():
                await asyncio.sleep(0.1)

    return becomes


async def test_health_follows_the_connection_and_the_database(fake, health):
    async with BotProcess(fake, env={"LOG_LEVEL": "debug"}) as bot:
        await health(bot, 0, "is connected")
        fake.gateway.accepting = False
        await fake.gateway.drop()
        await health(bot, 1, "not connected to Discord")
        fake.gateway.accepting = True
        await health(bot, 0, "is connected")
        with closing(sqlite3.connect(bot.database)) as database:
            database.execute("DROP TABLE games")
        await health(bot, 1, "database cannot be read")

        assert await bot.terminate() == 0
        await health(bot, 1, "not running")
        assert "oauth2/authorize" in bot.output
        assert bot.output.endswith("Stopped.\n")
        assert [noise for noise in (TOKEN, "voice", "Traceback") if noise in bot.output] == []


async def test_a_backup_taken_during_play_restores_after_a_kill(fake, health, strikechain):
    async with BotProcess(fake) as bot:
        await fake.slash(Actor(), "char set", hp=40)
        assert strikechain("backup", "copy.db", DATABASE_URL=bot.env["DATABASE_URL"]).exit_code == 0
        assert "30/40" in (await fake.slash(Actor(), "hp", change="-10")).content
        await health(bot, 0, "is connected")
        await bot.kill()
        [beat] = bot.folder.glob("*.heartbeat")
        os.utime(beat, (0, time.time() - STALE_SECONDS - 1))
        await health(bot, 1, "silent")

        assert strikechain("restore", "copy.db", DATABASE_URL=bot.env["DATABASE_URL"]).exit_code == 0
        await bot.start()
        assert "stop the bot first" in strikechain("restore", "copy.db", DATABASE_URL=bot.env["DATABASE_URL"]).stderr
        assert "39/40" in (await fake.slash(Actor(), "hp", change="-1")).content
        bot.process.send_signal(signal.SIGINT)
        assert await bot.exited() == 0


async def test_health_works_on_postgresql(fake, health, postgres_url, tmp_path):
    async with BotProcess(fake, folder=tmp_path, env={"DATABASE_URL": postgres_url}) as bot:
        await health(bot, 0, "is connected")
        assert await bot.terminate() == 0
        assert list(bot.folder.iterdir()) == []


async def test_a_stop_is_heard_while_the_bot_reconnects(fake):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        fake.gateway.url = f"ws://127.0.0.1:{silent.getsockname()[1]}"
        # With a count of shards, the first connection goes to the usual address, and only a resume to this one.
        async with BotProcess(fake, env={"SHARD_COUNT": "1"}) as bot:
            await fake.gateway.drop()
            resuming, _ = await asyncio.wait_for(asyncio.get_running_loop().sock_accept(silent), PATIENCE)
            with resuming:
                assert await bot.terminate() == 0


async def test_the_log_names_the_interaction_behind_a_fault_and_hides_the_token(fake):
    faulty = (
        "import os, bot.cli, bot.service.service as service;"
        "service.play = lambda *_: int(os.environ['DISCORD_TOKEN']); bot.cli.app(['run'])"
    )
    async with BotProcess(fake, (sys.executable, "-c", faulty)) as bot:
        reply = await fake.slash(Actor(), "attack")
        number = reply.interaction["id"]
        assert f"this number: {number}" in reply.content
        assert f"Interaction {number} (/attack) in channel {reply.actor.channel_id} failed" in bot.output
        assert "ValueError" in bot.output
        assert TOKEN not in bot.output


async def refusal(fake, **settings):
    async with BotProcess(fake, env={"LOG_LEVEL": "WARNING", **settings}, wait=False) as bot:
        assert await bot.exited() == 1
        [sentence] = bot.output.splitlines()
        return sentence


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set; open your application"),
        ({"DISCORD_TOKEN": "a-stale-secret"}, "Discord rejected DISCORD_TOKEN; open your application"),
        ({"DATABASE_URL": f"sqlite:///{__file__}/game.db"}, "or point DATABASE_URL somewhere else"),
    ],
)
async def test_a_failed_start_gives_one_sentence(fake, settings, told):
    sentence = await refusal(fake, **settings)
    assert told in sentence
    assert "a-stale-secret" not in sentence
    assert not fake.gateway.identifies


async def test_an_unreachable_discord_gives_one_sentence(fake):
    with socket.socket() as deaf:  # bound, so that the port stays ours, but not listening
        deaf.bind(("127.0.0.1", 0))
        fake.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert (await refusal(fake)).startswith("Discord cannot be reached")


async def test_a_bot_in_a_crash_loop_waits_and_can_still_be_stopped(fake, monkeypatch):
    limit = {"total": 1000, "remaining": 520, "reset_after": 80_000_000, "max_concurrency": 1}
    answer = {"url": fake.gateway.url, "shards": 1, "session_start_limit": limit}
    monkeypatch.setattr(Endpoints, "gateway", lambda *_: ok(answer))
    async with BotProcess(fake, wait=False) as bot:
        await fake.until(lambda: "Waiting 160 seconds" in bot.output, PATIENCE)
        assert await bot.terminate() == 0
        assert not fake.gateway.identifies


@pytest.mark.parametrize("shards", [1, 4, 16])
def test_a_day_of_crashes_never_uses_up_the_sessions(shards):
    remaining, day = 1000, 86_400
    assert pause_before_connecting(1000, remaining, day, shards) == 0
    while (day := day - 1 - pause_before_connecting(1000, remaining, day, shards)) > 0:
        remaining -= shards
    assert 0 < remaining < 100


def test_the_running_bot_loads_no_terminal_charts_or_file_readers():
    program = "import sys, bot.cli, bot.hosting.running, bot.cogs; bot.cogs.commands(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=PROJECT, text=True).split()
    assert "discord" in loaded
    assert {"rich", "prompt_toolkit", "numpy", "PIL", "openpyxl", "bs4", "alembic"}.isdisjoint(loaded)
    assert {"bot.files.builder", "bot.files.stat_block", "bot.files.roster"}.isdisjoint(loaded)
