"""Fetching an upload within the size limit, and reading it off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.files import MAX_BYTES, MAX_MEGABYTES
from bot.service.invocation import Upload
from rules.core.names import quoted
from rules.errors import RuleError, located

T = TypeVar("T")


_READER = ThreadPoolExecutor(1)  # one file at a time, so that a flood of them costs the memory of one


async def read_upload(file: Upload, read: Callable[[bytes], T]) -> T:
    with located(f"{quoted(file.name)} was not imported"):
        try:
            data = await file.read() if file.size <= MAX_BYTES else None
        except OSError as error:
            raise RuleError(f"It could not be read ({error.strerror or error}). Try again.") from None
        if data is None or len(data) > MAX_BYTES:
            raise RuleError(f"It is over the limit of {MAX_MEGABYTES} MB.")
        return await asyncio.get_running_loop().run_in_executor(_READER, read, data)
