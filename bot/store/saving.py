"""The SQL that saves a `Change`. The statements of every action are built once, and given their values by name."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module

from sqlalchemy import Executable, Table, Update, bindparam, delete, func, select, update

from bot.store import codec
from bot.store.database import Write
from bot.store.errors import Conflict, Duplicate
from bot.store.parts import Part
from bot.store.records import UNDO_DEPTH, Asked, Change, Gm, JournalEntry, Timer, slots
from bot.store.tables import games, journal, library, links, parts, questions, snapshots, timers
from rules.core.library import KINDS, Foe

QUESTION_LIFE = 500  # in revisions
# A question may hold a whole file. Beyond the newest, a game keeps only so many characters of the long ones.
LONG_QUESTION, LONG_QUESTIONS = 8_000, 6_000_000

_UPDATE_GAME = update(games).where(
    *(games.c[name] == bindparam(f"old_{name}") for name in ("game", "epoch", "revision"))
)
_FORGET = delete(library).where(*(column == bindparam(column.name) for column in library.primary_key))
_DROP_ANY_LINK = delete(links).where(links.c.channel == bindparam("channel"))
_DROP_LINK = _DROP_ANY_LINK.where(links.c.game == bindparam("game"))
_DROP_PART = delete(parts).where(*(column == bindparam(column.name) for column in parts.primary_key))
_DROP_TIMERS = delete(timers).where(timers.c.game == bindparam("game"))
_DROP_TIMER = _DROP_TIMERS.where(timers.c.scene == bindparam("scene"))


@cache
def _insert(dialect: str, table: Table, overwrite: bool = False) -> Executable:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table).execution_options(preserve_rowcount=True)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    statement: Executable = (
        insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
        if overwrite
        else insert.on_conflict_do_nothing()
    )
    return statement


def writes_for(change: Change, pieces: Sequence[Part], dialect: str) -> Iterator[Write]:
    """The writes that save a change and its changed parts, in the order in which they must run."""
    game = change.after.id
    here = {"game": game, "revision": change.after.revision}
    yield _game_row(change, dialect)
    yield from _parts(change, pieces, dialect)
    if row := change.row:
        values = {"interaction": row.interaction, "fight": row.fight, "sealed": row.sealed, "undone": False}
        values["scene"] = row.scene
        entry = codec.encode("entry", JournalEntry, row.entry)
        yield Write(_insert(dialect, journal), {**here, **values, "log": change.after.log, "entry": entry}, Duplicate)
    if change.replaced:
        yield from (Write(delete(table).where(table.c.game == game)) for table in (snapshots, questions, library))
    if change.replaced and (log := change.after.log) == change.before.log:
        # A log that stays loses its scenes, or those of the import would show it under their numbers.
        yield Write(delete(journal).where(journal.c.game == game, journal.c.log == log, journal.c.scene > 0))
    if steps := change.undone:
        yield Write(delete(snapshots).where(snapshots.c.game == game, snapshots.c.revision.in_(steps)))
        yield Write(update(journal).where(journal.c.game == game, journal.c.revision.in_(steps)).values(undone=True))
    if (revealed := change.revealed) is not None:
        yield Write(update(journal).where(journal.c.game == game, journal.c.revision == revealed).values(sealed=False))
    if snapshot := change.snapshot:
        foes = codec.encode("remembered", dict[str, Foe | None], snapshot.remembered)
        slot = slots(change.after.scene)[change.after.steps % UNDO_DEPTH]
        kept = {"slot": slot, "document": snapshot.document, "remembered": foes, "after": snapshot.after}
        yield Write(_insert(dialect, snapshots, overwrite=True), here | kept)
    yield from _library(change, dialect)
    yield from _timers(change, dialect)
    yield from _links(change, dialect)
    yield from _questions(change, dialect)


def _game_row(change: Change, dialect: str) -> Write:
    """Write the game's own row. Raises Conflict unless it is still at the revision that the change began from."""
    before, after = change.before, change.after
    values = {
        "epoch": after.epoch,
        "revision": after.revision,
        "depth": after.depth,
        "log": after.log,
        "document": after.document,
        "gms": codec.encode("gms", tuple[Gm, ...], after.gms),
        "server": after.server,
    }
    if before.revision == 0:
        return Write(_insert(dialect, games), {"game": after.id, "in_sight": True, **values}, Conflict)
    unchanged = {"old_game": before.id, "old_epoch": before.epoch, "old_revision": before.revision}
    return Write(_UPDATE_GAME, unchanged | values, Conflict)


