"""Erasing a game or a member, even while the bot runs: `strikechain forget`."""

import re
import shutil
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import cache
from typing import Any

from sqlalchemy import Table, delete, or_, select, update

from bot.store import codec
from bot.store.aliases import Alias, names_in
from bot.store.database import Write
from bot.store.errors import Conflict, StoreError
from bot.store.inventory import NOT_DELETED, rows_of, text_columns
from bot.store.records import Gm, Stored
from bot.store.sqlite import Sqlite
from bot.store.store import Store
from bot.store.tables import games, journal, library, metadata, parts, questions, snapshots
from rules.core.game import Game
from rules.core.library import KINDS, SavedRoll
from rules.errors import RuleError

_TRIES = 20
_LARGEST_REBUILD = 100_000_000  # bytes: the bot's saves wait for it


async def _despite_play(store: Store, game: int, change: Callable[[Any], Awaitable[None]]) -> None:
    """Call `change` with the game's row, and again whenever the bot has saved the game first."""
    for _ in range(_TRIES):
        with suppress(Conflict):
            for row in await store.database.read(select(games).where(games.c.game == game, NOT_DELETED)):
                await change(row)
            return
    raise StoreError(f"The game in channel {game} is being played too fast, and is untouched; run this again.")


async def erase_game(store: Store, game: int) -> None:
    """Delete a game without reading its documents, which may be damaged."""
    await _despite_play(
        store, game, lambda row: store.delete(Stored(game, Game(), "", epoch=row.epoch, revision=row.revision))
    )
    await store.load(game)  # finishes a deletion that failed part way, or raises


async def find_member(store: Store, member: int) -> tuple[list[int], set[str]]:
    """The games that hold this member's id, and the names that they have had there."""
    found, names, whole = set(), set[str](), re.compile(rf"(?<!\d){member}(?!\d)")
    for (game,) in await store.database.read(select(games.c.game)):
        for table in filter(text_columns, metadata.tables.values()):
            columns = [table.c[name] for name in text_columns(table)]
            holding = or_(*(column.contains(str(member)) for column in columns))
            for row in await store.database.read(select(*columns).where(table.c.game == game, holding)):
                for document in filter(whole.search, row):
                    found.add(game)
                    names.update(names_in(document, member))
    return sorted(found), names


async def erase_member(store: Store, game: int, member: int, names: Collection[str]) -> set[str]:
    """Put an alias in the member's place throughout one game, all or nothing. Returns what others named after them.

    The revision rises, so the running bot drops its cached copy, and an action under way is worked out again.
    """
    alias = Alias(member, names)
    surveyed, rewritten = cache(alias.survey), cache(alias.rewrite)  # which makes a second try quick

    async def rewrite(row: Any) -> None:
        tables = parts, snapshots, journal, library
        rows = {table: [old async for old in rows_of(store, table, game)] for table in tables}
        for document in (*(old.document for old in rows[parts]), row.document, row.gms):
            surveyed(document)
        for old in rows[snapshots] + rows[library]:
            surveyed(old.document)
        for old in rows[snapshots]:
            surveyed(old.after)
        for old in rows[journal]:
            surveyed(old.entry)
        state = {"document": rewritten(row.document), "gms": _gms_without(row.gms, alias), "revision": row.revision + 1}
        writes = [write._replace(refusal=Conflict) for write in _update(games, row, **state)]
        for old in rows[parts]:
            writes += _update(parts, old, document=rewritten(old.document))
        for old in rows[snapshots]:
            writes += _update(snapshots, old, document=rewritten(old.document), after=rewritten(old.after))
        for old in rows[journal]:
            writes += _update(journal, old, entry=rewritten(old.entry))
        for old in rows[library]:
            writes += _update(library, old, document=rewritten(old.document), **_roll_renamed(old, alias))
        async for old in rows_of(store, questions, game):
            if str(member) in old.question or alias.words(old.question) != old.question or _holds_file(old.question):
                asked = questions.c.game == game, questions.c.revision == old.revision
                writes.append(Write(delete(questions).where(*asked)))
        await store.database.write(*writes)

    try:
        await _despite_play(store, game, rewrite)
    except RuleError:  # the codec's refusal of a later format
        raise StoreError(f"The game in channel {game} was saved by a newer Strikechain. Upgrade the bot.") from None
    return alias.others


def _holds_file(question: str) -> bool:
    """Whether a question holds an uploaded file, which may name anyone."""
    return ":game.import:" in question or ":roster.ask:" in question


def _roll_renamed(row: Any, alias: Alias) -> dict[str, str]:
    """The new key and name of a row of the library, if it is one of the member's saved rolls."""
    if row.kind != KINDS[SavedRoll].name or not row.key.startswith(f"{alias.member} "):
        return {}
    roll = SavedRoll(alias.id, alias.name(row.name), "")
    return {"key": roll.key, "name": roll.name}


def _gms_without(document: str, alias: Alias) -> str:
    """Drop the member from the GMs. The last GM stays, under the alias, or any player could take the GM's secrets."""
    with suppress(codec.Damaged):
        if others := tuple(gm for gm in codec.decode("gms", tuple[Gm, ...], document) if gm.id != alias.member):
            return codec.encode("gms", tuple[Gm, ...], others)
    return alias.rewrite(document)


def _update(table: Table, row: Any, **values: object) -> list[Write]:
    """The write that gives a row these values, if it needs one. It misses a row that has since been replaced."""
    if all(value == getattr(row, name) for name, value in values.items()):
        return []
    keys = (column for column in table.c if column.primary_key or column.name in ("epoch", "revision"))
    return [Write(update(table).where(*(key == getattr(row, key.name) for key in keys)).values(values))]


async def rebuild(store: Store) -> None:
    """Clear what was erased out of the database's files. Raises StoreError if a SQLite file cannot be rebuilt now."""
    database = store.database
    await database.reclaim()
    if isinstance(database, Sqlite) and (file := database.file):
        size = file.stat().st_size
        if shutil.disk_usage(file.parent).free < 3 * size:  # for SQLite's working copy and the write-ahead log
            raise StoreError("the disk has too little room")
        if size > _LARGEST_REBUILD:
            raise StoreError("it is too large to rebuild while the bot may be running")
        await database.rebuild()
        await database.reclaim()  # the rebuilt file is in the write-ahead log until now
