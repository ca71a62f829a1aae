"""Posting in a scene's channel with no command to answer: pings, reminders, time-outs and news from another scene."""

import asyncio
import logging
from contextlib import suppress
from typing import Literal

import discord

from bot.discord.avatars import Avatars
from bot.discord.boards import Boards
from bot.discord.cards import Cards
from bot.discord.delivery import DISCORD_ERRORS, may_pass
from bot.discord.messages import malformed, payloads
from bot.discord.pings import set_apart
from bot.discord.tidying import Tidying
from bot.replies.reply import Message, Reply
from bot.service.service import Service, key_of
from bot.store.errors import StoreError
from bot.store.links import game_in
from bot.store.records import SceneKey

log = logging.getLogger(__name__)

POST_WITHIN = 10  # seconds; discord.py would wait out a rate limit of any length

Outcome = Literal["sent", "failed", "refused"]  # what has failed may work later


class Posts:
    """Posts through the channel. An error from Discord is logged, and returned as an `Outcome`."""

    def __init__(
        self, client: discord.Client, service: Service, boards: Boards, cards: Cards, tidying: Tidying, avatars: Avatars
    ) -> None:
        self._client, self._service = client, service
        self._boards, self._cards, self._tidying, self._avatars = boards, cards, tidying, avatars

    async def is_own(self, scene: SceneKey) -> bool:
        """Whether a scene's channel plays its game. An import can name any channel."""
        return scene.channel == scene.game or await game_in(self._service.store, scene.channel) == scene.game

    async def elsewhere(self, reply: Reply) -> None:
        """Post a reply in its scene, after a command in another."""
        with suppress(StoreError):
            if await self.is_own(scene := key_of(reply)):
                await self.announce(reply, await self._boards.place(scene, scene.channel))

    async def announce(self, reply: Reply, channel: int) -> Outcome:
        """Post a reply and then its pings. Once both have arrived, the scene's clocks run."""
        scene, known = key_of(reply), self._service.store.cached(reply.game)
        self._avatars.fill(reply, known.server if known else None)
        pings = set_apart(reply.public)
        outcome, posted = await self._post(scene, channel, reply.public)
        if posted:
            self._tidying.posted(reply, (channel, posted), 0)
        if posted and pings:
            outcome = await self.say(scene, channel, pings)
        if outcome == "sent":
            await self._service.told(reply)
        if reply.board:
            self._boards.changed(scene, channel)
        await self._cards.succeed(reply, channel, posted)
        return outcome

    async def say(self, scene: SceneKey, channel: int, message: Message) -> Outcome:
        """Post a message that needs nothing more done."""
        return (await self._post(scene, channel, message))[0]

    async def _post(self, scene: SceneKey, channel: int, message: Message) -> tuple[Outcome, int | None]:
        """Send each page, and return the id of the last."""
        send = self._client.get_partial_messageable(channel).send
        try:
            async with asyncio.timeout(POST_WITHIN):
                posted = [await send(**page) for page in payloads(message, file_limit=0)][-1].id
        except DISCORD_ERRORS as error:
            if malformed(error) and message.look == "cards":
                message.look = "plain"
                return await self._post(scene, channel, message)
            log.warning("A message of game %d was not posted in channel %d: %r", scene.game, channel, error)
            return "failed" if may_pass(error) else "refused", None
        self._boards.replied(scene)
        return "sent", posted
