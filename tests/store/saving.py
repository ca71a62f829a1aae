"""Changes to save, and a way past the store to see what it saved."""

from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count

from sqlalchemy import text

from bot.service.invocation import Invocation
from bot.store import codec
from bot.store.engine import postgres_engine, read_url, sqlite_engine
from bot.store.records import Change, JournalEntry, JournalRow, Snapshot
from bot.store.tables import metadata
from rules.core.game import Caller

GAME, OTHER = 2**62 + 1, 2**62 + 2  # as wide as Discord's ids get
ENTRY = JournalEntry(1_700_000_000, Caller(7, "Ana"), "step", "attack:{}", public=(("Ana attacks", "headline"),))
_interactions = count(2**61)


def step(before, entry=ENTRY, interaction=None, fight=1, **change):
    """One undoable action, which leaves its revision in the game's `last_id`."""
    interaction, revision = interaction or next(_interactions), before.revision + 1
    game = replace(before.game, last_id=revision)
    after = replace(
        before,
        game=game,
        document=codec.encode_game(game),
        epoch=before.epoch or interaction,
        revision=revision,
        depth=before.depth + 1,
    )
    row = JournalRow(revision, interaction, fight, entry, sealed=bool(entry.sealed))
    return Change(before, after, row, **{"snapshot": Snapshot(before.document), **change})


async def take(store, game=GAME, **options):
    change = step(await store.load(game), **options)
    await store.commit(change)
    return change


def call(member=7):
    return Invocation(next(_interactions), GAME, member, "Ana")


def said(reply):
    return "\n".join(line.text for line in reply.public.lines + reply.private.lines)


async def history(store, game=GAME, fights=None):
    return [row async for row in store.journal.history(game, fights)]


@asynccontextmanager
async def connected(url):
    url = read_url(url)
    engine = sqlite_engine(url) if url.get_backend_name() == "sqlite" else postgres_engine(url)
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


async def sql(url, statement, **values):
    async with connected(url) as connection:
        result = await connection.execute(text(statement), values)
        return result.all() if result.returns_rows else None


async def contents(url):
    async with connected(url) as connection:
        return {name: set(await connection.execute(table.select())) for name, table in metadata.tables.items()}
