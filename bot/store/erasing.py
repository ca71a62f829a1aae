"""Erasing a game or a member, even while the bot runs: `strikechain forget`."""

import re
import shutil
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Table, UpdateBase, bindparam, delete, or_, select, update

from bot.store import codec
from bot.store.aliases import Alias, names_in
from bot.store.backup import in_use
from bot.store.engine import BUSY_SECONDS
from bot.store.errors import Conflict, StoreError, failing
from bot.store.records import Gm, Stored
from bot.store.store import Store
from bot.store.tables import encounters, games, journal, metadata, questions, remembered, snapshots
from bot.store.upkeep import NOT_DELETED, read, rows_of, text_columns
from bot.store.writes import Write
from rules.core.game import Game
from rules.core.names import fold

_TRIES = 20
_LARGEST_REWRITE = 100_000_000  # bytes, while the bot runs: its saves wait for the rewrite
_CLOSE_QUESTION = delete(questions).where(
    questions.c.game == bindparam("game"), questions.c.revision == bindparam("revision")
)


async def _despite_play(store: Store, game: int, change: Callable[[Any], Awaitable[None]]) -> None:
    """Call `change` with the game's row, and again whenever the bot has saved the game first."""
    for _ in range(_TRIES):
        with suppress(Conflict):
            for row in await read(store, select(games).where(games.c.game == game, NOT_DELETED)):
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
    for (game,) in await read(store, select(games.c.game)):
        for table in filter(text_columns, metadata.tables.values()):
            columns = [table.c[name] for name in text_columns(table)]
            holding = or_(*(column.contains(str(member)) for column in columns))
            for row in await read(store, select(*columns).where(table.c.game == game, holding)):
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
        for table in (journal, snapshots, remembered, encounters):
            async for old in rows_of(store, table, game):
                if table in (remembered, encounters):
                    document = "sheet" if table is remembered else "encounter"
                    new = {
                        "key": fold(alias.name(old.key)),
                        "name": alias.name(old.name),
                        document: rewritten(getattr(old, document)),
                    }
                else:
                    new = {name: rewritten(getattr(old, name)) for name in text_columns(table)}
                if any(value != getattr(old, name) for name, value in new.items()):
                    writes.append(_rewrite(table, old, tuple(key.name for key in table.primary_key), **new))
        async for old in rows_of(store, questions, game):
            if alias.words(old.question) != old.question:
                writes.append(Write(_CLOSE_QUESTION, {"game": game, "revision": old.revision}))
        await store.database.write(writes)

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


def rewrite_file(file: Path) -> None:
    """Build a SQLite file afresh, which drops any old copy of a row from its unused space, and shrinks it."""
    size = file.stat().st_size
    if shutil.disk_usage(file.parent).free < 3 * size:  # for SQLite's working copy and the write-ahead log
        raise StoreError("the disk has too little room")
    if size > _LARGEST_REWRITE and in_use(file):
        raise StoreError("it is too large to rewrite while the bot runs")
    with failing("{}"), closing(sqlite3.connect(file, timeout=BUSY_SECONDS)) as database:
        database.execute("VACUUM")
