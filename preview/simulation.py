"""The bot in a simulated channel, on the real clock, with its database in memory."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

import simcord

from bot.discord.client import Strikechain
from bot.service.service import Service
from bot.store.engine import IN_MEMORY
from bot.store.store import Store

MEMBERS = ("Gwen", "Ana", "Bryn", "Elvae")
TOPIC = "Simulated. Nothing is saved."
_TICK = timedelta(seconds=1)
_LONGEST_ANSWER = 60  # seconds that simcord waits for the bot, which a forecast on a slow computer needs


class Sleepless(Strikechain):
    """The bot without its pauses and its sleeping tasks, since simcord holds each answer back until those end."""

    def __init__(self, service: Service) -> None:
        super().__init__(service, shard_count=1, board_pause=0)

    async def setup_hook(self) -> None:
        await super().setup_hook()
        await self.timers.close()  # `Simulation.serve` fires them
        for task in self._starting:
            task.cancel()
        await self.tree.sync()


def _set_clock(env: simcord.Env) -> None:
    """Move simcord's clock, which does not run by itself, on to the real time."""
    env.backend.advance_clock(max(0, time.time() - env.now().timestamp()))


class Simulation:
    """One channel and its members."""

    def __init__(self, env: simcord.Env, bot: Strikechain) -> None:
        self.env, self.bot = env, bot
        env.backend.bot_user.name = "Strikechain"
        guild = env.create_guild("Preview")
        self.channel = guild.create_text_channel("table", topic=TOPIC)
        self.members = [guild.add_member(env.create_user(name)) for name in MEMBERS]

    async def serve(self, announce: Callable[[str], None]) -> None:
        """Serve the channel on 127.0.0.1 until the page ends the session. `announce` is given the address."""
        async with self.env.preview(self.channel, viewers=self.members, layout="channel") as page:
            announce(page.url)
            while True:
                _set_clock(self.env)
                page.capture_time = self.env.now() + _TICK  # "2 minutes ago" counts from this, until the next tick
                await self.bot.timers.step()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK.seconds):
                        return await page.wait_closed()


@asynccontextmanager
async def simulate() -> AsyncIterator[Simulation]:
    store = Store(IN_MEMORY)
    await store.open()
    bot = Sleepless(Service(store))
    env = simcord.Env(bot, settle_timeout=_LONGEST_ANSWER)
    _set_clock(env)
    try:
        await env.start()
        simulation = Simulation(env, bot)
        await env.settle()
        yield simulation
    finally:
        await env.shutdown()
        await store.close()