def ending_steps(game: int, newest: str = "") -> Update:
    """Give each snapshot the game after its step, as scenes need. With none, a step ended where the next began."""
    later = snapshots.alias()
    following = select(later.c.document).where(later.c.game == game, later.c.revision > snapshots.c.revision)
    after = func.coalesce(following.order_by(later.c.revision).limit(1).scalar_subquery(), newest)
    return update(snapshots).where(snapshots.c.game == game, snapshots.c.after == "").values(after=after)


def _parts(change: Change, pieces: Sequence[Part], dialect: str) -> Iterator[Write]:
    before, game = change.before, change.after.id
    if change.afresh:
        yield Write(delete(parts).where(parts.c.game == game))
    elif change.first_scene:
        yield Write(ending_steps(game, before.document))
    for part in pieces:
        place = {"game": game, "kind": part.kind, "key": part.key}
        if part.value is None:
            yield Write(_DROP_PART, place)
        else:
            kept = {"depth": part.depth, "document": part.encoded()}
            yield Write(_insert(dialect, parts, overwrite=True), place | kept)


def _links(change: Change, dialect: str) -> Iterator[Write]:
    for link in change.links:  # one that is to have a link may still have that of a game that is gone
        yield Write(_DROP_ANY_LINK if link.kind else _DROP_LINK, {"channel": link.channel, "game": link.game})
    yield from (Write(_insert(dialect, links), link._asdict(), Conflict) for link in change.links if link.kind)


def _library(change: Change, dialect: str) -> Iterator[Write]:
    for kind, key, entry in change.library.items():
        place = {"game": change.after.id, "kind": KINDS[kind].name, "key": key}
        if entry is None:
            yield Write(_FORGET, place)
        else:
            kept = {"name": entry.name, "document": codec.encode(KINDS[kind].name, kind, entry)}
            yield Write(_insert(dialect, library, overwrite=True), place | kept)


def _timers(change: Change, dialect: str) -> Iterator[Write]:
    """Drop the timers of fights that are over, and save the new ones."""
    game, number = change.after.id, change.after.scene
    if change.replaced:
        yield Write(_DROP_TIMERS, {"game": game})
    elif change.before.at(number).here.fight and not change.after.here.fight:
        yield Write(_DROP_TIMER, {"game": game, "scene": number})
    for scene, timer in change.timers.items():
        values = {"game": game, "scene": scene, "due": timer.due, "timer": codec.encode("timer", Timer, timer)}
        yield Write(_insert(dialect, timers, overwrite=True), values)


def _questions(change: Change, dialect: str) -> Iterator[Write]:
    """Close the question that was answered. A new one drops those that have lapsed, or that leave it no room."""
    if change.answered is None and not change.asked:
        return
    game, revision, asked_at = change.after.id, change.after.revision, questions.c.revision
    drop = delete(questions).where(questions.c.game == game)
    if change.answered is not None:
        yield Write(drop.where(asked_at == change.answered))
    if change.asked:
        document = codec.encode("question", Asked, change.asked)
        yield Write(drop.where(asked_at < revision - QUESTION_LIFE))
        if len(document) > LONG_QUESTION:
            size = func.length(questions.c.question)
            long = select(asked_at, func.sum(size).over(order_by=asked_at.desc()).label("total"))
            totals = long.where(questions.c.game == game, size > LONG_QUESTION).subquery()
            crowding = select(totals.c.revision).where(totals.c.total > LONG_QUESTIONS - len(document))
            yield Write(drop.where(asked_at.in_(crowding)))
        yield Write(_insert(dialect, questions), {"game": game, "revision": revision, "question": document})
