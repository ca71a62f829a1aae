"""Queues that keep one game, member or slow reply from holding up the others."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from bot.replies.reply import Message, Pieces


class Queues:
    """A first-come queue for each key, which exists only while someone is in it."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._gates: dict[int, asyncio.Semaphore] = {}
        self._lengths: Counter[int] = Counter()

    def length(self, key: int) -> int:
        """How many are running or waiting under this key."""
        return self._lengths[key]

    @asynccontextmanager
    async def turn(self, key: int) -> AsyncIterator[None]:
        """Wait for a place under this key, and hold it until the block ends."""
        gate = self._gates.get(key) or self._gates.setdefault(key, asyncio.Semaphore(self._at_once))
        self._lengths[key] += 1
        try:
            async with gate:
                yield
        finally:
            self._lengths[key] -= 1
            if not self._lengths[key]:
                del self._lengths[key], self._gates[key]


# Only one thread, since each competes with the event loop for the interpreter.
_THREAD = ThreadPoolExecutor(1, "render")


async def render_in_thread(pieces: Callable[[], Pieces]) -> Message:
    """Build a slow message, such as a chart, off the event loop."""
    return await asyncio.get_running_loop().run_in_executor(_THREAD, lambda: Message.of(pieces()))
