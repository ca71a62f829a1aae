"""Channels that play the game of another. A channel's own game always comes before its link."""

from sqlalchemy import bindparam, delete, exists, insert, literal, select

from bot.store.database import Write
from bot.store.errors import Conflict
from bot.store.records import Stored
from bot.store.store import Store
from bot.store.tables import games, links

_LIVE = games.c.revision > 0  # see `deleting`
_LINKED_GAME = select(links.c.game).where(
    links.c.channel == bindparam("channel"),
    exists().where(games.c.game == links.c.game, _LIVE),
    ~exists().where(games.c.game == links.c.channel, _LIVE),
)
_BOARD_CHANNEL = select(games.c.board_channel).where(
    games.c.game == bindparam("game"), exists().where(links.c.game == games.c.game)
)


async def game_in(store: Store, channel: int) -> int:
    """The id of the game that a channel is linked to, or else its own id."""
    if store.cached(channel):
        return channel
    rows = await store.database.read(_LINKED_GAME, channel=channel)
    return int(rows[0][0]) if rows else channel


async def linked_channels(store: Store, game: int) -> list[int]:
    """The channels that play a game, apart from its first."""
    return [channel for (channel,) in await store.database.read(select(links.c.channel).where(links.c.game == game))]


async def all_links(store: Store) -> dict[int, list[int]]:
    """The linked channels of every game that has any."""
    found: dict[int, list[int]] = {}
    for game, channel in await store.database.read(select(links.c.game, links.c.channel)):
        found.setdefault(game, []).append(channel)
    return found


async def linked_board(store: Store, game: int) -> tuple[bool, int | None]:
    """Whether a game has links, and if so the channel of its board."""
    rows = await store.database.read(_BOARD_CHANNEL, game=game)
    return (True, rows[0][0]) if rows else (False, None)


async def link(store: Store, channel: int, stored: Stored) -> None:
    """Have a channel play this game. Raises Conflict if that has been deleted or replaced since it was read."""
    unchanged = games.c.game == stored.id, games.c.epoch == stored.epoch
    linking = insert(links).from_select(["game", "channel"], select(games.c.game, literal(channel)).where(*unchanged))
    await store.database.write(
        Write(delete(links).where(links.c.channel == channel)),
        Write(linking.execution_options(preserve_rowcount=True), refusal=Conflict),
    )


async def unlink(store: Store, channel: int) -> None:
    """Remove a channel's link."""
    await store.database.write(Write(delete(links).where(links.c.channel == channel)))
