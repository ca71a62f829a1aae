"""Finding the boards of all games."""

from sqlalchemy import bindparam, select, union_all

from bot.store import codec
from bot.store.records import JournalEntry, SceneKey
from bot.store.store import Store
from bot.store.tables import games, journal, links

_FIRST = select(games.c.game, games.c.game, games.c.board_channel).where(games.c.board_message.is_not(None))
_OTHERS = select(links.c.game, links.c.channel, links.c.channel).where(links.c.board_message.is_not(None))
_NEWEST = (
    select(journal.c.entry).where(journal.c.game == bindparam("game")).order_by(journal.c.revision.desc()).limit(1)
)


async def all_boards(store: Store) -> dict[SceneKey, int]:
    """Each scene that has a board, with the channel that it is in."""
    rows = await store.database.read(union_all(_FIRST, _OTHERS))
    return {SceneKey(game, scene): channel for game, scene, channel in rows}


async def last_played(store: Store, game: int) -> int:
    """The time of a game's newest entry, or 0 if that cannot be told."""
    for (text,) in await store.database.read(_NEWEST, game=game):
        if entry := codec.unless_damaged(game, codec.decode, "entry", JournalEntry, text):
            return entry.at
    return 0
