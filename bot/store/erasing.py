"""Erasing a game or a member, even while the bot runs: `strikechain forget`."""

import re
import shutil
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from math import inf
from typing import Any, TypeVar

from sqlalchemy import Table, UpdateBase, bindparam, delete, or_, select, update

from bot.store import codec
from bot.store.aliases import Alias
from bot.store.database import Write
from bot.store.deleting import BATCH_ROWS, batched
from bot.store.errors import Conflict, StoreError
from bot.store.inventory import NOT_DELETED, rows_of, text_columns
from bot.store.namesakes import Namesakes, is_short, members_in
from bot.store.records import Gm, JournalEntry, Stored
from bot.store.sqlite import Sqlite
from bot.store.store import Store
from bot.store.tables import games, journal, library, metadata, questions, snapshots
from rules.core.game import Game
from rules.core.library import KINDS, Entry, Foe, SavedRoll
from rules.errors import RuleError

T = TypeVar("T")

_KINDS = {kind.name: entry for entry, kind in KINDS.items()}
_POINTING = re.compile(r'"(?:named|marker)\\"')  # in a button: a power's effect that names a combatant
_TRIES = 20
_LARGEST_REBUILD = 100_000_000  # bytes: the bot's saves wait for it


async def _despite_play(store: Store, game: int, change: Callable[[Any], Awaitable[None]]) -> None:
    """Call `change` with the game's row, and again whenever the bot has saved the game first."""
    for _ in range(_TRIES):
        with suppress(Conflict):
            for row in await store.database.read(select(games).where(games.c.game == game, NOT_DELETED)):
                await change(row)
            return
    raise StoreError(f"The game in channel {game} is being played too fast to finish this; run it again.")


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
                    names.update(name for one, name in members_in(document) if one == member)
    return sorted(found), names


async def erase_member(store: Store, game: int, member: int, names: Collection[str]) -> set[str]:
    """Put an alias in the member's place throughout one game. Returns what others have named that holds their name.

    Most of the journal is rewritten in batches, so that other tables save in between. The game goes last, in one
    transaction with all that must agree with it. Its revision rises, so the running bot drops its cached copy.
    """
    known = Namesakes(member, names)
    try:
        last, taken = await _survey(store, game, known)
    except RuleError:  # the codec's refusal of a later format
        raise StoreError(f"The game in channel {game} was saved by a newer Strikechain. Upgrade the bot.") from None
    alias, done, entries = Alias(known, taken), set[int](), select(journal).where(journal.c.game == game)
    async for page in store.database.pages(entries, [journal.c.revision], BATCH_ROWS):
        for batch in batched((row for row in page if row.revision not in last), lambda row: len(row.entry)):
            if writes := [write for row in batch for write in _rewrite(journal, row, entry=_entry(alias, row))]:
                await store.database.write(*writes)
            done.update(row.interaction for row in batch)
    await _despite_play(store, game, partial(_finish, store, alias, done, cache(partial(_game, alias))))
    return {name for name in known.written if known.is_shared(name) and not is_short(name)}


async def _survey(store: Store, game: int, known: Namesakes) -> tuple[set[int], str]:
    """Show `known` all of the game. Returns the revisions of the entries to rewrite last, and the game's document.

    Those are the steps, which /fix plays again on their snapshots; and an entry for each of the member's names,
    so that a second run after a kill still knows them all.
    """
    steps, named, document = set(), dict[str, int](), ""
    for row in await store.database.read(select(games).where(games.c.game == game)):
        known.see_members(row.gms)
        known.see_game(_read(codec.decode_game, document := row.document) or Game(), inf)
    async for row in rows_of(store, snapshots, game):
        steps.add(row.revision)
        known.see_game(_read(codec.decode_game, row.document) or Game(), row.revision - 0.5)
    async for row in rows_of(store, library, game):
        if kept := _read_kept(row):
            known.see_kept(kept)
    async for row in rows_of(store, journal, game):
        known.see_members(row.entry)
        named |= {name: row.revision for one, name in members_in(row.entry) if one == known.member}
        if entry := _read(partial(codec.decode_entry, dice=False), row.entry):
            known.see_entry(entry, row.revision)
    return steps | set(named.values()), document


