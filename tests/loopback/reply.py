"""One interaction, and everything the bot answered to it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from .actors import Actor
from .components import content
from .messages import EPHEMERAL, LOADING
from .payloads import Json

ACK_DEADLINE = 3.0


@dataclass
class Reply:
    """Later edits and follow-ups update it in place."""

    actor: Actor
    interaction: Json = field(repr=False)  # as the gateway delivers it
    message: Json  # @original: the response, or the message whose component was used
    deadline: float = ACK_DEADLINE  # seconds for the first callback
    type: int = 0  # callback type: 4 message, 5/6 deferred, 7 update, 8 choices, 9 modal; 0 until acknowledged
    data: Json = field(default_factory=dict)  # raw callback data (choices, modal)
    followups: list[Json] = field(default_factory=list)
    refused: int = 0  # callbacks turned away as repeated or late
    sent_at: float = 0.0
    latency: float = 0.0  # seconds from dispatch to the callback
    changed: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def content(self) -> str:
        return content(self.message)

    @property
    def private(self) -> bool:
        return bool(self.message.get("flags", 0) & EPHEMERAL)

    @property
    def thinking(self) -> bool:
        return bool(self.message.get("flags", 0) & LOADING)

    async def until(self, done: Callable[["Reply"], object], timeout: float = 10) -> Self:
        """Wait until `done(self)` is true."""
        async with asyncio.timeout(timeout):
            while not done(self):
                self.changed.clear()
                await self.changed.wait()
        return self

    async def acknowledged(self) -> Self:
        """Wait for the first callback; TimeoutError once Discord would have given up."""
        return await self.until(lambda reply: reply.type, self.deadline)

    async def finished(self, timeout: float = 10) -> Self:
        """Wait until there is an answer and a deferred "thinking" response has been filled in."""
        return await self.until(lambda reply: reply.type and not reply.thinking, timeout)
