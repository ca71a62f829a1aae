"""Keeping large work off the event loop, where it would hold up every other table."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LARGE = 64_000  # characters of JSON, which take a few milliseconds to read or write


async def offload(work: Callable[[], T], large: bool) -> T:
    """Do large work in a thread. Small work is done at once, since the hand-off would cost more."""
    return await asyncio.to_thread(work) if large else work()
