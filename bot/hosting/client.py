"""The Discord client as a service: it paces its starts, and follows its connection and its channels."""

import asyncio
import logging
import math

import discord

from bot.discord.client import Serve, Strikechain
from bot.hosting import interpreter
from bot.hosting.channels import ChannelWatcher
from bot.service.service import Service
from bot.settings import Settings

log = logging.getLogger(__name__)

_SPARE = 20  # for the reconnections of processes that are running well


def pause_before_connecting(total: int, remaining: int, reset_seconds: float, shards: int) -> float:
    """Seconds to wait, since Discord resets the token of a bot that opens too many sessions in a day.

    There is no wait while most of the day's sessions are left; after that, the rest are spread over the day.
    The count is Discord's own, so it needs no disk and covers every process that shares the token.
    """
    if remaining - shards >= total * 0.8:
        return 0
    starts = (remaining - _SPARE) // shards
    return reset_seconds / max(starts, 1)


class Hosted(Strikechain):
    """The client that `strikechain run` starts."""

    def __init__(self, service: Service, settings: Settings) -> None:
        super().__init__(service, settings.guild_id, settings.shard_count, sorted(settings.shard_ids))
        self.connection_changed = asyncio.Event()
        self.watcher = ChannelWatcher(self, service.store)
        self._up: set[int] = set()

    @property
    def connected(self) -> bool:
        """Whether all of this process's shards are connected."""
        return self._up >= set(self.shard_ids or range(self.shard_count or 1))

    async def connect(self, *, reconnect: bool = True) -> None:
        """Connect to Discord, after a wait if the bot has been restarting too often."""
        limit = await self.fetch_session_start_limits()
        # If Discord chooses the number of shards, it is not known yet. The spare sessions cover the others.
        shards = len(self.shard_ids or range(self.shard_count or 1))
        if pause := pause_before_connecting(limit.total, limit.remaining, limit.reset_after / 1000, shards):
            log.warning(
                "The bot keeps being restarted, and has %d of today's %d connections left. "
                "Waiting %d seconds, so that Discord does not reset its token.",
                *(limit.remaining, limit.total, math.ceil(pause)),
            )
            await asyncio.sleep(pause)
        interpreter.tune()
        await super().connect(reconnect=reconnect)

    async def _handle(self, interaction: discord.Interaction, serve: Serve, slow: bool = False) -> None:
        with interpreter.serving():
            await super()._handle(interaction, serve, slow)

    async def on_shard_connect(self, shard: int) -> None:
        log.info("Connected to Discord as %s%s.", self.user, self._shard_label(shard))
        self._up.add(shard)
        self.connection_changed.set()

    async def on_shard_resumed(self, shard: int) -> None:
        await self.on_shard_connect(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        if shard in self._up:
            log.info("Disconnected from Discord%s.", self._shard_label(shard))
        self._up.discard(shard)
        self.connection_changed.set()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.watcher.changed(guild.id)

    on_guild_join = on_guild_remove = on_guild_available

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.watcher.changed(channel.guild.id)

    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        if (me := after.guild.me) and before.permissions_for(me).view_channel != after.permissions_for(me).view_channel:
            self.watcher.changed(after.guild.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.watcher.changed(event.guild_id)

    def _shard_label(self, shard: int) -> str:
        return f" (shard {shard})" if self.shard_count != 1 else ""
