"""The bot in a simulated channel, on the real clock, with its database in memory."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from itertools import count

import discord
import simcord
from simcord.components import walk_components

from bot.discord.client import Strikechain
from bot.service.service import Service
from bot.store.engine import IN_MEMORY
from bot.store.store import Store

MEMBERS = ("Gwen", "Ana", "Bryn", "Elvae")
TOPIC = "Simulated. Nothing is saved."
_TICK = timedelta(seconds=1)
_LONGEST_ANSWER = 60  # seconds that simcord waits for the bot, which a forecast on a slow computer needs


class Simulated(Strikechain):
    """The bot, fitted to simcord and its page."""

    env: simcord.Env

    def __init__(self, service: Service) -> None:
        super().__init__(service, shard_count=1, board_pause=0)
        self._menu_ids = count(1000)  # above those that simcord gives

    async def setup_hook(self) -> None:
        """Leave no task asleep, since simcord holds each answer back until such a one wakes."""
        await super().setup_hook()
        await self.timers.close()  # `Simulation.serve` fires them
        for task in self._starting:
            task.cancel()
        await self.tree.sync()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Give a panel's menus new ids. The page keeps a choice under its menu's id, even after an edit."""
        await super().on_interaction(interaction)
        pressed = interaction.message
        if pressed and (message := self.env.backend.messages[pressed.channel.id].get(pressed.id)):
            for component in walk_components(message.components):
                if "options" in component:
                    component["id"] = next(self._menu_ids)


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
    bot = Simulated(Service(store))
    env = bot.env = simcord.Env(bot, settle_timeout=_LONGEST_ANSWER)
    _set_clock(env)
    try:
        await env.start()
        simulation = Simulation(env, bot)
        await env.settle()
        yield simulation
    finally:
        await env.shutdown()
        await store.close()