async def _finish(store: Store, alias: Alias, done: set[int], rewritten: Callable[[str], str], row: Any) -> None:
    """Rewrite the game's row, its snapshots and library, and the entries whose interactions are not `done`."""
    read, game, before = store.database.read, row.game, {}
    now = _read(codec.decode_game, row.document) or Game()
    state = {"document": rewritten(row.document), "gms": _gms_without(row.gms, alias), "revision": row.revision + 1}
    writes = [write._replace(refusal=Conflict) for write in _rewrite(games, row, **state)]
    async for old in rows_of(store, snapshots, game):
        before[old.revision], foes = old.document, _remembered(alias, old.remembered, now)
        writes += _rewrite(snapshots, old, document=rewritten(old.document), remembered=foes)
    entries = select(journal).where(journal.c.game == game)
    for revision, interaction in await read(entries.with_only_columns(journal.c.revision, journal.c.interaction)):
        for old in () if interaction in done else await read(entries.where(journal.c.revision == revision)):
            writes += _rewrite(journal, old, entry=_entry(alias, old, before.get(revision)))
    async for old in rows_of(store, library, game):
        writes += _rewrite(library, old, **_kept(alias, old, now))
    drop = delete(questions).where(questions.c.game == game)
    async for old in rows_of(store, questions, game):
        if _must_go(old.question, alias):
            writes.append(Write(drop.where(questions.c.revision == old.revision)))
    await store.database.write(*writes)


def _read(decode: Callable[[str], T], document: str) -> T | None:
    with suppress(codec.Damaged):
        return decode(document)
    return None


def _game(alias: Alias, document: str) -> str:
    if (game := _read(codec.decode_game, document)) is None:
        return alias.damaged(document)
    return alias.ids(document if (changed := alias.game(game)) == game else codec.encode_game(changed))


def _entry(alias: Alias, row: Any, before: str | None = None) -> str:
    if (entry := _read(codec.decode_entry, row.entry)) is None:
        return alias.damaged(row.entry)
    changed = alias.entry(entry, row.revision, _read(codec.decode_game, before) if before else None)
    return alias.ids(row.entry if changed == entry else codec.encode("entry", JournalEntry, changed))


def _read_kept(row: Any) -> Entry | None:
    return _read(partial(codec.decode, row.kind, _KINDS[row.kind]), row.document) if row.kind in _KINDS else None


def _kept(alias: Alias, row: Any, game: Game) -> dict[str, str]:
    """What changes in a row of the library."""
    old = _read_kept(row)
    if _KINDS.get(row.kind) is SavedRoll and row.key.startswith(f"{alias.member} "):
        roll = alias.roll(old if isinstance(old, SavedRoll) else SavedRoll(alias.member, row.name, ""))
        document = codec.encode(row.kind, SavedRoll, roll) if old else alias.damaged(row.document)
        return {"key": roll.key, "name": roll.name, "document": document}
    if isinstance(old, Foe) and (foe := alias.foe(old, game)) != old:
        return {"document": codec.encode(row.kind, Foe, foe)}
    return {}


def _remembered(alias: Alias, document: str, game: Game) -> str:
    kind = dict[str, Foe | None]
    old = _read(partial(codec.decode, "remembered", kind), document) or {}
    new = {key: foe and alias.foe(foe, game) for key, foe in old.items()}
    return document if new == old else codec.encode("remembered", kind, new)


def _gms_without(document: str, alias: Alias) -> str:
    """Drop the member from the GMs. The last GM stays, under the alias, or any player could take the GM's secrets."""
    if (gms := _read(partial(codec.decode, "gms", tuple[Gm, ...]), document)) is None:
        return alias.damaged(document)
    others = tuple(gm for gm in gms if gm.id != alias.member)
    last = tuple(replace(gm, id=alias.id, name=alias.alias_for(gm.name)) for gm in gms if gm.id == alias.member)
    return codec.encode("gms", tuple[Gm, ...], others or last)


def _must_go(question: str, alias: Alias) -> bool:
    """Whether a question may hold the member, as any file may. Another's Take back holds what stays anyway."""
    if ":prepare.back:" in question and not _POINTING.search(question):
        return alias.ids(question) != question
    return ":game.import:" in question or ":roster.ask:" in question or alias.damaged(question) != question


@cache
def _update(table: Table, where: tuple[str, ...], columns: tuple[str, ...]) -> UpdateBase:
    matches = (table.c[name] == bindparam(f"old_{name}") for name in where)
    return update(table).where(*matches).values({name: bindparam(name) for name in columns})


def _rewrite(table: Table, row: Any, **values: object) -> list[Write]:
    """The write that gives a row these values, if it needs one. It misses a row that has since been replaced."""
    if all(value == getattr(row, name) for name, value in values.items()):
        return []
    where = tuple(one.name for one in table.c if one.primary_key or one.name in ("epoch", "revision", "interaction"))
    return [Write(_update(table, where, tuple(values)), {f"old_{name}": getattr(row, name) for name in where} | values)]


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
