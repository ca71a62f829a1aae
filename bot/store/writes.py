"""The SQL statements that save each kind of change. A statement is built once, and given its values by name."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple

from sqlalchemy import Table, UpdateBase, bindparam, delete, update

from bot.store import codec
from bot.store.errors import Conflict, Duplicate
from bot.store.records import UNDO_DEPTH, Asked, Change, Gm, JournalEntry, Timer
from bot.store.tables import encounters, games, journal, questions, remembered, snapshots, timers
from rules.actions.encounters import Encounter
from rules.core.play import Bestiary
from rules.core.sheet import Sheet

QUESTION_LIFE = 500  # in revisions


class Write(NamedTuple):
    """One statement, with its values."""

    statement: UpdateBase
    values: Mapping[str, object]
    refusal: type[Exception] | None = None  # raised if the statement changes no row

    def check(self, rows_changed: int) -> None:
        """Raise the refusal, if there is one and the statement changed no row."""
        if self.refusal and not rows_changed:
            raise self.refusal


@cache
def _insert(dialect: str, table: Table, overwrite: bool = False) -> UpdateBase:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table).execution_options(preserve_rowcount=True)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    statement: UpdateBase = (
        insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
        if overwrite
        else insert.on_conflict_do_nothing()
    )
    return statement


@cache
def _update(table: Table, where: tuple[str, ...], columns: tuple[str, ...]) -> UpdateBase:
    matches = (table.c[name] == bindparam(f"where_{name}") for name in where)
    return update(table).where(*matches).values({name: bindparam(name) for name in columns})


@cache
def _delete(table: Table, where: tuple[str, ...]) -> UpdateBase:
    return delete(table).where(*(table.c[name] == bindparam(name) for name in where))


def _set(table: Table, where: Mapping[str, object], **values: object) -> Write:
    matches = {f"where_{name}": value for name, value in where.items()}
    return Write(_update(table, tuple(where), tuple(values)), matches | values)


def _remove(table: Table, **where: object) -> Write:
    return Write(_delete(table, tuple(where)), where)


_EXPIRE = delete(questions).where(questions.c.game == bindparam("game"), questions.c.revision < bindparam("before"))


def placing_board(game: int, place: tuple[int, int] | None) -> list[Write]:
    """The write that saves where a game's board is."""
    channel, message = place or (None, None)
    return [_set(games, {"game": game}, board_channel=channel, board_message=message)]


def saving(change: Change, dialect: str) -> Iterator[Write]:
    """The writes that save a change, in the order in which they must run."""
    game, revision = change.after.id, change.after.revision
    here = {"game": game, "revision": revision}
    yield _game_row(change, dialect)
    if row := change.row:
        values = {"interaction": row.interaction, "fight": row.fight, "sealed": row.sealed, "undone": False}
        entry = codec.encode("entry", JournalEntry, row.entry)
        yield Write(_insert(dialect, journal), {**here, **values, "entry": entry}, Duplicate)
    if change.replaced:
        yield from (_remove(table, game=game) for table in (snapshots, questions, remembered, encounters))
    for step in change.undone:
        yield _remove(snapshots, game=game, revision=step)
        yield _set(journal, {"game": game, "revision": step}, undone=True)
    if change.revealed is not None:
        yield _set(journal, {"game": game, "revision": change.revealed}, sealed=False)
    if snapshot := change.snapshot:
        kept = {"document": snapshot.document, "remembered": codec.encode("remembered", Bestiary, snapshot.remembered)}
        slot = change.after.depth % UNDO_DEPTH
        yield Write(_insert(dialect, snapshots, overwrite=True), {**here, **kept, "slot": slot})
    for key, foe in change.remembered.items():
        if foe is None:
            yield _remove(remembered, game=game, key=key)
        else:
            known = {"game": game, "key": key, "name": foe[0], "sheet": codec.encode("sheet", Sheet, foe[1])}
            yield Write(_insert(dialect, remembered, overwrite=True), known)
    for step, foes in change.restoring.items():
        yield _set(snapshots, {"game": game, "revision": step}, remembered=codec.encode("remembered", Bestiary, foes))
    for key, one in change.encounters.items():
        if one is None:
            yield _remove(encounters, game=game, key=key)
        else:
            saved = {"game": game, "key": key, "name": one.name, "encounter": codec.encode("encounter", Encounter, one)}
            yield Write(_insert(dialect, encounters, overwrite=True), saved)
    yield from _timing(change, dialect)
    if change.answered is not None:
        yield _remove(questions, game=game, revision=change.answered)
    if change.asked:
        yield Write(_EXPIRE, {"game": game, "before": revision - QUESTION_LIFE})
        yield Write(_insert(dialect, questions), {**here, "question": codec.encode("question", Asked, change.asked)})


def _timing(change: Change, dialect: str) -> Iterator[Write]:
    """Drop the timer of a fight that is over, and save a new one."""
    game, old, fight = change.after.id, change.before.game.fight, change.after.game.fight
    if old and not (fight and fight.number == old.number):
        yield _remove(timers, game=game)
    if fight and (timer := change.timer):
        values = {"game": game, "fight": fight.number, "due": timer.due, "timer": codec.encode("timer", Timer, timer)}
        yield Write(_insert(dialect, timers, overwrite=True), values)


def _game_row(change: Change, dialect: str) -> Write:
    """Write the game's own row. Raises Conflict unless it is still at the revision that the change began from."""
    before, after = change.before, change.after
    values = {
        "epoch": after.epoch,
        "revision": after.revision,
        "depth": after.depth,
        "document": after.document,
        "gms": codec.encode("gms", tuple[Gm, ...], after.gms),
        "server": after.server,
    }
    if before.revision == 0:
        new = {"game": after.id, "board_channel": None, "board_message": None, "in_sight": True, "shared_until": None}
        return Write(_insert(dialect, games), new | values, Conflict)
    unchanged = {"game": before.id, "epoch": before.epoch, "revision": before.revision}
    return _set(games, unchanged, **values)._replace(refusal=Conflict)
