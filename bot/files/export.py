"""A whole game as versioned JSON, and back."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache
from io import BytesIO
from itertools import accumulate
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import SchemaValidator

from bot.files import MAX_BYTES, MAX_MEGABYTES
from bot.replies.reply import Style
from bot.store import codec
from bot.store.records import ImportedRow, JournalEntry
from rules.core.game import HOME, Combatant, Game
from rules.core.library import KINDS, Encounter, Foe, Library, SavedRoll
from rules.core.limits import MAX_COUNTED, MAX_REMEMBERED_BYTES, within
from rules.core.names import did_you_mean, listed, new_name, quoted
from rules.core.random_table import RandomTable, check_links
from rules.core.sheet import Sheet
from rules.dice.limits import MAX_SIDES
from rules.errors import RuleError, located
from rules.systems import SYSTEMS
from rules.validation import check_distinct, check_game, check_name, check_part

KEY = "export"
_VERSION = re.compile(r"([1-9][0-9]{0,18})(?:\.0)?")
_MOST_ENTRIES = 10_000  # in any list or object, but for the log and its dice
_MOST_VALUES = 12_000_000  # in the whole file, where a list or an object counts as five
_LONGEST_STEP = 64  # of a place, as a refusal quotes it
_LAST_TIME = 2**37  # Unix time, some 4,000 years on
_WORTH_INDENTING = 500_000  # bytes
MAX_UNPACKED = 30 * 2**20
_NEXT_ROW = b",\n      "
_FRAME = 40  # bytes around the log
GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class LogRow:
    """A journal entry, as an export holds it."""

    fight: int
    entry: JournalEntry
    sealed: bool = False
    undone: bool = False
    scene: int = HOME


@dataclass(frozen=True)
class Export:
    """The file's format."""

    game: Game
    remembered: Mapping[str, Sheet] = field(default_factory=dict)  # by name
    from_play: tuple[str, ...] = ()  # those of the remembered that follow play
    encounters: tuple[Encounter, ...] = ()
    rolls: tuple[SavedRoll, ...] = ()
    tables: tuple[RandomTable, ...] = ()
    log: tuple[LogRow, ...] = ()  # oldest first


@dataclass(frozen=True)
class Contents:
    """What an export comes to, once it is checked."""

    game: Game
    library: Library
    log: Sequence[ImportedRow]


class _RowText(bytes):
    """A row of the log, put back into JSON as soon as it is parsed. As objects, a long log would fill the memory."""


def encode_row(row: LogRow) -> bytes:
    """A row of the log, for `write_export`."""
    return codec.adapter(LogRow).dump_json(row, exclude_defaults=True)


def write_export(game: Game, library: Library, log: Sequence[bytes] = ()) -> tuple[bytes, int]:
    """The file, and how many of the log's oldest rows it has no room for. It is gzipped if it is too large as JSON."""
    foes = [foe for foe in library.foes.values() if foe]
    export = Export(
        game,
        {foe.name: foe.sheet for foe in foes},
        tuple(foe.name for foe in foes if foe.from_play),
        tuple(filter(None, library.encounters.values())),
        tuple(filter(None, library.rolls.values())),
        tuple(filter(None, library.tables.values())),
    )
    head = codec.encode(KEY, Export, export).encode()
    if len(head) < _WORTH_INDENTING:
        head = json.dumps(json.loads(head), indent=2, ensure_ascii=False).encode()
    head = head.rsplit(b"}", 2)[0].rstrip()
    sizes = accumulate(len(row) + len(_NEXT_ROW) for row in reversed(log))
    kept = sum(size <= MAX_UNPACKED - len(head) - _FRAME for size in sizes)
    while True:
        data = _joined(list(_pieces(head, log[len(log) - kept :])))
        if len(data) <= MAX_BYTES or not kept:
            return data, len(log) - kept
        kept = kept * 9 // 10


def _pieces(head: bytes, log: Sequence[bytes]) -> Iterator[bytes]:
    yield head
    if log:
        yield b',\n    "log": [\n      ' + log[0]
        for row in log[1:]:
            yield from (_NEXT_ROW, row)
        yield b"\n    ]"
    yield b"\n  }\n}\n"


def _joined(pieces: Sequence[bytes]) -> bytes:
    if sum(map(len, pieces)) <= MAX_BYTES:
        return b"".join(pieces)
    with gzip.open(file := BytesIO(), "wb", compresslevel=6) as packed:
        packed.writelines(pieces)
    return file.getvalue()


def unpacked(data: bytes) -> bytes:
    """The JSON in a gzipped export."""
    try:
        with gzip.open(BytesIO(data)) as packed:
            plain = packed.read(MAX_UNPACKED + 1)
    except (OSError, EOFError, zlib.error):
        raise RuleError("It is damaged or cut short. Export the game again.") from None
    if len(plain) > MAX_UNPACKED:
        raise RuleError(f"It unpacks to over {MAX_UNPACKED // 2**20} MB.")
    return plain


