"""Erasing a game or a member, even while the bot runs: `strikechain forget`."""

import re
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from typing import Any

from sqlalchemy import Table, UpdateBase, bindparam, delete, or_, select, update

from bot.store import codec
from bot.store.aliases import Alias, names_in
from bot.store.database import Write
from bot.store.errors import Conflict, StoreError
from bot.store.inventory import NOT_DELETED, rows_of, text_columns
from bot.store.records import Gm, Stored
from bot.store.sqlite import Sqlite
from bot.store.store import Store
from bot.store.tables import games, journal, library, metadata, questions, snapshots
from rules.core.game import Game
from rules.core.names import fold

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


async def erase_member(store: Store, game: int, alias: Alias) -> None:
    """Put the alias in the member's place throughout one game, all or nothing.

    The revision rises, so the running bot drops its cached copy, and an action under way is worked out again.
    """
    rewritten = cache(alias.document)  # which makes a second try quick

    async def rewrite(row: Any) -> None:
        state = {"document": rewritten(row.document), "gms": _gms_without(row.gms, alias)}
        first = _rewrite(games, row, ("game", "epoch", "revision"), revision=row.revision + 1, **state)
        writes = [first._replace(refusal=Conflict)]
        for table in (journal, snapshots, library):
            async for old in rows_of(store, table, game):
                if table is library:
                    name = alias.name(old.name)
                    new = {"key": fold(alias.words(old.key)), "name": name, "document": rewritten(old.document)}
                else:
                    new = {name: rewritten(getattr(old, name)) for name in text_columns(table)}
                if any(value != getattr(old, name) for name, value in new.items()):
                    writes.append(_rewrite(table, old, tuple(key.name for key in table.primary_key), **new))
        async for old in rows_of(store, questions, game):
            if alias.words(old.question) != old.question:
                asked = questions.c.game == game, questions.c.revision == old.revision
                writes.append(Write(delete(questions).where(*asked)))
        await store.database.write(*writes)

    await _despite_play(store, game, rewrite)


def _gms_without(document: str, alias: Alias) -> str:
    """Drop the member from the GMs. The last GM stays, under the alias, or any player could take the GM's secrets."""
    with suppress(codec.Damaged):
        if others := tuple(gm for gm in codec.decode("gms", tuple[Gm, ...], document) if gm.id != alias.member):
            return codec.encode("gms", tuple[Gm, ...], others)
    return alias.document(document)


@cache
def _update(table: Table, where: tuple[str, ...], columns: tuple[str, ...]) -> UpdateBase:
    matches = (table.c[name] == bindparam(f"old_{name}") for name in where)
    return update(table).where(*matches).values({name: bindparam(name) for name in columns})


def _rewrite(table: Table, row: Any, where: tuple[str, ...], **values: object) -> Write:
    return Write(_update(table, where, tuple(values)), {f"old_{name}": getattr(row, name) for name in where} | values)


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
