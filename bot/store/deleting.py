"""Deleting a game in small transactions, so that other tables save between them and the disk needs no spare room.

The first empties the game's own row and sets its revision to 0, which marks it as deleted. The row goes last. Until
then no new game can be saved under its id, and whoever finds the mark, even after a kill, finishes the work.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from sqlalchemy import ColumnElement, Table, Text, delete, func, literal, select, tuple_, update

from bot.store import codec
from bot.store.database import Database, Write
from bot.store.errors import Conflict
from bot.store.records import Gm, Stored
from bot.store.tables import games, metadata
from rules.core.game import Game

T = TypeVar("T")

BATCH_ROWS = 200
BATCH_BYTES = 250_000
MARKED = select(games.c.game).where(games.c.revision == 0)


def marking(stored: Stored) -> Write:
    """The write that deletes a game as far as anyone can tell. Raises Conflict if the game has changed."""
    unchanged = games.c.game == stored.id, games.c.epoch == stored.epoch, games.c.revision == stored.revision
    emptied = {"document": codec.encode_game(Game()), "gms": codec.encode("gms", tuple[Gm, ...], ())}
    nothing = dict.fromkeys(("board_channel", "board_message", "shared_until"))
    return Write(update(games).where(*unchanged).values(epoch=0, revision=0, **emptied, **nothing), refusal=Conflict)


async def finish(database: Database, game: int) -> None:
    """Delete all that is left of a marked game."""
    # Each batch needs the mark, so that a slow process cannot delete from a new game after another has finished.
    marked = MARKED.where(games.c.game == game).exists()
    for table in metadata.tables.values():
        if table is not games:
            await delete_rows(database, table, game, marked)
    await database.write(Write(delete(games).where(games.c.game == game, games.c.revision == 0)))


async def delete_rows(database: Database, table: Table, game: int, condition: ColumnElement[bool]) -> None:
    """Delete a game's rows that meet the condition, a batch in each transaction."""
    _, *key = table.primary_key
    size = sum((func.length(column) for column in table.c if isinstance(column.type, Text)), literal(0))
    where = table.c.game == game, condition
    async for page in database.pages(select(size, *key).where(*where), key, BATCH_ROWS):
        for batch in batched(page, lambda row: row[0]):
            within = tuple_(*key) >= tuple(batch[0][1:]), tuple_(*key) <= tuple(batch[-1][1:])
            await database.write(Write(delete(table).where(*where, *within)))


def batched(rows: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Split rows into batches that are quick to write."""
    batch, total = [], 0
    for row in rows:
        batch.append(row)
        if (total := total + size(row)) >= BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
