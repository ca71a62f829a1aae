"""Deleting a game in small transactions, so that other tables save between them and the disk needs no spare room.

The first empties the game's own row and sets its revision to 0, which marks it as deleted. The row goes last. Until
then no new game can be saved under its id, and whoever finds the mark, even after a kill, finishes the work.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any

from sqlalchemy import Column, Executable, Table, Text, bindparam, delete, exists, func, select, update

from bot.store import codec
from bot.store.errors import Conflict
from bot.store.records import Gm, Stored
from bot.store.tables import games, metadata
from bot.store.writes import Write
from rules.core.game import Game

BATCH_ROWS = 200
BATCH_BYTES = 250_000

MARKED = select(games.c.game).where(games.c.revision == 0)
_IS_MARKED = (games.c.game == bindparam("id")) & (games.c.revision == bindparam("marked"))
_UNCHANGED = (
    games.c.game == bindparam("id"),
    games.c.epoch == bindparam("old_epoch"),
    games.c.revision == bindparam("old_revision"),
)
_EMPTIED = ("epoch", "revision", "depth", "document", "gms", "board_channel", "board_message", "shared_until")
_MARK = update(games).where(*_UNCHANGED).values({name: bindparam(name) for name in _EMPTIED})
_UNMARK = delete(games).where(_IS_MARKED)


def _key(table: Table) -> Column[Any]:
    """The column that tells one game's rows apart."""
    return list(table.primary_key)[1]


# Each needs the mark, so that a slow process cannot delete from a new game after another has finished.
_CLEAR_UP_TO = {
    table: delete(table).where(
        table.c.game == bindparam("id"), _key(table) <= bindparam("last"), exists().where(_IS_MARKED)
    )
    for table in metadata.tables.values()
    if table is not games and "game" in table.c
}


def marking(stored: Stored) -> Write:
    """The write that deletes a game as far as anyone can tell. Raises Conflict if the game has changed."""
    emptied = dict.fromkeys(_EMPTIED) | {
        "epoch": 0,
        "revision": 0,
        "depth": 0,
        "document": codec.encode_game(Game()),
        "gms": codec.encode("gms", tuple[Gm, ...], ()),
    }
    return Write(
        _MARK, {"id": stored.id, "old_epoch": stored.epoch, "old_revision": stored.revision, **emptied}, Conflict
    )


async def batches(game: int, read: Callable[[Executable], Awaitable[Sequence[Any]]]) -> AsyncIterator[Write]:
    """The writes that clear a marked game. Commit each before asking for the next."""
    marked = {"id": game, "marked": 0}
    for table, clear in _CLEAR_UP_TO.items():
        lengths = (func.length(column) for column in table.c if isinstance(column.type, Text))
        rest = select(_key(table), *lengths).where(table.c.game == game, MARKED.where(games.c.game == game).exists())
        while rows := await read(rest.order_by(_key(table)).limit(BATCH_ROWS)):
            size = 0
            for key, *sizes in rows:
                size += sum(length or 0 for length in sizes)
                if size >= BATCH_BYTES or key == rows[-1][0]:
                    yield Write(clear, {**marked, "last": key})
                    size = 0
    yield Write(_UNMARK, marked)
