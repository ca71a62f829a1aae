"""Who sent an interaction, and where, in the service's terms."""

import asyncio
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache

from bot.discord.channels import FETCH_WITHIN, FORUMS, Channels
from bot.discord.delivery import DISCORD_ERRORS
from bot.discord.messages import menus_in
from bot.service.button_ids import menu_key
from bot.service.invocation import Invocation
from bot.store.errors import StoreError
from bot.store.links import game_in
from bot.store.store import Store
from rules.errors import RuleError


def role_ids(member: discord.Member) -> frozenset[int]:
    """The ids of the member's roles, with @everyone, whose id is the server's.

    This reads discord.py's private `_roles`, so pyproject.toml caps its version. The public `roles` leaves out
    any role that is not cached yet, which would refuse a GM just after a start.
    """
    return frozenset([*member._roles, member.guild.id])


def inputs(interaction: discord.Interaction) -> dict[str, tuple[str, ...]]:
    """A form's fields; or else what each menu of the pressed message shows, with the new choice over that."""
    data: Any = interaction.data or {}
    if interaction.type is discord.InteractionType.modal_submit:
        fields = (label["component"] for label in data["components"])
        return {
            one["custom_id"]: (one["value"],) if one.get("value") else tuple(one.get("values") or ()) for one in fields
        }
    found = {
        menu_key(menu.custom_id): tuple(option.value for option in menu.options if option.default)
        for menu in menus_in(interaction.message.components if interaction.message else [])
    }
    return found | {menu_key(data["custom_id"]): tuple(data["values"])} if "values" in data else found


async def _open_thread(interaction: discord.Interaction, name: str) -> int:
    """Make a public thread in this channel, or beside this thread, for a member who could make one too."""
    here = interaction.channel
    channel, cure = here.parent if isinstance(here, discord.Thread) else here, "Run /scene start in a thread instead."
    if not (isinstance(channel, discord.TextChannel) and interaction.permissions.create_public_threads):
        raise RuleError(f"You cannot make a public thread here. {cure}")
    try:
        async with asyncio.timeout(FETCH_WITHIN):
            return (await channel.create_thread(name=name, type=discord.ChannelType.public_thread)).id
    except discord.Forbidden:
        raise RuleError(f"The bot lacks Create Public Threads here. {cure}") from None
    except DISCORD_ERRORS:
        raise RuleError(f"Discord did not say that it had made the thread. {cure}") from None


class Invocations:
    """Reads interactions. One from a thread does not say whether its parent is a forum, so that is looked up."""

    def __init__(self, client: discord.Client, store: Store, channels: Channels) -> None:
        self._client, self._store, self._channels = client, store, channels
        self._is_forum: LRUCache[int, bool] = LRUCache(10_000)

    async def read(self, interaction: discord.Interaction) -> Invocation:
        user, allowed = interaction.user, interaction.permissions
        thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
        return Invocation(
            interaction=interaction.id,
            channel=interaction.channel_id or user.id,
            member=user.id,
            name=user.display_name,
            parent=thread.parent_id if thread else None,
            roles=role_ids(user) if isinstance(user, discord.Member) else frozenset(),
            manager=allowed.manage_guild or allowed.administrator,
            moderator=allowed.manage_guild
            or allowed.manage_channels
            or allowed.manage_threads
            or allowed.administrator,
            server=interaction.guild_id,
            direct=interaction.guild_id is None,
            in_forum=thread is not None and await self._is_post(thread),
            private=thread is not None and thread.is_private(),
            title=getattr(interaction.channel, "name", None) or "",
            inputs=inputs(interaction),
            exists=self._channels.exists,
            access=partial(self._channels.access, user),
            opens=partial(self._channels.opens, user),
            parent_of=self._channels.parent_of,
            open_thread=partial(_open_thread, interaction),
        )

    async def _is_post(self, thread: discord.Thread) -> bool:
        if thread.type is not discord.ChannelType.public_thread:
            return False
        if thread.parent_id not in self._is_forum:
            try:
                async with asyncio.timeout(FETCH_WITHIN):
                    parent = thread.parent or await self._client.fetch_channel(thread.parent_id)
            except DISCORD_ERRORS:
                # Share a game that is there, but start none under what may be a forum, where no post would find it.
                return not await self._has_game(thread.parent_id)
            self._is_forum[thread.parent_id] = isinstance(parent, discord.abc.GuildChannel) and parent.type in FORUMS
        return self._is_forum[thread.parent_id]

    async def _has_game(self, channel: int) -> bool:
        try:
            return bool((await self._store.load(await game_in(self._store, channel))).revision)
        except StoreError:  # the service meets the same error, and explains it
            return True
