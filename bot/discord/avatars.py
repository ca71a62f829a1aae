"""Members' avatars, which stand in for their characters' portraits. Nothing here is stored."""

import discord
from cachetools import LRUCache

from bot.replies.reply import Reply

MOST_AVATARS = 2000


class Avatars:
    """Remembers the avatars of the members who were last seen. A member may have another in each server."""

    def __init__(self) -> None:
        self._links: LRUCache[tuple[int | None, int | None], str | None] = LRUCache(MOST_AVATARS)

    def see(self, interaction: discord.Interaction) -> None:
        """Note the sender's avatar. Discord's default one is no portrait."""
        user = interaction.user
        avatar = (user.guild_avatar if isinstance(user, discord.Member) else None) or user.avatar
        self._links[interaction.guild_id, user.id] = avatar.with_size(256).url if avatar else None

    def fill(self, reply: Reply, server: int | None) -> None:
        """Give each portrait that has no link its player's avatar, if that is known."""
        for message in (reply.public, reply.private):
            message.portraits = [
                one._replace(link=one.link or self._links.get((server, one.player))) for one in message.portraits
            ]
