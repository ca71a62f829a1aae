"""Sleeping until a reminder or a time-out is due, and posting it."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace

import discord

from bot.discord.boards import Boards
from bot.discord.delivery import DISCORD_ERRORS
from bot.discord.messages import malformed, payloads
from bot.discord.tidying import Tidying
from bot.replies.reply import Message, Reply
from bot.service.service import Service, key_of
from bot.store.errors import StoreError
from bot.store.timers import Due, Shards, next_due
from rules.core.settings import SHORTEST_WAIT

log = logging.getLogger(__name__)

LONGEST_SLEEP = 3600  # seconds, in case another process set a timer and then stopped
_RETRY = 30  # seconds, while Discord or the database is out of reach
_POST_WITHIN = 10  # seconds, so that one channel does not hold up the others
_FINISH_WITHIN = 2  # seconds, at a stop


class Timers:
    """Fires the timers of this process's servers, one at a time and `pause` seconds apart."""

    def __init__(
        self,
        client: discord.AutoShardedClient,
        service: Service,
        boards: Boards,
        tidying: Tidying,
        pause: float,
        connected: Callable[[], bool],
    ) -> None:
        self._client, self._service, self._pause = client, service, pause
        self._boards, self._tidying = boards, tidying
        self._up_since = service.clock()
        self._connected, self._played, self._wakes = connected, False, 0.0
        self._task: asyncio.Task[None] | None = None
        self._firing: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._up_since = self._service.clock()
        self._task = asyncio.create_task(self._watch(_RETRY))

    def played(self) -> None:
        """A command may have set a timer. None is due sooner than `SHORTEST_WAIT`, so look again by then."""
        self._played = True
        if self._task and self._wakes > time.monotonic() + SHORTEST_WAIT and self._task.cancel():
            self._task = asyncio.create_task(self._watch(SHORTEST_WAIT))

    async def close(self) -> None:
        """Stop watching, but let a time-out that is under way be announced."""
        if self._task:
            self._task.cancel()
            self._task = None
        if self._firing:
            await asyncio.wait([self._firing], timeout=_FINISH_WITHIN)
            self._firing.cancel()

    async def step(self) -> float:
        """Fire the first timer if it is due, and return the seconds to sleep."""
        ids, total = self._client.shard_ids, self._client.shard_count
        row = await next_due(self._service.store, Shards(ids, total) if ids and total else None)
        if row is None:
            return LONGEST_SLEEP
        if (left := row.due - self._service.clock()) > 0:
            return min(left, LONGEST_SLEEP)
        self._firing = asyncio.create_task(self._fire(row))
        await asyncio.shield(self._firing)
        return self._pause

    async def _watch(self, rest: float) -> None:
        while True:
            self._wakes = time.monotonic() + rest
            await asyncio.sleep(rest)
            rest, self._wakes, self._played = _RETRY, 0, False
            try:
                if self._connected():  # or nobody could answer
                    rest = min(await self.step(), SHORTEST_WAIT if self._played else LONGEST_SLEEP)
            except StoreError as error:
                log.warning("Reminders and time-outs have to wait: %s", error)
            except Exception:
                log.exception("A reminder or a time-out failed")

    async def _fire(self, row: Due) -> None:
        if reply := await self._service.fire(row, self._up_since):
            await self._announce(reply, await self._boards.place(key_of(reply), reply.scene))

    async def _announce(self, reply: Reply, channel: int) -> None:
        try:
            async with asyncio.timeout(_POST_WITHIN):
                try:
                    posted = await self._post(reply.public, channel)
                except discord.HTTPException as error:
                    if not malformed(error):
                        raise
                    reply.public = replace(reply.public, look="plain")
                    posted = await self._post(reply.public, channel)
        except (*DISCORD_ERRORS, TimeoutError) as error:
            log.warning("A reminder or a time-out of game %d was not posted: %r", reply.game, error)
        else:
            self._boards.replied(key_of(reply))
            self._tidying.posted(reply, (channel, posted), 0)
        if reply.board:
            self._boards.changed(key_of(reply), channel)

    async def _post(self, message: Message, channel: int) -> int:
        """Send each page, and return the id of the last."""
        send = self._client.get_partial_messageable(channel).send
        return [await send(**page) for page in payloads(message, file_limit=0)][-1].id
