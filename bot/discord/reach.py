"""Whether the bot can still post in a scene, and telling the GM if it cannot."""

import asyncio
from contextlib import suppress

import discord

from bot.discord.boards import Boards
from bot.discord.channels import Channels
from bot.discord.posts import Posts
from bot.replies.reply import Line, Message
from bot.service.calls import gm_of
from bot.store.links import linked_channels
from bot.store.records import SceneKey, Stored
from bot.store.store import Store

_ASK_WITHIN = 2  # seconds, since other games' timers wait for this
_MOST_TRIED = 10  # channels
# It names nothing, as the scene may be private.
_STOPPED = (
    "A fight's reminders and time-outs have stopped: its channel is gone, or the bot cannot post there. They start "
    "again once it is played where the bot can. In a new thread, /scene list offers to carry on a scene that is gone."
)


class Reach:
    """Finds the channel for a timer's message, or another of the game's for the GM."""

    def __init__(self, client: discord.Client, store: Store, channels: Channels, boards: Boards, posts: Posts) -> None:
        self._client, self._store, self._channels, self._boards, self._posts = client, store, channels, boards, posts

    async def channel_of(self, scene: SceneKey) -> int | None:
        """Where a scene's board is, unless the bot is known to be shut out. A slow answer says nothing about that."""
        board, channel = await self._store.board(scene), scene.channel
        with suppress(TimeoutError):
            async with asyncio.timeout(_ASK_WITHIN):
                channel = await self._boards.allowed(scene, board[0]) if board else channel
                gone = board and board[0] != channel and not await self._channels.exists(board[0])
                if gone or not await self._channels.exists(channel):
                    return None
        return None if self._is_barred(channel) else channel

    def _is_barred(self, channel: int) -> bool:
        found = self._client.get_channel(channel)
        deciding = found.parent if isinstance(found, discord.Thread) else found
        if not (isinstance(deciding, discord.abc.GuildChannel) and deciding.guild.me):
            return False
        may = deciding.permissions_for(deciding.guild.me)
        return not (may.view_channel and (may.send_messages if deciding is found else may.send_messages_in_threads))

    async def tell_gm(self, stored: Stored) -> bool:
        """Say that a scene's clocks have stopped, in the first channel that takes it. Return False to try later."""
        game, message = stored.id, Message([Line(_STOPPED, ping=gm_of(stored))])
        private = {scene.channel for scene in stored.game.scenes.values() if scene.parent is None}
        scenes = sorted(await linked_channels(self._store, game, "scene"), key=lambda one: (one in private, -one))
        left = [one for one in (game, *await linked_channels(self._store, game), *scenes) if not self._is_barred(one)]
        for channel in left[:_MOST_TRIED]:
            key = SceneKey(game, channel)
            if await self._posts.is_own(key) and (outcome := await self._posts.say(key, channel, message)) != "refused":
                return outcome == "sent"
        return True
