"""Pacing background requests, so that they leave room under Discord's rate limit for replies."""

import asyncio


class Budget:
    """Lets one request through every `gap` seconds, in the order that they came."""

    def __init__(self, gap: float) -> None:
        self._gap, self._lock = gap, asyncio.Lock()

    async def wait(self) -> None:
        async with self._lock:
            await asyncio.sleep(self._gap)
