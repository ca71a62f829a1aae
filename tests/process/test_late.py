"""A stalled link: what Discord has shown as failed is not played."""

import signal
import sys

import pytest

from tests.loopback import BotProcess, FakeDiscord
from tests.process.room import PATIENCE, Room, text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

# The bot, on a host whose clock starts an hour slow and steps a minute forward at each SIGUSR1.
WRONG_CLOCK = """
import datetime, runpy, signal, time, discord
error, real = [-3600], time.time
signal.signal(signal.SIGUSR1, lambda *_: error.append(60))
time.time = lambda: real() + sum(error)
discord.utils.utcnow = lambda: datetime.datetime.fromtimestamp(time.time(), datetime.UTC)
runpy.run_module("bot", run_name="__main__")
"""


async def expired(room, bot, replies, age=0):
    """Deliver interactions that Discord has given up on, and wait until the bot has done with them."""
    for reply in replies:
        reply.deadline = 0
        reply.interaction["id"] = str(int(reply.interaction["id"]) - (age * 1000 << 22))
        await room.fake.deliver(reply)
    ends = [f"Interaction {reply.interaction['id']} in channel {room.id} is finished" for reply in replies]
    await room.until(lambda: all(end in bot.output for end in ends))


@pytest.mark.parametrize("link", ["resumed", "silent"])
async def test_of_three_tries_only_the_one_that_was_answered_is_played(fake, room, bot, link):
    await room.fight()
    if link == "resumed":
        await fake.gateway.drop()
    tries = [fake.prepare(room.ana, "attack") for _ in range(2)]
    await expired(room, bot, tries, age=10 if link == "silent" else 0)
    assert "too late" not in text_of(whispers(await room.do(room.bryn, "help")))
    await told(await room.do(room.ana, "attack"), "/attack (2 times) reached the bot too late and were not played")
    await room.shows("Ana attacks")
    assert (await room.log(room.gm)).count("Ana attacks") == len(room.saying("Ana attacks")) == 1
    assert "too late" not in text_of([*room.messages, *whispers(await room.do(room.ana, "help"))])


async def test_a_late_press_is_not_played_and_even_a_refusal_says_so(fake, room, bot):
    opening = await room.fight()
    await expired(room, bot, [fake.prepare_press(room.ana, opening, "Attack")], age=10)
    await told(await room.do(room.ana, "roll", expression="1/0"), "a button press reached the bot too late")
    assert "Ana attacks" not in await room.log(room.gm)


async def test_the_hosts_clock_decides_nothing():
    argv = (sys.executable, "-c", WRONG_CLOCK, "run")
    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake, argv, env={"LOG_LEVEL": "DEBUG"}) as bot:
        room = Room(fake)
        await expired(room, bot, [fake.prepare(room.ana, "roll", expression="d20")], age=10)
        await told(await room.do(room.ana, "help"), "/roll reached the bot too late")
        bot.process.send_signal(signal.SIGUSR1)
        rolls = [await room.do(room.bryn, "roll", expression="d20") for _ in range(5)]
        assert 4 in [roll.type for roll in rolls]  # answered in one request; a busy machine may defer some
        assert not room.saying("Ana rolls")
