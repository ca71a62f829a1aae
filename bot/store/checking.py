"""Reading all that is stored, to find what is damaged: `strikechain check`."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Table, text

from bot.store import codec
from bot.store.errors import RESTORE, StoreError
from bot.store.inventory import rows_of
from bot.store.parts import assembled, decode_part
from bot.store.records import Asked, Gm
from bot.store.store import Store
from bot.store.tables import journal, library, parts, questions, snapshots
from rules.core.game import Game
from rules.core.library import KINDS, Foe
from rules.core.random_table import RandomTable
from rules.core.sheet import Sheet
from rules.errors import RuleError
from rules.validation import check_game, check_part

_KINDS = {kind.name: entry for entry, kind in KINDS.items()}
_NAMED = {
    journal: ("Entry {0.revision} of its log", "The game plays on without it; only a backup can bring it back."),
    snapshots: ("Its snapshot before step {0.revision}", "/undo cannot go back that far; further play replaces it."),
    questions: ("Its question {0.revision}", "Whoever was asked can use their command again."),
    parts: ("Its {0.kind} {0.key}", "Its GM can use any command there and press Restore."),
    library: ("The {0.kind} {0.name!r} in its library", "Saving one of that name again replaces it."),
}


async def file_damage(store: Store) -> str | None:
    """What SQLite's own integrity check finds, with the cure."""
    if store.database.engine.dialect.name != "sqlite":
        return None
    try:
        found = (await store.database.read(text("PRAGMA integrity_check(1)")))[0][0]
    except StoreError as error:
        return str(error)
    return None if found == "ok" else f"The database file is damaged ({found.splitlines()[-1]}); {RESTORE}."


async def game_damage(store: Store, game: int) -> AsyncIterator[str]:
    """Each thing that is wrong with one game, with its cure."""
    try:
        good_snapshot = False
        for table, (name, cure) in _NAMED.items():
            async for row in rows_of(store, table, game):
                if not _readable(table, row):
                    yield f"{name.format(row)} cannot be read. {cure}"
                elif table is snapshots:
                    good_snapshot = True
        row, pieces = await store.rows(game)
        if row:
            for damage in (_gms_damage(row.gms), _state_damage(row.document, pieces, good_snapshot)):
                if damage:
                    yield damage
    except StoreError as error:
        yield str(error)
    except RuleError:  # the codec's refusal of a later format
        yield "It was saved by a newer Strikechain. Upgrade the bot."


def _readable(table: Table, row: Any) -> bool:
    try:
        if table is journal:
            codec.decode_entry(row.entry)
        elif table is snapshots:
            codec.decode("remembered", dict[str, Foe | None], row.remembered)
            (codec.decode_partial if row.after else codec.decode_game)(row.document)
            codec.decode_partial(row.after or row.document)
        elif table is parts:
            decode_part(row)
        elif table is questions:
            codec.decode("question", Asked, row.question)
        elif isinstance(entry := codec.decode(row.kind, _KINDS[row.kind], row.document), Foe):
            return _sound(entry.sheet)
        elif isinstance(entry, RandomTable):
            return _sound(entry)
    except (codec.Damaged, KeyError):
        return False
    return True


def _sound(kept: Sheet | RandomTable) -> bool:
    """Whether an export that held this would import."""
    with suppress(RuleError):
        if isinstance(kept, RandomTable):
            kept.check()
        else:
            check_part(kept, Game(), "sheet")
        return True
    return False


def _gms_damage(document: str) -> str | None:
    try:
        codec.decode("gms", tuple[Gm, ...], document)
    except codec.Damaged:
        return "Its list of GMs cannot be read. A member with Manage Server can name them again with /game gm."
    return None


def _state_damage(document: str, pieces: Sequence[Any], good_snapshot: bool) -> str | None:
    try:
        game = assembled(document, pieces)
    except codec.Damaged:
        cure = (
            "Its GM can use any command there and press Restore, which goes back to the newest good snapshot."
            if good_snapshot
            else "It has no good snapshot; its GM can use /game import or /game delete."
        )
        return f"Its state cannot be read. {cure}"
    try:
        check_game(game)
    except RuleError as error:
        return f"It breaks a rule, at {error} Its GM can /undo, or export it, correct that and import it."
    return None
