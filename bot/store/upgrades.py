"""How documents of an older format are brought up to date as they are read.

A step works on plain JSON. This is the only code that may read stored names and rendered lines, because old
documents kept some facts nowhere else.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from rules.actions.challenge import is_negotiation
from rules.core.conditions import Condition
from rules.core.damage import Damage, in_order, one_part, read_damage
from rules.core.names import MAX_NAME, fold, unused
from rules.core.power import Power
from rules.dice import parse
from rules.dice.hints import as_range
from rules.dnd4e.conditions import (
    MODIFIERS,
    MORE_ARMOR,
    ONGOING,
    REGEN,
    STATES,
    STRIKES,
    WARDS,
    read_conditions,
    read_effect,
)
from rules.errors import RuleError
from rules.powers.durations import read_duration
from rules.powers.recurring import FAILURES_TO_DIE

Json = dict[str, Any]
Upgrade = Callable[[Json], Json]


def _by_kind(**upgrades: Callable[[Any], Any]) -> Upgrade:
    """One format's step, from a function for each kind of document that changed. A document's key is its kind."""
    return lambda document: {key: upgrades[key](body) if key in upgrades else body for key, body in document.items()}


def _as_then(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """Without what formats 1 and 2 took for a label, such as `armor 2`, `ongoing d4` and `resist slashing`."""
    known = {*STATES, *MODIFIERS, *WARDS, ONGOING, REGEN} - {STRIKES, MORE_ARMOR}
    return tuple(
        replace(one, types=in_order(one.types))
        for one in conditions
        if one.kind in known and not one.dice and (one.kind == ONGOING or one.types == in_order(one.types))
    )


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
            if conditions := _as_then(read_conditions(str(effect.get("name"))[:MAX_NAME])):
                effect["conditions"] = [{**asdict(one), "types": list(one.types)} for one in conditions]
    for challenge in _objects([_field(game, "challenge")]):
        challenge["talking"] = is_negotiation(str(challenge.get("name")))
    return game


def _export_to_2(export: Any) -> Any:
    _game_to_2(_field(export, "game"))
    return export


# Format 2 to 3: a power's damage, traits and effect were text


def _plain(value: object) -> Any:
    return json.loads(json.dumps(value, default=vars))


def _damage(text: str) -> Damage:
    """Stored damage was all of one type, and its label could be anything: `8d6 half`."""
    try:
        dice = parse(text)
    except RuleError:  # in an edited export, whose check will name the place
        return one_part(text)
    return one_part(f"({dice.text})" if as_range(dice.tree) else dice.text, dice.label)


def _power_to_3(power: Json) -> None:
    traits = power.get("traits")
    if isinstance(traits, list):
        written = [re.fullmatch(r"([0-9]{0,9}) ?(.*?) ?([0-9]{0,9})", str(trait), re.DOTALL) for trait in traits]
        power["traits"] = traits = {one[2].lower(): int(one[1] or one[3] or 0) for one in written if one}
    if isinstance(text := power.get("damage"), str) and isinstance(traits, dict | None):
        read = Power(traits=traits or {}).dealing(_damage(text))
        power.update(damage=_plain(read.damage), traits=read.traits)
    until = power.pop("until", None)
    if isinstance(name := power.get("effect"), str):
        effect = read_effect(name[: 4 * MAX_NAME])
        effect = replace(effect, name=name, conditions=_as_then(effect.conditions))
        with suppress(RuleError):  # only in an edited export, where it stopped the power from being used
            effect = replace(effect, duration=read_duration(str(until or "fight")))
        power["effect"] = _plain(effect)


def _sheet_to_3(sheet: Any) -> Any:
    if isinstance(text := _field(sheet, "damage"), str):
        sheet["damage"] = _plain(_damage(text))
    for power in _objects(_field(sheet, "powers")):
        _power_to_3(power)
    return sheet


def _declaration_to_3(declaration: Json) -> None:
    """Same again and /fix read its damage as typed, so that is rewritten as it would be typed now."""
    for power in _objects([declaration.get("power")]):
        if isinstance(declaration.get("damage"), str) and isinstance(power.get("damage"), str):
            declaration["damage"] = str(_damage(power["damage"]))
        _power_to_3(power)


def _death_to_3(combatant: Json) -> None:
    """Three failed death saves were only counted. Whoever has been healed since was brought back, and stays so."""
    health = combatant.get("health")
    if combatant.get("death_saves") != FAILURES_TO_DIE:
        return
    if isinstance(health, dict) and health.get("lost", 0) == health.get("maximum"):
        health.update(dead=True, temporary=0)
    else:
        del combatant["death_saves"]


def _names_to_3(combatants: list[Json]) -> None:
    """Number any foe who shares a character's name, as one could by hiding."""
    party = {fold(str(one.get("name"))) for one in combatants if one.get("side") == "party"}
    for foe in combatants:
        if foe.get("side") == "foes" and fold(str(foe.get("name"))) in party:
            foe["name"] = unused(str(foe.get("group"))[:MAX_NAME], (str(one.get("name")) for one in combatants))


