"""What the bot can tell about a server's channels: whether one is still there, and who can see it."""

import asyncio
from typing import Literal

import discord
from cachetools import LRUCache
from discord.abc import GuildChannel
from discord.app_commands import AppCommandChannel, AppCommandThread

from bot.cogs.game.links import Channel
from bot.discord.delivery import DISCORD_ERRORS
from bot.service.invocation import Access

FORUMS = (discord.ChannelType.forum, discord.ChannelType.media)
FETCH_WITHIN = 5  # seconds
UNKNOWN_CHANNEL = 10003

Unjudged = Literal["unknown", "gone"]


class Channels:
    """Answers from the permissions as they are now, which the gateway keeps up to date."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._fetched: LRUCache[int, discord.Thread | Literal["gone"]] = LRUCache(1000)

    async def exists(self, channel: int) -> bool:
        """Whether the bot still finds a channel. An archived thread is in no cache, so Discord is asked."""
        try:
            self._client.get_channel(channel) or await self._client.fetch_channel(channel)
        except (discord.NotFound, discord.Forbidden):
            return False
        except DISCORD_ERRORS:  # an outage says nothing about the channel
            pass
        return True

    async def access(self, member: discord.Member | discord.User, channel: int) -> Access:
        """Whether a member can see a channel."""
        there = await self._deciding(channel)
        if isinstance(there, str):
            return there
        if isinstance(member, discord.Member) and there.permissions_for(member).view_channel:
            return "seen"
        return "unseen" if _in_view(there) else "unknown"

    async def opens(self, member: discord.Member | discord.User, channel: int) -> Access:
        """Whether a member can open a channel or a thread of their server. Of a private thread, Discord is asked."""
        found = self._client.get_channel(channel) or await self._fetch_thread(channel)
        if isinstance(found, str):
            return found
        if not isinstance(member, discord.Member) or getattr(found, "guild", None) != member.guild:
            return "gone"
        if not (isinstance(found, discord.Thread) and found.is_private()):
            return await self.access(member, channel)
        if (outer := await self.access(member, found.parent_id)) != "seen":
            return outer
        if found.parent and found.parent.permissions_for(member).manage_threads:
            return "seen"
        try:
            async with asyncio.timeout(FETCH_WITHIN):
                await found.fetch_member(member.id)
        except discord.NotFound as error:
            return "gone" if error.code == UNKNOWN_CHANNEL else "unseen"
        except DISCORD_ERRORS:
            return "unknown"
        return "seen"

    async def parent_of(self, channel: int) -> int | None:
        """The channel that a thread is in, if Discord says."""
        found = self._client.get_channel(channel) or await self._fetch_thread(channel)
        return found.parent_id if isinstance(found, discord.Thread) else None

    def forget(self, channel: int) -> None:
        """Note that a thread has been deleted."""
        self._fetched[channel] = "gone"

    async def may_show(self, game: int, channel: int) -> bool:
        """Whether the bot may show a game in this channel unasked: all who see it must see the game's own.

        The bot has no list of members, so that is sure only if the game's channel is open to all, or both have the
        same permissions. Once the game's channel is gone, the others are all that it has.
        """
        if channel == game or (there := await self._deciding(game)) == "gone":
            return True
        here = await self._deciding(channel, or_wider=True)
        if isinstance(here, str) or isinstance(there, str) or not _in_view(there):
            return False
        viewers = _viewers(there)
        open_to_all = there.guild.default_role.permissions.view_channel and all(viewers.values())
        return open_to_all or (_in_view(here) and _viewers(here) == viewers)

    async def _deciding(self, channel: int, or_wider: bool = False) -> GuildChannel | Unjudged:
        """The channel whose permissions say who sees this one. A private thread has only a wider one."""
        found = self._client.get_channel(channel) or await self._fetch_thread(channel)
        if isinstance(found, discord.Thread) and (or_wider or not found.is_private()):
            found = self._client.get_channel(found.parent_id) or "unknown"
        return found if isinstance(found, GuildChannel | str) else "unknown"

    async def _fetch_thread(self, channel: int) -> discord.Thread | Unjudged:
        if channel not in self._fetched:
            try:
                async with asyncio.timeout(FETCH_WITHIN):
                    found = await self._client.fetch_channel(channel)
                if isinstance(found, discord.Thread):
                    self._fetched[channel] = found
            except discord.NotFound:
                self._fetched[channel] = "gone"
            except (*DISCORD_ERRORS, discord.InvalidData):
                pass
        return self._fetched.get(channel, "unknown")


def _in_view(channel: GuildChannel) -> bool:
    """Whether the bot can view a channel. If not, Discord sends made-up permissions, which shut everyone out."""
    return channel.guild.me is not None and channel.permissions_for(channel.guild.me).view_channel


def _viewers(channel: GuildChannel) -> dict[int, bool]:
    """The roles and members whom a channel lets in or shuts out, apart from the bot."""
    own = {one.id for one in (channel.guild.me, channel.guild.self_role) if one}
    said = {who.id: overwrite.view_channel for who, overwrite in channel.overwrites.items() if who.id not in own}
    return {who: sees for who, sees in said.items() if sees is not None}


def named_channel(interaction: discord.Interaction, named: AppCommandChannel | AppCommandThread) -> Channel:
    """A channel option's value. Discord says whether the caller can see it, even if the bot cannot."""
    parent = interaction.client.get_channel(named.parent_id) if isinstance(named, AppCommandThread) else None
    follows = parent.id if isinstance(parent, GuildChannel) and parent.type not in FORUMS else None
    return Channel(named.id, named.name, follows, seen=named.permissions.view_channel)
