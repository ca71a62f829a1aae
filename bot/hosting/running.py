"""`strikechain run`: from the settings to a clean stop."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress

import aiohttp
import discord

from bot.errors import HostError
from bot.hosting.client import Hosted
from bot.hosting.database import WatchedStore, keep_backing_up, keep_clearing
from bot.hosting.heartbeat import BEAT_SECONDS, Heartbeat
from bot.hosting.logs import Secrets, start_logging
from bot.service.service import Service
from bot.settings import GET_A_TOKEN, Settings
from bot.store.engine import sqlite_file
from bot.store.errors import StoreError

log = logging.getLogger(__name__)

_REJECTED = f"Discord rejected DISCORD_TOKEN; {GET_A_TOKEN}"
_CLOSED_BECAUSE = {
    4004: _REJECTED,
    4010: "Discord refused these shards; give every process the same SHARD_COUNT, or leave it and SHARD_IDS out.",
    4011: "Discord needs more shards for this many servers; raise SHARD_COUNT, or leave it and SHARD_IDS out.",
}


def run_bot(settings: Settings) -> None:
    """Run the bot until it is told to stop. Raises HostError if it cannot go on."""
    secrets = Secrets(settings)
    start_logging(settings.log_level, secrets)
    try:
        asyncio.run(_run(settings, settings.token(), secrets))
    except (HostError, StoreError) as error:
        raise HostError(secrets.hidden(str(error))) from None
    except Exception:
        log.exception("The bot hit a fault.")  # through the log, which hides secrets as Python's own report would not
        raise HostError("The bot stopped on the fault above; start it again, and report the fault.") from None
    log.info("Stopped.")


async def _run(settings: Settings, token: str, secrets: Secrets) -> None:
    stopping = asyncio.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
    store, heartbeat = WatchedStore(settings.database_url.get_secret_value()), Heartbeat(settings)
    try:
        await _run_until(stopping, store.open())
        if stopping.is_set():
            return
        _log_database(settings)
        # Leaving the client lets the commands under way finish.
        async with Hosted(Service(store), settings) as client, AsyncExitStack() as background:
            chores = [_keep_beating(heartbeat, client, store, secrets), client.watcher.keep_watching()]
            if file := sqlite_file(settings.url):
                chores.append(keep_clearing(store, file))
                if settings.daily_backups:
                    chores.append(keep_backing_up(file, settings.daily_backups))
            for chore in chores:
                (await background.enter_async_context(_in_background(chore))).add_done_callback(_log_fault)
            with _discord_errors_explained():
                await _run_until(stopping, client.start(token))
    finally:
        heartbeat.stop()
        await store.close()


@asynccontextmanager
async def _in_background(work: Coroutine[None, None, object]) -> AsyncIterator[asyncio.Task[object]]:
    """Run `work` during the block, then cancel it and wait: a read left running would hang the store's closing."""
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        while task.cancel():  # discord.py swallows a cancellation that comes while it reconnects
            await asyncio.wait([task], timeout=1)


def _log_fault(chore: asyncio.Task[object]) -> None:
    if not chore.cancelled():
        log.error("A background task has stopped on a fault; restart the bot.", exc_info=chore.exception())


async def _run_until(stopping: asyncio.Event, work: Coroutine[None, None, None]) -> None:
    """Run `work` until it ends or `stopping` is set."""
    async with _in_background(work) as working, _in_background(stopping.wait()) as stopped:
        await asyncio.wait([working, stopped], return_when=asyncio.FIRST_COMPLETED)
    if not working.cancelled():
        working.result()


def _log_database(settings: Settings) -> None:
    file = sqlite_file(settings.url)
    if file or settings.url.get_backend_name() != "sqlite":
        log.info("Games are kept in %s", file.resolve() if file else settings.url)
    else:
        log.warning("DATABASE_URL names no file, so every game is lost when the bot stops.")


@contextmanager
def _discord_errors_explained() -> Iterator[None]:
    """Turn a failure to connect into a HostError that says what to do."""
    try:
        yield
    except discord.LoginFailure:
        raise HostError(_REJECTED) from None
    except discord.ConnectionClosed as error:
        other = f"Discord closed the connection (code {error.code}); start the bot again."
        raise HostError(_CLOSED_BECAUSE.get(error.code, other)) from None
    except discord.HTTPException as error:
        raise HostError(
            f"Discord answered with error {error.status}; check https://discordstatus.com and any proxy, and try again."
        ) from None
    except aiohttp.ClientConnectorCertificateError:
        raise HostError(
            "Discord's certificate cannot be verified; check this machine's clock and install its CA certificates "
            "(on macOS, run Install Certificates.command in Python's folder)."
        ) from None
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        cause = str(error).partition("\n")[0] or "it timed out"
        raise HostError(f"Discord cannot be reached ({cause}); check this machine's network, and try again.") from None


async def _health_problem(client: Hosted, store: WatchedStore) -> str:
    """What `health` should report, or nothing if all is well."""
    if trouble := await store.trouble():
        return trouble
    return "" if client.connected else "The bot is running but is not connected to Discord; read its log."


async def _keep_beating(heartbeat: Heartbeat, client: Hosted, store: WatchedStore, secrets: Secrets) -> None:
    """Keep the heartbeat fresh. If the database hangs so does this, and `health` reports the silence."""
    written = True
    while True:
        client.connection_changed.clear()
        trouble = secrets.hidden(await _health_problem(client, store))
        try:
            heartbeat.beat(trouble)
            written = True
        except OSError as error:
            if written:
                log.warning("%s cannot be written (%s), so `health` will fail.", heartbeat.file, error.strerror)
            written = False
        with suppress(TimeoutError):
            async with asyncio.timeout(BEAT_SECONDS):
                await client.connection_changed.wait()
