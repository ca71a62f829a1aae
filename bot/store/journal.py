"""Reading a game's journal, and bringing in the log of an export. A commit adds the rows of play."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from functools import partial
from secrets import randbits

from sqlalchemy import ColumnElement, case, func, insert, select

from bot.store import codec, deleting
from bot.store.database import Database, Write
from bot.store.offload import LARGE, offload
from bot.store.records import DAMAGED_ENTRY, ImportedRow, JournalRow, slots
from bot.store.tables import games, journal, snapshots
from rules.core.game import HOME

_PAGE = 200
_SHORT = 8_000  # characters: a longer entry is fetched by itself, and only when its turn comes
_ROWS = select(
    *(column for column in journal.c if column is not journal.c.entry),
    case((func.length(journal.c.entry) <= _SHORT, journal.c.entry)).label("entry"),
)
_ADD = insert(journal)


def _log_of(game: int) -> ColumnElement[int]:
    return select(games.c.log).where(games.c.game == game).scalar_subquery()


class Journal:
    """Every game's journal. Rows come newest first."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def row(self, game: int, revision: int) -> JournalRow | None:
        """The row that was saved at this revision."""
        return await anext(self._rows(game, journal.c.revision == revision), None)

    async def row_of(self, game: int, interaction: int) -> JournalRow | None:
        """The row that this interaction saved, if it saved one."""
        return await anext(self._rows(game, journal.c.interaction == interaction), None)

    def each_step(self, game: int, most: int, dice: bool = True, scene: int = HOME) -> AsyncIterator[JournalRow]:
        """The steps that can be undone in a scene."""
        own = snapshots.c.slot.between(slots(scene)[0], slots(scene)[-1])
        kept = select(snapshots.c.revision).where(snapshots.c.game == game, own)
        return self._rows(game, journal.c.revision.in_(kept), most=most, dice=dice)

    async def steps(self, game: int, most: int, dice: bool = True, scene: int = HOME) -> list[JournalRow]:
        """`each_step`, all at once."""
        return [row async for row in self.each_step(game, most, dice, scene)]

    async def unrevealed(self, game: int, since: int, most: int, scene: int = HOME) -> list[JournalRow]:
        """The secret rolls after revision `since` that can still be revealed, without their dice."""
        waiting = journal.c.revision > since, journal.c.sealed, ~journal.c.undone, journal.c.log + 0 == _log_of(game)
        return [row async for row in self._rows(game, *waiting, journal.c.scene + 0 == scene, most=most, dice=False)]

    async def in_thread(self, game: int, thread: int, since: int) -> list[JournalRow]:
        """The newest rows after revision `since` that were played in a thread before it was a scene."""
        likely = journal.c.revision > max(since, 0), journal.c.entry.contains(f'"thread":{thread}')
        return [row async for row in self._rows(game, *likely, most=_PAGE, dice=False) if row.entry.thread == thread]

    async def history(
        self, game: int, fights: Collection[int] | None = None, dice: bool = True, scene: int | None = None
    ) -> AsyncIterator[JournalRow]:
        """The whole log, or a scene's. With `fights`, only those, less any that an export with no log has replaced."""
        here = journal.c.scene == (scene or HOME)
        if fights is None:
            log = select(journal.c.revision).where(journal.c.game == game, journal.c.log + 0 == _log_of(game))
            log = log if scene is None else log.where(journal.c.scene + 0 == scene)
            async for page in self._database.pages(log, [journal.c.revision], 10 * _PAGE, backwards=True):
                async for row in self._pages(game, [revision for (revision,) in page], dice):
                    yield row
        elif wanted := await self._revisions(game, here, journal.c.fight.in_(fights)):
            # Such an import can take the count of fights back. It then replaces every fight from its own number on.
            earlier = journal.c.fight + 0 < max(fights)  # the sum keeps SQLite from walking every earlier fight
            set_back = await self._revisions(
                game, journal.c.scene + 0 == (scene or HOME), earlier, journal.c.revision > min(wanted)
            )
            replaced_from = max(fights) + 1
            async for row in self._pages(game, {*wanted, *set_back}, dice):
                if row.fight in fights and row.fight < replaced_from:
                    yield row
                if row.entry.imported:
                    replaced_from = min(replaced_from, row.fight)

    async def last_import(self, game: int, epoch: int) -> int | None:
        """The revision of the newest import that had no log. What the journal holds before it is of another game."""
        if (first := await self.row_of(game, epoch)) and first.entry.imported:
            return first.revision
        # It may have come in with a later import's log. The search only spares decoding every row of that.
        likely = await self._revisions(game, journal.c.revision < 0, journal.c.entry.contains('"imported":true'))
        return await anext((row.revision async for row in self._pages(game, likely, False) if row.entry.imported), None)

    async def fight_ends(self, game: int, since: int | None, last: Mapping[int, int]) -> AsyncIterator[JournalRow]:
        """The row that ended each fight of these scenes, up to its number `last`. With `since`, only later ones."""
        ends = select(func.max(journal.c.revision), journal.c.scene, journal.c.fight)
        ends = ends.where(journal.c.game == game, journal.c.log == _log_of(game), ~journal.c.undone)
        ends = ends.where(*([] if since is None else [journal.c.revision > since]))
        found = await self._database.read(ends.group_by(journal.c.scene, journal.c.fight))
        over = [revision for revision, scene, fight in found if fight <= last.get(scene, -1)]
        async for row in self._pages(game, over, dice=False):
            yield row

    async def stage(self, game: int, rows: Sequence[ImportedRow]) -> int:
        """Write an imported log in batches, and return its id. It is unseen until a commit makes it the game's."""
        ((lowest,),) = await self._database.read(select(func.min(journal.c.revision)).where(journal.c.game == game))
        first, log = min(lowest or 0, 0) - len(rows), -(2**62) - randbits(61)  # below every interaction's id
        for batch in deleting.batched(enumerate(rows), lambda numbered: len(numbered[1].entry)):
            places = ({"revision": first + at, "interaction": log - at, **row._asdict()} for at, row in batch)
            await self._database.write(*(Write(_ADD, {"game": game, "log": log, **place}) for place in places))
        return log

    async def sweep(self, game: int) -> None:
        """Delete the rows of any log but the game's own: one that an import replaced, or did not finish."""
        await deleting.delete_rows(self._database, journal, game, journal.c.log != _log_of(game))

    async def _revisions(self, game: int, *conditions: ColumnElement[bool]) -> list[int]:
        query = select(journal.c.revision).where(journal.c.game == game, journal.c.log == _log_of(game), *conditions)
        return [revision for (revision,) in await self._database.read(query)]

    async def _pages(self, game: int, revisions: Collection[int], dice: bool) -> AsyncIterator[JournalRow]:
        # Sorted here, or the database would walk the whole campaign in order instead of using the fights' index.
        newest_first = sorted(revisions, reverse=True)
        for start in range(0, len(revisions), _PAGE):
            page = journal.c.revision.in_(newest_first[start : start + _PAGE])
            async for row in self._rows(game, page, most=_PAGE, dice=dice):
                yield row

    async def _rows(
        self, game: int, *conditions: ColumnElement[bool], most: int = 1, dice: bool = True
    ) -> AsyncIterator[JournalRow]:
        """However large the rows are, few are in memory at once, and other tables get turns."""
        here, unbroken, read = journal.c.game == game, 0, self._database.read
        for row in await read(_ROWS.where(here, *conditions).order_by(journal.c.revision.desc()).limit(most)):
            text = row.entry
            if text is None:
                found = await read(select(journal.c.entry).where(here, journal.c.interaction == row.interaction))
                if not found:
                    return  # the game has been deleted
                text = found[0].entry
            elif (unbroken := unbroken + len(text)) > LARGE:
                unbroken = 0
                await asyncio.sleep(0)
            entry = await offload(
                partial(codec.unless_damaged, game, codec.decode_entry, text, dice), len(text) > LARGE
            )
            entry = entry or DAMAGED_ENTRY
            yield JournalRow(row.revision, row.interaction, row.fight, entry, row.sealed, row.undone, row.scene)
