"""Channels that play the game of another. A channel's own game always comes before its link."""

from sqlalchemy import bindparam, delete, exists, insert, select

from bot.store.errors import Conflict
from bot.store.records import Stored
from bot.store.store import Store
from bot.store.tables import games, links
from bot.store.writes import Write

_LIVE = games.c.revision > bindparam("deleted")
_LINKED_GAME = select(links.c.game).where(
    links.c.channel == bindparam("channel"),
    exists().where(games.c.game == links.c.game, _LIVE),
    ~exists().where(games.c.game == links.c.channel, _LIVE),
)
_BOARD_CHANNEL = select(games.c.board_channel).where(
    games.c.game == bindparam("game"), exists().where(links.c.game == games.c.game)
)
_UNLINK = delete(links).where(links.c.channel == bindparam("channel"))
_LINK = (
    insert(links)
    .from_select(
        ["game", "channel"],
        select(games.c.game, bindparam("channel", type_=links.c.channel.type)).where(
            games.c.game == bindparam("id"), games.c.epoch == bindparam("epoch")
        ),
    )
    .execution_options(preserve_rowcount=True)
)


async def game_in(store: Store, channel: int) -> int:
    """The id of the game that a channel is linked to, or else its own id."""
    if store.cached(channel):
        return channel
    rows = await store.look_up(_LINKED_GAME, channel=channel, deleted=0)
    return int(rows[0][0]) if rows else channel


async def linked_channels(store: Store, game: int) -> list[int]:
    """The channels that play a game, apart from its first."""
    return [channel for (channel,) in await store.read(select(links.c.channel).where(links.c.game == game))]


async def all_links(store: Store) -> dict[int, list[int]]:
    """The linked channels of every game that has any."""
    found: dict[int, list[int]] = {}
    for game, channel in await store.read(select(links.c.game, links.c.channel)):
        found.setdefault(game, []).append(channel)
    return found


async def linked_board(store: Store, game: int) -> tuple[bool, int | None]:
    """Whether a game has links, and if so the channel of its board."""
    rows = await store.look_up(_BOARD_CHANNEL, game=game)
    return (True, rows[0][0]) if rows else (False, None)


async def link(store: Store, channel: int, stored: Stored) -> None:
    """Have a channel play this game. Raises Conflict if that has been deleted or replaced since it was read."""
    values = {"channel": channel, "id": stored.id, "epoch": stored.epoch}
    await store.database.write([Write(_UNLINK, {"channel": channel}), Write(_LINK, values, Conflict)])


async def unlink(store: Store, channel: int) -> None:
    """Remove a channel's link."""
    await store.database.write([Write(_UNLINK, {"channel": channel})])
