"""Moving everything to another database, as from SQLite to PostgreSQL: `strikechain copy`."""

from sqlalchemy import delete, insert, select

from bot.store.database import Write
from bot.store.errors import StoreError
from bot.store.inventory import places, rows_of
from bot.store.store import Store
from bot.store.tables import games, metadata

_ROWS_AT_ONCE = 100


async def copy_games(source: Store, target: Store) -> int:
    """Copy every game whole, and return how many there are. The target has no game until it has them all."""
    if await places(target):
        raise StoreError("The other database already has games, and is untouched; name an empty one.")
    rest = [table for table in metadata.tables.values() if table is not games]
    await target.database.write(*(Write(delete(table)) for table in rest))  # left by a copy that was cut short
    before = await source.database.read(select(games).order_by(games.c.game))
    for table in rest:
        adding, writes = insert(table), []
        for game in before:
            async for row in rows_of(source, table, game.game):
                writes.append(Write(adding, row._asdict()))
                if len(writes) == _ROWS_AT_ONCE:
                    await target.database.write(*writes)
                    writes = []
        await target.database.write(*writes)
    if await source.database.read(select(games).order_by(games.c.game)) != before:
        raise StoreError("A game was played meanwhile, so none was copied; stop the bot, and run this again.")
    adding = insert(games)
    await target.database.write(*(Write(adding, game._asdict()) for game in before))
    return len(before)
