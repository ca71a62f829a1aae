"""What the bot can tell about a server's channels: whether one is still there, and who can see it."""

from collections.abc import Iterable
from itertools import combinations_with_replacement
from typing import NamedTuple

import discord
from discord.app_commands import AppCommandChannel, AppCommandThread

from bot.discord.delivery import DISCORD_ERRORS
from bot.features.links import Channel

FORUMS = (discord.ChannelType.forum, discord.ChannelType.media)


async def exists(client: discord.Client, channel: int) -> bool:
    """Whether the bot still finds a channel. An archived thread is in no cache, so Discord is asked."""
    try:
        client.get_channel(channel) or await client.fetch_channel(channel)
    except (discord.NotFound, discord.Forbidden):
        return False
    except DISCORD_ERRORS:  # an outage says nothing about the channel
        pass
    return True


class _Viewing(NamedTuple):
    """Whom a channel's overwrites allow or deny View Channel, by the id of a role or a member."""

    overwrites: dict[int, bool | None]
    everyone: discord.Role

    @classmethod
    def of(cls, channel: discord.abc.GuildChannel) -> "_Viewing":
        return cls({who.id: one.view_channel for who, one in channel.overwrites.items()}, channel.guild.default_role)

    def lets(self, member: int, roles: Iterable[discord.Role]) -> bool:
        """Whether a member with these roles sees the channel, in Discord's order of precedence."""
        held = [role for role in roles if role != self.everyone]
        if any(role.permissions.administrator for role in (self.everyone, *held)):
            return True
        for ids in ([member], [role.id for role in held], [self.everyone.id]):
            if said := [self.overwrites[one] for one in ids if self.overwrites.get(one) is not None]:
                return any(said)
        return any(role.permissions.view_channel for role in (self.everyone, *held))


def _sees_no_more(here: discord.abc.GuildChannel, there: discord.abc.GuildChannel, caller: discord.Member) -> bool:
    """Whether everyone who can see `here` can see `there`.

    The bot has no list of members, so it tries every kind that there could be. Two roles are enough for any
    exception: one that shows `here`, and one that hides `there`.
    """
    guild, near, far = here.guild, _Viewing.of(here), _Viewing.of(there)
    if caller.id != guild.owner_id and not far.lets(caller.id, caller.roles):
        return False
    kinds = {
        (role.permissions.view_channel, near.overwrites.get(role.id), far.overwrites.get(role.id)): role
        for role in guild.roles
        if not (role.is_default() or role.is_bot_managed() or role.permissions.administrator)
    }
    pairs = list(combinations_with_replacement([guild.default_role, *kinds.values()], 2))
    settled = {caller.id, guild.owner_id, guild.me.id, *(role.id for role in guild.roles)}
    members = {0, *near.overwrites, *far.overwrites} - settled  # 0 stands for those with no overwrite
    return all(far.lets(member, roles) for member in members for roles in pairs if near.lets(member, roles))


def named_channel(interaction: discord.Interaction, named: AppCommandChannel | AppCommandThread) -> Channel:
    """A channel option's value. A thread is seen by those who see its channel; who is in a private one is not known."""
    guild, used, caller = interaction.guild, interaction.channel, interaction.user
    if guild is None or used is None or not isinstance(caller, discord.Member):
        return Channel(named.id, named.name)
    parent = named.parent_id if isinstance(named, AppCommandThread) else None
    here = guild.get_channel(used.parent_id if isinstance(used, discord.Thread) else used.id)
    there = guild.get_channel(parent or named.id)
    if here is None or there is None or named.type is discord.ChannelType.private_thread:
        return Channel(named.id, named.name)
    return Channel(named.id, named.name, None if there.type in FORUMS else parent, _sees_no_more(here, there, caller))
