"""Reading and claiming timers. A commit writes them, as part of its `Change`."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import bindparam, literal_column, select, update

from bot.store import codec
from bot.store.database import Write
from bot.store.errors import Conflict
from bot.store.records import Timer
from bot.store.store import Store
from bot.store.tables import games, timers

_READ = select(timers.c.timer).where(timers.c.game == bindparam("game"), timers.c.scene == bindparam("scene"))
_DUE = _READ.with_only_columns(*timers.c).where(timers.c.due.is_not(None))
# A game with no server is the terminal's. The subquery keeps the database walking the index of `due`.
_SERVER = select(games.c.server).where(games.c.game == timers.c.game).scalar_subquery()
NEXT = select(timers).where(timers.c.due.is_not(None), _SERVER.is_not(None)).order_by(timers.c.due).limit(1)


class Shards(NamedTuple):
    """The shards that a process serves, and how many there are in all."""

    ids: Collection[int]
    total: int


class Due(NamedTuple):
    """A row of the timers, as it was read."""

    game: int
    scene: int
    due: int
    timer: str


def decoded(text: str) -> Timer | None:
    """The timer, or None if it is damaged. The next turn writes a new one."""
    with suppress(codec.Damaged):
        return codec.decode("timer", Timer, text)
    return None


async def timer_of(store: Store, game: int, scene: int) -> Timer | None:
    rows = await store.database.read(_READ, game=game, scene=scene)
    return decoded(rows[0][0]) if rows else None


async def row_of(store: Store, game: int, scene: int) -> Due | None:
    """A scene's row, if anything is due in it."""
    rows = await store.database.read(_DUE, game=game, scene=scene)
    return Due(*rows[0]) if rows else None


async def timers_of(store: Store, game: int) -> dict[int, Timer]:
    """The timers of a game's fights, by their scenes."""
    rows = await store.database.read(select(timers.c.scene, timers.c.timer).where(timers.c.game == game))
    return {scene: timer for scene, text in rows if (timer := decoded(text))}


async def next_due(store: Store, shards: Shards | None = None) -> Due | None:
    """The timer that is due first, in the servers of these shards or in all."""
    query = NEXT
    if shards:
        query = query.where((_SERVER.op(">>")(literal_column("22")) % shards.total).in_(shards.ids))
    return next((Due(*row) for row in await store.database.read(query)), None)


async def claim(store: Store, row: Due, timer: Timer | None) -> None:
    """Replace the timer, or with None stop it. Raises Conflict if play or another process has changed it first."""
    unchanged = (timers.c[name] == value for name, value in row._asdict().items())
    document = codec.encode("timer", Timer, timer) if timer else row.timer
    claiming = update(timers).where(*unchanged).values(due=timer and timer.due, timer=document)
    await store.database.write(Write(claiming, refusal=Conflict))
