"""Sleeping until a reminder or a time-out is due, and posting it."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress

import discord

from bot.discord.posts import Posts
from bot.discord.reach import Reach
from bot.replies.reply import Reply
from bot.service.service import Service
from bot.service.timers import put_off, stop_clocks
from bot.store.errors import StoreError
from bot.store.records import Stored
from bot.store.timers import Due, Shards, decoded, next_due
from rules.core.settings import SHORTEST_WAIT

log = logging.getLogger(__name__)

LONGEST_SLEEP = 3600  # seconds, in case another process set a timer and then stopped
LOOK_AGAIN = 30  # seconds, while Discord or the database is out of reach
_OUTAGE = 60  # seconds; Discord often has a shard reconnect, which takes less
_FINISH_WITHIN = 2  # seconds, at a stop


class Timers:
    """Fires the timers of this process's servers, `pause` seconds apart. None waits for another's message."""

    def __init__(
        self,
        client: discord.AutoShardedClient,
        service: Service,
        posts: Posts,
        reach: Reach,
        pause: float,
        connected: Callable[[], bool],
    ) -> None:
        self._client, self._service, self._pause = client, service, pause
        self._posts, self._reach = posts, reach
        self._up_since = service.clock()
        self._cut_off: dict[int, float] = {}  # since when, by shard
        self._connected, self._soonest, self._wakes = connected, math.inf, 0.0
        self._task: asyncio.Task[None] | None = None
        self._firing: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        self._up_since = self._service.clock()
        self._task = asyncio.create_task(self._watch(LOOK_AGAIN))

    def played(self, within: float = SHORTEST_WAIT) -> None:
        """A command may have set a timer, which is due no sooner than `within` seconds. Look again by then."""
        self._soonest = min(self._soonest, within)
        if self._task and self._wakes > time.monotonic() + within and self._task.cancel():
            self._task, self._wakes = asyncio.create_task(self._watch(within)), time.monotonic() + within

    def cut_off(self, shard: int) -> None:
        self._cut_off.setdefault(shard, self._service.clock())

    def back(self, shard: int) -> None:
        """After an outage, players get the same grace as after a restart."""
        now = self._service.clock()
        if now - self._cut_off.pop(shard, now) > _OUTAGE:
            self._up_since = now

    async def close(self) -> None:
        """Stop watching, but let the time-outs that are under way be announced."""
        if self._task:
            self._task.cancel()
            self._task = None
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_WITHIN):
                while self._firing:
                    await asyncio.wait(self._firing)
        for task in self._firing:
            task.cancel()

    async def step(self) -> float:
        """Fire the first timer if it is due, and return the seconds to sleep."""
        ids, total = self._client.shard_ids, self._client.shard_count
        row = await next_due(self._service.store, Shards(ids, total) if ids and total else None)
        if row is None:
            return LONGEST_SLEEP
        if (left := row.due - self._service.clock()) > 0:
            return min(left, LONGEST_SLEEP)
        await asyncio.shield(self._begin(self._fire(row)))
        return self._pause

    async def _watch(self, rest: float) -> None:
        held_up = False
        while True:
            self._wakes = time.monotonic() + rest
            await asyncio.sleep(rest)
            rest, self._wakes, self._soonest = LOOK_AGAIN, 0, math.inf
            if held_up:
                self._up_since = self._service.clock()
            try:
                if not (held_up := not self._connected()):  # or nobody could answer
                    rest = min(await self.step(), self._soonest)
            except StoreError as error:
                held_up = True
                log.warning("Reminders and time-outs have to wait: %s", error)
            except Exception:
                log.exception("A reminder or a time-out failed")

    def _begin(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._firing.add(task := asyncio.create_task(work))
        task.add_done_callback(self._firing.discard)
        return task

    async def _fire(self, row: Due) -> None:
        """Nobody is timed out where the bot knows that it could not say so."""
        store = self._service.store
        stored = (await store.load(row.game)).at(row.scene)
        if not await self._posts.is_own(stored.key):
            await stop_clocks(store, row.game, row.scene)
        elif not (channel := await self._reach.channel_of(stored.key)):
            if await put_off(store, row, int(self._service.clock())):
                self._begin(self._tell(row, stored, None))
        elif reply := await self._service.fire(row, self._up_since):
            self._begin(self._tell(row, stored, (reply, channel)))

    async def _tell(self, row: Due, stored: Stored, news: tuple[Reply, int] | None) -> None:
        """Post the news. If there is nowhere to, tell the GM and stop the clocks. The timer retries what fails."""
        try:
            if news and await self._posts.announce(*news) != "refused":
                return
            timer = decoded(row.timer)
            if (timer and timer.stopped) or await self._reach.tell_gm(stored):
                await stop_clocks(self._service.store, row.game, row.scene)
        except StoreError as error:
            log.warning("The clocks of game %d were not stopped: %s", row.game, error)
        except Exception:
            log.exception("A reminder or a time-out of game %d could not be posted", row.game)
