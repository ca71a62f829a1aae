"""Keeping large work off the event loop, where it would hold up every other table."""

import asyncio
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LARGE = 64_000  # characters of JSON, which take a few milliseconds to read or write

# The event loop waits this long for a busy thread after each system call, and one command makes dozens.
sys.setswitchinterval(0.0005)


async def offload(work: Callable[[], T], large: bool) -> T:
    """Do large work in a thread. Small work is done at once, since the hand-off would cost more."""
    return await asyncio.to_thread(work) if large else work()