def read_export(text: str) -> Contents:
    """Parse and fully check an uploaded export. A refusal names the place of the fault."""
    body = _body(parse_document(text))
    # The long parts are read piece by piece, so that other threads can run in between.
    rows, sheets = _take(body, "log", list), _take(body, "remembered", dict)
    tables = _take(body, "tables", list)
    export: Export = read_checked(Export, body)
    game = _checked_game(export.game)
    return Contents(
        game, _library(export, sheets, tables, game), [_log_row(row, place, game) for place, row in enumerate(rows)]
    )


def _take(body: Any, name: str, kind: type) -> Any:
    """Take a part out of the export. One of the wrong kind stays, to be refused with the rest."""
    return body.pop(name) if isinstance(body, dict) and isinstance(body.get(name), kind) else kind()


def _checked_game(game: Game) -> Game:
    if game.system not in SYSTEMS:
        raise RuleError(f"game.system: This bot plays {listed(SYSTEMS)}, not {quoted(game.system)}.")
    kind, scenes = SYSTEMS[game.system].state_type | None, {}
    for number, scene in sorted(game.scenes.items()):
        state = read_checked(kind, scene.state, "game", "scenes", str(number), "state")
        scenes[number] = replace(scene, state=state, foes=dict(sorted(scene.foes.items())))
    state = read_checked(kind, game.state, "game", "state")
    # Foes act in the order they came, which is that of their ids, however an editor has sorted the keys.
    game = replace(game, state=state, combatants=dict(sorted(game.combatants.items())), scenes=scenes)
    if codec.size(Combatant, game.combatants.values()) > MAX_BYTES:
        raise RuleError(f"game: Its combatants take over {MAX_MEGABYTES} MB.")
    check_game(game)
    return game


def _library(export: Export, sheets: Mapping[str, object], tables: Sequence[object], game: Game) -> Library:
    kept = (Foe, sheets), (Encounter, export.encounters), (SavedRoll, export.rolls), (RandomTable, tables)
    for kind, entries in kept:
        if len(entries) > KINDS[kind].most:
            raise RuleError(f"It has {len(entries):,} {KINDS[kind].noun}s; the limit is {KINDS[kind].most:,}.")
    with located("remembered"):
        for name in sheets:
            check_name(name)
        check_distinct(list(sheets), "foes")
    if strays := (from_play := set(export.from_play)) - sheets.keys():
        raise RuleError(f"from_play: No remembered foe is called {quoted(min(strays))}.")
    foes = [
        Foe(name, read_checked(Sheet, sheet, "remembered", name), name in from_play) for name, sheet in sheets.items()
    ]
    if codec.size(Foe, foes) > MAX_REMEMBERED_BYTES:
        raise RuleError(f"remembered: They take over {MAX_REMEMBERED_BYTES // 10**6} MB.")
    for foe in foes:
        check_part(foe.sheet, game, f"remembered.{foe.name}")
    _check_encounters(export.encounters)
    for place, roll in enumerate(export.rolls):
        check_part(roll, game, f"rolls.{place}")
    return Library.of([*foes, *export.encounters, *export.rolls, *_checked_tables(tables)])


def _checked_tables(given: Sequence[object]) -> list[RandomTable]:
    tables = [read_checked(RandomTable, one, "tables", str(place)) for place, one in enumerate(given)]
    if codec.size(RandomTable, tables) > MAX_REMEMBERED_BYTES:
        raise RuleError(f"tables: They take over {MAX_REMEMBERED_BYTES // 10**6} MB.")
    for place, table in enumerate(tables):
        with located(f"tables.{place}"):
            table.check()
    with located("tables"):
        check_distinct([table.name for table in tables], "tables")
        check_links({table.key: table for table in tables})
    return tables


def _check_encounters(encounters: tuple[Encounter, ...]) -> None:
    for place, encounter in enumerate(encounters):
        with located(f"encounters.{place}"):
            if new_name(encounter.name, commas=True) != encounter.name:
                raise RuleError("Its name has stray spaces or invisible characters. Remove them.")
            encounter.check()
            for band in encounter.foes:
                check_name(band.name)
            check_distinct([band.name for band in encounter.foes], "foes")
    with located("encounters"):
        check_distinct([encounter.name for encounter in encounters], "encounters")


