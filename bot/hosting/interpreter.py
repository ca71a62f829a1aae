"""Python's own settings, so that one table's long request does not hold up the others.

benchmarks.heavy shows the need: without them, a large import makes other tables wait for over half a second.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

# While a thread works for one table, another's command waits this long after each of its dozens of system calls.
_SWITCH_SECONDS = 0.0002
# At Python's 700 new objects, a twelfth of the time goes on inspecting commands that are still under way. The older
# generations must then follow sooner, or discord.py's finished interactions, which are cycles, would pile up.
_COLLECT_AFTER = (10_000, 2, 2)
_COLLECT_SELDOM = (10_000, 2, 1000)
_LONG_REQUEST = 0.5  # seconds
_THREADS = 32  # every action takes one, and Python's 6 on two cores could all be busy with imports

_long_requests: set[object] = set()


def tune() -> None:
    """Call this once the bot is loaded. What exists by then lives for good, so collections can leave it out."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_COLLECT_AFTER)
    sys.setswitchinterval(_SWITCH_SECONDS)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))


@contextmanager
def serving() -> Iterator[None]:
    """Put off full garbage collections during a long request. Each stops every table, to inspect all that it read."""

    def put_off() -> None:
        _long_requests.add(timer)
        gc.set_threshold(*_COLLECT_SELDOM)

    timer = asyncio.get_running_loop().call_later(_LONG_REQUEST, put_off)
    try:
        yield
    finally:
        timer.cancel()
        _long_requests.discard(timer)
        if not _long_requests:
            gc.set_threshold(*_COLLECT_AFTER)
