"""How documents of an older format are brought up to date as they are read.

A step works on plain JSON. This is the only code that may read stored names and rendered lines, because old
documents kept some facts nowhere else.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from rules.core.names import MAX_NAME
from rules.dnd4e.conditions import read_conditions
from rules.encounter.challenge import is_negotiation

Json = dict[str, Any]
Upgrade = Callable[[Json], Json]


def _by_kind(**upgrades: Upgrade) -> Upgrade:
    """One format's step, from a function for each kind of document that changed. A document's key is its kind."""
    return lambda document: {key: upgrades[key](body) if key in upgrades else body for key, body in document.items()}


# Format 1 to 2


def _entry_to_2(entry: Json) -> Json:
    """Add the titles, the mark of an import, each damage record's audience, and the secrecy of its dice."""
    public, sealed = entry.get("public", []), entry.get("sealed", [])
    full = entry.get("full") or public
    entry["titles"] = {"table": _title(public), "revealed": _title(sealed), "gm": _title(full)}
    entry["imported"] = entry["request"].startswith("game.import:")
    # A record does not name its target, so one unseen attack hides all of that attacker's records in the entry.
    unseen = [
        record
        for record in entry.get("feats", [])
        if not 0 < _attacks_by(record["attacker"], public) == _attacks_by(record["attacker"], full)
    ]
    for record in unseen:
        record["audience"] = "gm"
    dice = entry.get("dice", [])
    if unseen and not any(secret for *_, secret in dice):
        entry["dice"] = [[*die, True] for *die, _ in dice]
    return entry


def _title(lines: list[list[str]]) -> str:
    headlines = [text for text, style in lines if style == "headline"]
    return (headlines[0] if headlines else lines[0][0]).rstrip(".") if lines else ""


def _attacks_by(attacker: str, lines: list[list[str]]) -> int:
    """How many of the lines announce an attack by this combatant, in the words of release 0.1.0."""
    openings = (f"{attacker} attacks", f"{attacker} deals")
    return sum(style == "headline" and text.startswith(openings) for text, style in lines)


def _game_to_2(game: Any) -> Any:
    """Read each effect's name into conditions, and mark a negotiation."""
    for combatant in _objects(_field(game, "combatants")):
        for effect in _objects(combatant.get("effects")):
            if conditions := read_conditions(str(effect.get("name"))[:MAX_NAME]):
                effect["conditions"] = [{**asdict(one), "types": list(one.types)} for one in conditions]
    for challenge in _objects([_field(game, "challenge")]):
        challenge["talking"] = is_negotiation(str(challenge.get("name")))
    return game


def _export_to_2(export: Any) -> Any:
    _game_to_2(_field(export, "game"))
    return export


def _field(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def _objects(values: object) -> list[Json]:
    """The objects in a list or an object. An export may hold anything: it is checked after its upgrade."""
    inner = values.values() if isinstance(values, dict) else values if isinstance(values, list) else ()
    return [value for value in inner if isinstance(value, dict)]


# UPGRADES[n] turns a document of format n into one of format n + 1.
UPGRADES: dict[int, Upgrade] = {1: _by_kind(entry=_entry_to_2, game=_game_to_2, export=_export_to_2)}