def _game_to_3(game: Any) -> Any:
    if isinstance(game, dict):
        game.pop("fight_name", None)  # an encounter's, which is the GM's secret
    _names_to_3(_objects(_field(game, "combatants")))
    for combatant in _objects(_field(game, "combatants")):
        _death_to_3(combatant)
        _sheet_to_3(combatant.get("sheet"))
        for power in _objects(combatant.get("imported")):
            _power_to_3(power)
    state = _field(game, "state")
    for card in _objects(_field(state, "cards")):
        for power in _objects([seat.get("power") for seat in _objects(card.get("seats"))]):
            _power_to_3(power)
    joined = _field(state, "joined")
    lists = joined.values() if isinstance(joined, dict) else ()
    for declarations in (_field(state, "declared"), _field(state, "previous"), *lists):
        for declaration in _objects(declarations):
            _declaration_to_3(declaration)
    return game


def _export_to_3(export: Any) -> Any:
    _game_to_3(_field(export, "game"))
    for sheet in _objects(_field(export, "remembered")):
        _sheet_to_3(sheet)
    return export


def _remembered_to_3(remembered: Json) -> Json:
    return {key: foe and [foe[0], _sheet_to_3(foe[1])] for key, foe in remembered.items()}


def _request_to_3(text: str) -> str:
    """Upgrade the sheets and powers in a request's options, and damage that is now refused when it is typed."""
    head, brace, rest = text.partition("{")
    if not any(f'"{field}":' in rest for field in ("sheet", "powers", "damage")):
        return text
    options = json.loads(brace + rest)
    _sheet_to_3(options.get("sheet"))
    for preparation in _objects([options.get("old"), options.get("new")]):  # of Take back
        _remembered_to_3(preparation.get("foes", {}))
    for holder in (options, *_objects(_field(options.get("roster", options), "recruits"))):
        for power in _objects(holder.get("powers")):
            _power_to_3(power)
    for holder in _objects([options, options.get("edit")]):
        if isinstance(typed := holder.get("damage"), str):
            try:
                read_damage(typed)
            except RuleError:
                holder["damage"] = str(_damage(typed))
    return head + json.dumps(options, ensure_ascii=False, separators=(",", ":"))


def _entry_to_3(entry: Json) -> Json:
    return entry | {"request": _request_to_3(entry["request"])}


def _question_to_3(question: Json) -> Json:
    return question | {"choices": [[label, _request_to_3(button)] for label, button in question["choices"]]}


# Format 3 to 4: saved rolls left the game for the library, and an export gained its log


def _game_to_4(game: Any) -> Any:
    """The migration to the library has taken its saved rolls. Its fight goes on in whichever threads it is played."""
    if isinstance(game, dict):
        game.pop("rolls", None)
        if isinstance(game.get("fight"), dict):
            game["fight"]["in_every_thread"] = True
    return game


def _export_to_4(export: Any) -> Any:
    if isinstance(game := _field(export, "game"), dict) and "rolls" in game:
        export["rolls"] = game.pop("rolls")
    return export


def _entry_to_4(entry: Json) -> Json:
    return {"damage" if name == "feats" else name: value for name, value in entry.items()}


def _question_to_4(question: Json) -> Json:
    """An import that waits for Replace held its export as text, and now holds the file."""
    for choice in question["choices"]:
        head, brace, rest = choice[1].partition("{")
        if head.endswith(":game.import:") and "document" in (options := json.loads(brace + rest)):
            options["file"] = b64encode(options.pop("document").encode()).decode()
            choice[1] = head + json.dumps(options)
    return question


def _field(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def _objects(values: object) -> list[Json]:
    """The objects in a list or an object. An export may hold anything: it is checked after its upgrade."""
    inner = values.values() if isinstance(values, dict) else values if isinstance(values, list) else ()
    return [value for value in inner if isinstance(value, dict)]


# UPGRADES[n] turns a document of format n into one of format n + 1.
UPGRADES: dict[int, Upgrade] = {
    1: _by_kind(entry=_entry_to_2, game=_game_to_2, export=_export_to_2),
    2: _by_kind(
        entry=_entry_to_3,
        game=_game_to_3,
        export=_export_to_3,
        foe=lambda foe: [foe[0], _sheet_to_3(foe[1])],
        remembered=_remembered_to_3,
        question=_question_to_3,
    ),
    3: _by_kind(entry=_entry_to_4, game=_game_to_4, export=_export_to_4, question=_question_to_4),
}
