"""The database, as the service sees it."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cachetools import LRUCache
from sqlalchemy import bindparam, select, union_all, update

from bot.store import codec, deleting
from bot.store.database import Database, Write
from bot.store.engine import postgres_engine, read_url
from bot.store.errors import Conflict, Duplicate, StoreError, Unconfirmed, failing
from bot.store.journal import Journal
from bot.store.library import Shelves
from bot.store.offload import LARGE, offload
from bot.store.parts import SCENE, assembled, changed
from bot.store.records import LOST_GMS, Asked, Change, Gm, SceneKey, Snapshot, Stored, slots
from bot.store.saving import ending_steps, writes_for
from bot.store.sqlite import Sqlite
from bot.store.tables import games, links, parts, questions, snapshots
from rules.core.game import HOME, Game
from rules.core.library import Foe
from rules.core.scenes import new_number, scene_at
from rules.dice.limits import MAX_DICE

log = logging.getLogger(__name__)

CACHED_GAMES = 100
CACHED_BYTES = 3_000_000  # of their documents; a game takes several times its document in memory
_PART_BYTES = 2000  # of a usual character or scene
_MANY = 50  # foes or parts
_GAME = select(games).where(games.c.game == bindparam("game"))
_PARTS = select(
    parts, select(games.c.revision).where(games.c.game == parts.c.game).scalar_subquery().label("revision")
).where(parts.c.game == bindparam("game"))
_BOARD = select(games.c.board_channel, games.c.board_message).where(games.c.game == bindparam("game"))
_SCENE_BOARDS = select(links.c.channel, links.c.board_message).where(links.c.game == bindparam("game"))


def _room_taken(stored: Stored) -> int:
    game = stored.game
    size = len(stored.document) + (_PART_BYTES * (len(game.order) + len(game.scenes)) if game.scenes else 0)
    size += sum(table.size for held in stored.recalled.values() for table in held.tables.values() if table)
    return min(max(size, CACHED_BYTES // CACHED_GAMES), CACHED_BYTES)


class Store:
    """Games, with their journals, libraries, snapshots and questions, in SQLite or PostgreSQL."""

    def __init__(self, url: str) -> None:
        parsed = read_url(url)
        self.database = Sqlite(parsed) if parsed.get_backend_name() == "sqlite" else Database(postgres_engine(parsed))
        self.journal, self.library = Journal(self.database), Shelves(self.database)
        self._cache: LRUCache[int, Stored] = LRUCache(CACHED_BYTES, _room_taken)
        self.scene_links: LRUCache[int, tuple[int, int]] = LRUCache(10_000)  # a channel's game and epoch, for `link_of`
        self._erasing: dict[int, asyncio.Task[None]] = {}

    async def open(self) -> None:
        """Create or migrate the tables, and finish any deletion that was cut short."""
        with failing("The database cannot be opened ({}); check DATABASE_URL."):
            await self.database.open()
        with suppress(StoreError):  # the game's next load tries again
            for (game,) in await self.database.read(deleting.MARKED):
                await self._finish_deleting(game)

    async def close(self) -> None:
        """Close the database's connections."""
        for task in self._erasing.values():
            task.cancel()
        await asyncio.gather(*self._erasing.values(), return_exceptions=True)
        await self.database.close()

    def cached(self, game: int) -> Stored | None:
        """The game as this process last saw it. If another has changed it since, `commit` raises Conflict."""
        return self._cache.get(game)

    async def load(self, game: int) -> Stored:
        """Read a game. One that was never saved comes back empty, at revision 0."""
        earlier = self._cache.get(game)
        row = next(iter(await self.database.read(_GAME, game=game)), None)
        revision = row.revision if row else 0
        if row and not revision:
            await self._finish_deleting(game)
        known = self._cache.get(game)
        if known and known is not earlier and revision < known.revision:
            return known  # committed while this was reading
        if not (row and revision):
            self._cache.pop(game, None)
            return Stored(game, Game(), codec.encode_game(Game()))
        if known and (known.epoch, known.revision) == (row.epoch, revision):
            return known

        pieces = await self.database.read(_PARTS, game=game)
        if any(piece.revision != revision for piece in pieces):
            return await self.load(game)  # committed between the two reads
        large = sum(len(one.document) for one in (row, *pieces)) > LARGE
        state = await offload(lambda: codec.unless_damaged(game, assembled, row.document, pieces), large)
        if (newer := self._cache.get(game)) and newer is not known and revision <= newer.revision:
            return newer  # committed or loaded while this was decoding
        gms = codec.unless_damaged(game, codec.decode, "gms", tuple[Gm, ...], row.gms)
        self._cache[game] = stored = Stored(
            game,
            state or Game(),
            row.document,
            LOST_GMS if gms is None else gms,
            epoch=row.epoch,
            revision=revision,
            depth=row.depth,
            depths={piece.key: piece.depth for piece in pieces if piece.kind == SCENE and piece.depth},
            log=row.log,
            server=row.server,
            shared_until=row.shared_until or 0,
            damaged=state is None,
        )
        return stored

    async def rows(self, game: int) -> tuple[Any, Sequence[Any]]:
        """A game's own row, if it has one, and those of its parts, all as of one revision."""
        while True:
            row = next(iter(await self.database.read(_GAME, game=game)), None)
            pieces = await self.database.read(_PARTS, game=game)
            if not row or all(piece.revision == row.revision for piece in pieces):
                return row, pieces

    async def commit(self, change: Change) -> None:
        """Save a change, all or nothing. If this raises anything but Unconfirmed, nothing was saved."""
        if change.first_scene and len(change.before.document) > LARGE:  # all at once, they would hold up other tables
            for slot in slots(HOME):
                await self.database.write(Write(ending_steps(change.after.id).where(snapshots.c.slot == slot)))
        pieces = changed(change)
        dice = len(change.row.entry.dice if change.row else ())
        large = len(change.library.foes) + len(pieces) > _MANY or dice > MAX_DICE or bool(change.library.tables)
        writes = await offload(lambda: list(writes_for(change, pieces, self.database.engine.dialect.name)), large)
        try:
            await self.database.write(*writes)
        except Unconfirmed as doubt:
            try:
                await self._commit_again(change, writes)
            except StoreError as error:
                raise doubt from error
        self._cache[change.after.id] = change.after.at(HOME)

    async def _commit_again(self, change: Change, writes: list[Write]) -> None:
        """Retry a commit whose result is unknown. A conflict with the first try means that the first was saved."""
        try:
            await self.database.write(*writes)
        except (Conflict, Duplicate):
            if not change.row:
                raise StoreError("Nothing tells this change from another process's.") from None
            saved = await self.journal.row(change.after.id, change.after.revision)
            if not (saved and saved.interaction == change.row.interaction):
                raise

    async def delete(self, stored: Stored) -> None:
        """Delete a game and all that belongs to it. Raises Conflict if it has changed since `stored` was read."""
        try:
            await self.database.write(deleting.marking(stored))
        finally:
            self._cache.pop(stored.id, None)
        try:
            await self._finish_deleting(stored.id)
            await self.database.reclaim()
        except StoreError as error:
            log.warning("Game %d is deleted, but not yet erased from the disk: %s", stored.id, error)

    async def _finish_deleting(self, game: int) -> None:
        """Erase what is left of a deleted game, or wait for the task that is doing so."""
        if game not in self._erasing:
            self._erasing[game] = asyncio.create_task(deleting.finish(self.database, game))
            self._erasing[game].add_done_callback(lambda _: self._erasing.pop(game))
        await asyncio.shield(self._erasing[game])

    async def scene(self, key: SceneKey, cached: bool = False) -> Stored:
        """A game, at one of its scenes. One that it no longer has comes back empty."""
        stored = (self.cached(key.game) if cached else None) or await self.load(key.game)
        if key.channel == key.game:
            return stored
        return stored.at(scene_at(stored.game, key.channel) or new_number(stored.game))

    async def board(self, key: SceneKey) -> tuple[int, int] | None:
        """The channel and message of a scene's board."""
        query = _BOARD if key.channel == key.game else _SCENE_BOARDS.where(links.c.channel == key.channel)
        channel, message = next(iter(await self.database.read(query, game=key.game)), (None, None))
        return (channel, message) if channel and message else None

    async def boards(self, game: int) -> list[tuple[int, int]]:
        """Those of all of a game's scenes."""
        rows = await self.database.read(union_all(_BOARD, _SCENE_BOARDS), game=game)
        return [(channel, message) for channel, message in rows if channel and message]

    async def set_board(self, key: SceneKey, place: tuple[int, int] | None) -> None:
        """Save the board's channel and message, or forget them. Only the first scene's may be in another channel."""
        channel, message = place or (None, None)
        if key.channel == key.game:
            placing = update(games).where(games.c.game == key.game).values(board_channel=channel, board_message=message)
        else:
            placing = (
                update(links)
                .where(links.c.game == key.game, links.c.channel == key.channel)
                .values(board_message=message)
            )
        await self.database.write(Write(placing))

    async def snapshot(self, game: int, revision: int) -> Snapshot | None:
        """The game before the step at this revision, while that can be undone."""
        query = select(snapshots).where(snapshots.c.game == game, snapshots.c.revision == revision)
        for row in await self.database.read(query):
            foes = codec.unless_damaged(game, codec.decode, "remembered", dict[str, Foe | None], row.remembered)
            return Snapshot(row.document, foes or {}, row.after)
        return None

    async def question(self, game: int, revision: int) -> Asked | None:
        """The question that was asked at this revision, while it is open."""
        query = select(questions.c.question).where(questions.c.game == game, questions.c.revision == revision)
        for (document,) in await self.database.read(query):
            return codec.unless_damaged(game, codec.decode, "question", Asked, document)
        return None
