"""Channels that play the game of another. A channel's own game always comes before its link."""

from sqlalchemy import bindparam, delete, exists, insert, literal, select

from bot.store.database import Write
from bot.store.errors import Conflict
from bot.store.records import Link, LinkKind, Stored
from bot.store.store import Store
from bot.store.tables import games, links
from rules.core.scenes import is_open

_LIVE = games.c.revision > 0  # see `deleting`
_LINK = select(links.c.game, links.c.channel, links.c.kind).where(
    links.c.channel == bindparam("channel"),
    exists().where(games.c.game == links.c.game, _LIVE),
    ~exists().where(games.c.game == links.c.channel, _LIVE),
)
_BOARD_CHANNEL = select(
    exists().where(links.c.game == games.c.game, links.c.kind == "link"), games.c.board_channel
).where(games.c.game == bindparam("game"))


async def link_of(store: Store, channel: int) -> Link | None:
    """How a channel belongs to another's game, if it does."""
    if store.cached(channel):
        return None
    game, epoch = store.scene_links.get(channel, (0, 0))
    if (stored := store.cached(game)) and stored.epoch == epoch and is_open(stored.game, channel):
        return Link(game, channel, "scene")  # a scene keeps its link for as long as it is open here
    for row in await store.database.read(_LINK, channel=channel):
        if row.kind == "scene" and (stored := store.cached(row.game)):
            store.scene_links[channel] = row.game, stored.epoch
        return Link(*row)
    return None


async def game_in(store: Store, channel: int) -> int:
    """The id of the game that a channel belongs to, or else its own id."""
    link = await link_of(store, channel)
    return link.game if link else channel


async def linked_channels(store: Store, game: int, kind: LinkKind = "link") -> list[int]:
    """The channels that belong to a game in this way."""
    rows = await store.database.read(select(links.c.channel).where(links.c.game == game, links.c.kind == kind))
    return [channel for (channel,) in rows]


async def all_links(store: Store) -> dict[int, list[int]]:
    """The other channels of every game that has any."""
    found: dict[int, list[int]] = {}
    for game, channel in await store.database.read(select(links.c.game, links.c.channel)):
        found.setdefault(game, []).append(channel)
    return found


async def linked_board(store: Store, game: int) -> tuple[bool, int | None]:
    """Whether a game has linked channels, and the channel of its first scene's board."""
    rows = await store.database.read(_BOARD_CHANNEL, game=game)
    return (bool(rows[0][0]), rows[0][1]) if rows else (False, None)


async def link(store: Store, channel: int, stored: Stored, kind: LinkKind = "link") -> None:
    """Have a channel play this game. Raises Conflict if that has been deleted or replaced since it was read."""
    unchanged = games.c.game == stored.id, games.c.epoch == stored.epoch
    values = select(games.c.game, literal(channel), literal(kind)).where(*unchanged)
    await store.database.write(
        Write(delete(links).where(links.c.channel == channel)),
        Write(
            insert(links).from_select(["game", "channel", "kind"], values).execution_options(preserve_rowcount=True),
            refusal=Conflict,
        ),
    )


async def unlink(store: Store, channel: int) -> None:
    """Remove a channel's link."""
    store.scene_links.pop(channel, None)
    await store.database.write(Write(delete(links).where(links.c.channel == channel)))