def _log_row(given: object, place: int, game: Game) -> ImportedRow:
    """A row of the log, checked for whatever /log, /luck and Reveal rely on."""
    row: LogRow = read_checked(LogRow, json.loads(given) if isinstance(given, _RowText) else given, "log", str(place))
    entry = row.entry
    with located(f"log.{place}"):
        within(row.fight, 0, MAX_COUNTED, "fight")
        if row.scene != HOME and row.scene not in game.scenes:
            raise RuleError(f"The game has no scene {row.scene}.")
        within(entry.thread or 0, 0, 2**63 - 1, "thread")
        within(entry.at, 0, _LAST_TIME, "at")
        for die in entry.dice:
            within(die.face, 1, within(die.sides, 1, MAX_SIDES, "A die's sides"), "Its face")
        for _, style in (*entry.public, *entry.sealed, *entry.full):
            if style not in get_args(Style):
                raise RuleError(f"No line has the style {quoted(style)}.")
    return ImportedRow(row.fight, row.sealed, row.undone, codec.encode("entry", JournalEntry, entry), row.scene)


def parse_document(text: str) -> object:
    if text.count(",") + 4 * (text.count("[") + text.count("{")) > _MOST_VALUES:
        raise RuleError("It holds far more than a game can.")
    try:
        document = json.loads(text, object_pairs_hook=_fields)
        for piece in json.JSONEncoder(ensure_ascii=False, default=len).iterencode(document):
            piece.encode()
    except json.JSONDecodeError as error:
        raise RuleError(
            f"Its JSON breaks at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}. "
            "It was cut short or wrongly edited; mend it, or export again."
        ) from None
    except UnicodeEncodeError:
        raise RuleError("Its JSON holds half a character: a \\ud800 to \\udfff escape without its pair.") from None
    except (RecursionError, ValueError):
        raise RuleError("Its JSON is nested too deeply, or holds a number of thousands of digits.") from None
    return document


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any] | _RowText:
    for key, value in pairs:
        if isinstance(value, list | dict) and len(value) > _MOST_ENTRIES and key not in ("log", "dice", "spare"):
            raise RuleError(f"{quoted(key)} has {len(value):,} entries, which is more than a game can hold.")
    if len(found := dict(pairs)) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise RuleError(f"{quoted(repeated)} is given twice between one pair of braces. Keep one.")
    if isinstance(found.get("fight"), int) and isinstance(found.get("entry"), dict):
        return _RowText(json.dumps(found, ensure_ascii=False, default=len).encode())
    return found


def _body(document: object) -> object:
    if not (isinstance(document, dict) and (version := _VERSION.fullmatch(str(document.get("format"))))):
        raise RuleError('It is JSON, but has no format number, as an export does: "format": 1. A roster is a CSV.')
    document["format"] = int(version[1])
    if document["format"] > codec.FORMAT:
        raise RuleError(
            f"It was written by a newer Strikechain; this one reads up to format {codec.FORMAT}. "
            "Ask the host to upgrade the bot."
        )
    if document.keys() != {"format", KEY}:
        raise RuleError(f"An export has format and {KEY} at its top, and this has {listed(map(quoted, document))}.")
    return codec.upgraded(document)[KEY]


def _place(steps: tuple[object, ...]) -> str:
    return ".".join(str(step)[:_LONGEST_STEP] for step in steps) or KEY


def _failing_fast(schema: Any) -> Any:
    """Make a schema stop at its first error. By default pydantic collects them all, which can take gigabytes."""
    if isinstance(schema, list):
        return [_failing_fast(inner) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    fast = {"fail_fast": True} if schema.get("type") in ("tuple", "dict") else {}
    return {key: _failing_fast(inner) for key, inner in schema.items()} | fast


@cache
def _validator(kind: Any) -> SchemaValidator:
    return SchemaValidator(_failing_fast(codec.adapter(kind).core_schema))


def read_checked(kind: Any, given: object, *steps: str) -> Any:
    try:
        value = _validator(kind).validate_python(given)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        cause = "Input should be fields in braces" if first["type"] == "dataclass_type" else first["msg"]
        raise RuleError(f"{_place((*steps, *first['loc']))}: {cause.replace('Input', 'It', 1)}.") from None
    _check_all_read(given, value, *steps)
    return value


def _check_all_read(given: object, read: object, *steps: object) -> None:
    """Refuse two things that pydantic lets through: an unknown field, and true or false given for a number."""
    if isinstance(given, dict) and (is_dataclass(read) or isinstance(read, Mapping)):
        read = {str(key): value for key, value in (read if isinstance(read, Mapping) else vars(read)).items()}
        for key, value in given.items():
            if key not in read:
                raise RuleError(f"{_place(steps)}: It has no field {quoted(key)}. {did_you_mean(key, read)}".strip())
            _check_all_read(value, read[key], *steps, key)
    elif isinstance(given, list) and isinstance(read, list | tuple | frozenset):
        for place, pair in enumerate(zip(given, read, strict=False)):
            _check_all_read(*pair, *steps, place)
    elif isinstance(given, bool) and not isinstance(read, bool):
        raise RuleError(f"{_place(steps)}: It should be a number.")
