"""What a host asks of the database as a whole: which games it holds, and whether it can still save."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

from sqlalchemy import URL, Table, Text, delete, func, insert, select, update

from bot.store import codec
from bot.store.backup import existing_file
from bot.store.database import Write
from bot.store.records import JournalEntry
from bot.store.store import Store
from bot.store.tables import games, journal, metadata, questions, snapshots
from rules.errors import RuleError

NOT_DELETED = games.c.revision > 0  # see `deleting`
_NO_GAME = -1


class Place(NamedTuple):
    """Where a game is played. None stands for not known, and a direct message has no server."""

    channel: int
    server: int | None
    in_sight: bool | None


class Listing(NamedTuple):
    """One line of `strikechain games`."""

    place: Place
    size: int  # in characters, with its journal and snapshots
    played: int | None  # Unix time


@asynccontextmanager
async def open_existing(url: URL) -> AsyncIterator[Store]:
    """Open the bot's database. Unlike a start of the bot, this makes no new file."""
    if url.get_backend_name() == "sqlite":
        existing_file(url)
    store = Store(url.render_as_string(hide_password=False))
    try:
        await store.open()
        yield store
    finally:
        await store.close()


async def rows_of(store: Store, table: Table, game: int) -> AsyncIterator[Any]:
    """A game's rows in any table but `games`, read a few at a time, since they may be large."""
    _, *key = table.primary_key
    size = 10 if table in (snapshots, questions) else 200
    async for page in store.database.pages(select(table).where(table.c.game == game), key, size):
        for row in page:
            yield row


def text_columns(table: Table) -> list[str]:
    """The names of the columns that hold documents and names."""
    return [column.name for column in table.c if isinstance(column.type, Text)]


async def probe(store: Store) -> None:
    """Add a row to every table and remove it, in one real commit. Raises StoreError if that fails."""
    writes = []
    for table in metadata.tables.values():
        blank = {column.name: column.type.python_type() for column in table.c} | {"game": _NO_GAME}
        writes += [Write(insert(table), blank), Write(delete(table).where(table.c.game == _NO_GAME))]
    await store.database.write(*writes)


async def places(store: Store) -> list[Place]:
    """Where each game is played."""
    rows = await store.database.read(
        select(games.c.game, games.c.server, games.c.in_sight).where(NOT_DELETED).order_by(games.c.game)
    )
    return [Place(*row) for row in rows]


async def record_place(store: Store, place: Place) -> None:
    """Save a game's server, and whether the bot sees its channel."""
    placing = update(games).where(games.c.game == place.channel).values(server=place.server, in_sight=place.in_sight)
    await store.database.write(Write(placing))


async def listings(store: Store) -> list[Listing]:
    """Every game, the most recently played first."""
    sizes: Counter[int] = Counter()
    for table in metadata.tables.values():
        for name in text_columns(table):
            total = select(table.c.game, func.sum(func.length(table.c[name]))).group_by(table.c.game)
            sizes.update(dict(map(tuple, await store.database.read(total))))
    found = [Listing(one, sizes[one.channel], await _last_played(store, one.channel)) for one in await places(store)]
    return sorted(found, key=lambda listing: listing.played or 0, reverse=True)


async def _last_played(store: Store, game: int) -> int | None:
    newest = select(journal.c.entry).where(journal.c.game == game).order_by(journal.c.revision.desc()).limit(1)
    for (entry,) in await store.database.read(newest):
        with suppress(codec.Damaged, RuleError):
            return codec.decode("entry", JournalEntry, entry).at
    return None
