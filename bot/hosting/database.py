"""The running bot's care of its database: noticing that saves fail, clearing out deleted games, and backing up."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.store.daily import RETRY_SECONDS, back_up_daily
from bot.store.erasing import rebuild
from bot.store.errors import StoreError
from bot.store.inventory import probe
from bot.store.records import Change, SceneKey, Stored
from bot.store.store import Store

log = logging.getLogger(__name__)

SMALL_BYTES = 4_000_000
QUIET_SECONDS = 300
PROBE_SECONDS = 60
FAILURE_SECONDS = 300  # longer than the three checks that Docker takes to call a container unhealthy


class WatchedStore(Store):
    """A store that knows whether saving works, and when a game has been deleted."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.deleted = asyncio.Event()
        self.last_save = time.monotonic()
        self._failed: dict[int, tuple[float, str]] = {}  # when and why, for each game that has not saved since
        self._next_probe = 0.0

    @contextmanager
    def _noting_failure(self, game: int) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self._failed[game] = time.monotonic(), str(error)
            raise

    async def load(self, game: int) -> Stored:
        with self._noting_failure(game):  # a game that cannot be read cannot be saved
            return await super().load(game)

    async def commit(self, change: Change) -> None:
        with self._noting_failure(change.after.id):
            await super().commit(change)
        self._failed.pop(change.after.id, None)
        self.last_save = time.monotonic()

    async def delete(self, stored: Stored) -> None:
        with self._noting_failure(stored.id):
            await super().delete(stored)
        self._failed.pop(stored.id, None)
        self.deleted.set()

    async def trouble(self) -> str:
        """Why saving fails, or nothing if it works. The trial write is rare, so that an idle bot spares its disk."""
        now = time.monotonic()
        try:
            await self.board(SceneKey(0, 0))  # any read will do
            if now >= self._next_probe:
                await probe(self)
                self._next_probe = now + PROBE_SECONDS
        except StoreError as error:
            return str(error)
        self._failed = {game: failure for game, failure in self._failed.items() if now - failure[0] < FAILURE_SECONDS}
        if count := len(self._failed):
            _, cause = max(self._failed.values())
            return f"{count} game{'s' if count > 1 else ''} could not be saved just now. {cause}"
        return ""


async def keep_clearing(store: WatchedStore, file: Path) -> None:
    """Rebuild the file after a deletion, once that holds nobody up: the file is small, or nobody is playing."""
    with suppress(StoreError):  # `health` reports it
        await store.database.reclaim()  # a kill may have come just after a deletion
    while True:
        await store.deleted.wait()
        while file.stat().st_size > SMALL_BYTES and (wait := store.last_save + QUIET_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        store.deleted.clear()
        try:
            await rebuild(store)
        except StoreError as error:
            log.info("Scraps of a deleted game may remain, since the file was not rebuilt (%s).", error)


async def keep_backing_up(file: Path, keep: int) -> None:
    """Make a backup each day."""
    while True:
        try:
            if made := await asyncio.to_thread(back_up_daily, file, keep):
                log.info("Backed up to %s", made)
        except StoreError as error:
            log.warning("%s The bot tries again in an hour.", error)
        await asyncio.sleep(RETRY_SECONDS)
