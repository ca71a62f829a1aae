"""Keeping a record of each game's server, and of whether the bot still sees a channel of it. This deletes nothing."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.discord.delivery import DISCORD_ERRORS
from bot.store.errors import StoreError
from bot.store.inventory import Place, places, record_place
from bot.store.links import all_links
from bot.store.store import Store

log = logging.getLogger(__name__)

_PAUSE = 0.5  # seconds between requests, and between surveys
_DAY = 86_400


class ChannelWatcher:
    """Surveys every game once the bot is ready and then daily, and a server's games when something changes there."""

    def __init__(self, client: discord.AutoShardedClient, store: Store) -> None:
        self._client, self._store = client, store
        self._servers: set[int] = set()
        self._changed = asyncio.Event()

    def changed(self, server: int) -> None:
        """Have this server's games looked at again."""
        self._servers.add(server)
        self._changed.set()

    async def keep_watching(self) -> None:
        """Run until cancelled."""
        clock, next_full = asyncio.get_running_loop().time, 0.0
        while True:
            await self._client.wait_until_ready()
            servers, self._servers = self._servers, set()
            self._changed.clear()
            if full := clock() >= next_full:
                next_full = clock() + _DAY
            try:
                await self._survey([one for one in await places(self._store) if full or one.server in servers])
            except StoreError as error:
                log.warning("Which channels the bot sees was not recorded. %s", error)
            await asyncio.sleep(_PAUSE)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_full):
                    await self._changed.wait()

    async def _survey(self, recorded: list[Place]) -> None:
        """Settle what the gateway has told us first, then ask Discord about the rest, slowly."""
        unsettled, links = [], await all_links(self._store)
        for place in recorded:
            if (found := self._from_cache(place)) and (found.in_sight is not False or place.channel not in links):
                await self._record(place, found)
            elif self._is_ours(place.server):
                unsettled.append(place)
            await asyncio.sleep(0)
        for place in unsettled:
            await self._record(place, await self._look_in_each(place, links.get(place.channel, [])))

    async def _look_in_each(self, place: Place, linked: list[int]) -> Place:
        """A game is in sight while any of its channels is."""
        for channel in (place.channel, *linked):
            one = place._replace(channel=channel)
            if (found := self._from_cache(one)) is None:
                found = await self._from_discord(one)
                await asyncio.sleep(_PAUSE)
            if found.in_sight is not False:
                return found._replace(channel=place.channel)
        return place._replace(in_sight=False)

    async def _record(self, old: Place, new: Place) -> None:
        if new != old:
            await record_place(self._store, new)

    def _is_ours(self, server: int | None) -> bool:
        """Whether this process holds the server's shard. Shard 0 answers for games with no server."""
        shards = self._client.shard_ids
        return not shards or ((server or 0) >> 22) % (self._client.shard_count or 1) in shards

    def _from_cache(self, place: Place) -> Place | None:
        if place.server is None:
            channel = self._client.get_channel(place.channel)
        elif guild := self._client.get_guild(place.server):
            if guild.unavailable:  # an outage
                return place
            channel = guild.get_channel(place.channel)
        else:
            return place._replace(in_sight=False) if self._is_ours(place.server) else place
        if isinstance(channel, discord.abc.GuildChannel) and channel.guild.me:
            return Place(place.channel, channel.guild.id, channel.permissions_for(channel.guild.me).view_channel)
        return None

    async def _from_discord(self, place: Place) -> Place:
        """Ask about a thread or a direct message. An archived thread is in no cache, but is not gone."""
        try:
            channel = await self._client.fetch_channel(place.channel)
        except (discord.NotFound, discord.Forbidden):
            return place._replace(in_sight=False)
        except (*DISCORD_ERRORS, discord.InvalidData):
            return place
        return Place(place.channel, None if isinstance(channel, discord.abc.PrivateChannel) else channel.guild.id, True)
