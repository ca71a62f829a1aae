"""A whole game as versioned JSON, and back."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import SchemaValidator

from bot.files import MAX_BYTES
from bot.store import codec
from rules.actions.encounters import MAX_ENCOUNTERS, Encounter
from rules.core.game import Game
from rules.core.limits import MAX_REMEMBERED
from rules.core.names import did_you_mean, listed, new_name, quoted
from rules.core.sheet import Sheet
from rules.errors import RuleError, located
from rules.systems import SYSTEMS
from rules.validation import check_distinct, check_game, check_name, check_part

KEY = "export"
_VERSION = re.compile(r"([1-9][0-9]{0,18})(?:\.0)?")
_MOST_ENTRIES = 10_000
_LONGEST_STEP = 64  # of a place, as a refusal quotes it


@dataclass(frozen=True)
class Export:
    game: Game
    remembered: Mapping[str, Sheet] = field(default_factory=dict)  # by name
    encounters: tuple[Encounter, ...] = ()


def encode_export(export: Export) -> str:
    """Each remembered foe is written by itself, so that other threads can run in between."""
    document = codec.encode(KEY, Export, Export(export.game, encounters=export.encounters))
    one_foe = codec.adapter(dict[str, Sheet]).dump_json
    foes = [one_foe({name: sheet}, exclude_defaults=True).decode()[1:-1] for name, sheet in export.remembered.items()]
    return f'{document[:-2]},"remembered":{{{",".join(foes)}}}}}}}' if foes else document


def decode_export(text: str) -> Export:
    """Decode without checking: only for an export that `read_export` has already accepted."""
    export = codec.decode(KEY, Export, text)
    return replace(export, game=codec.with_state(export.game))


def write_export(export: Export) -> bytes:
    """The export as indented JSON, or compact JSON if indenting would make it too large to import."""
    compact = encode_export(export).encode()
    if len(compact) > MAX_BYTES:
        return compact
    spacious = bytearray()
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(
        json.loads(compact, object_hook=codec.give_way)
    ):
        spacious += piece.encode()
        if len(spacious) >= MAX_BYTES:
            return compact
    return bytes(spacious + b"\n")


def read_export(text: str) -> Export:
    """Parse and fully check an uploaded export. A refusal names the place of the fault."""
    body = _body(_parsed(text))
    export: Export = _typed(Export, body)
    if export.game.system not in SYSTEMS:
        raise RuleError(f"game.system: This bot plays {listed(SYSTEMS)}, not {quoted(export.game.system)}.")
    state = _typed(SYSTEMS[export.game.system].state_type | None, export.game.state, "game", "state")
    # Foes act in the order they came, which is that of their ids, however an editor has sorted the keys.
    combatants = dict(sorted(export.game.combatants.items()))
    export = replace(export, game=replace(export.game, state=state, combatants=combatants))
    _check_all_read(body, export)
    if len(export.remembered) > MAX_REMEMBERED:
        raise RuleError(f"It remembers {len(export.remembered):,} foes; the limit is {MAX_REMEMBERED:,}.")
    check_game(export.game)
    with located("remembered"):
        for name in export.remembered:
            check_name(name)
        check_distinct(list(export.remembered), "foes")
    for name, sheet in export.remembered.items():
        check_part(sheet, export.game, f"remembered.{name}")
    _check_encounters(export.encounters)
    return export


def _check_encounters(encounters: tuple[Encounter, ...]) -> None:
    if len(encounters) > MAX_ENCOUNTERS:
        raise RuleError(f"It has {len(encounters):,} encounters; the limit is {MAX_ENCOUNTERS}.")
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


def _parsed(text: str) -> object:
    try:
        document = json.loads(text, object_pairs_hook=_fields)
        for piece in json.JSONEncoder(ensure_ascii=False).iterencode(document):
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


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, value in pairs:
        if isinstance(value, list | dict) and len(value) > _MOST_ENTRIES:
            raise RuleError(f"{quoted(key)} has {len(value):,} entries, which is more than a game can hold.")
    if len(found := dict(pairs)) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise RuleError(f"{quoted(repeated)} is given twice between one pair of braces. Keep one.")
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


def _typed(kind: Any, value: object, *steps: str) -> Any:
    try:
        return SchemaValidator(_failing_fast(codec.interruptible(codec.adapter(kind).core_schema))).validate_python(
            value
        )
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        cause = "Input should be fields in braces" if first["type"] == "dataclass_type" else first["msg"]
        raise RuleError(f"{_place((*steps, *first['loc']))}: {cause.replace('Input', 'It', 1)}.") from None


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
