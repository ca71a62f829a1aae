"""4e's conditions: reading them from an effect's name, and what they do to a roll."""

import re
from collections.abc import Sequence

from rules.core.conditions import Condition, PowerEffect
from rules.core.damage import DAMAGE_TYPES, types_in
from rules.core.game import Combatant, Game
from rules.core.names import fold
from rules.core.play import Play
from rules.core.power import Power
from rules.dnd4e.attacks import COMBAT_ADVANTAGE
from rules.dnd4e.stats import DEFENCE_NAMES, DEFENCES

Parts = tuple[tuple[str, int], ...]  # changes to a number, each with its reason

ONGOING, REGEN, MARKED = "ongoing", "regen", "marked"
STATES = (
    *("blinded", "dazed", "helpless", "immobilized", MARKED, "prone", "restrained"),
    *("screwed", "slowed", "stunned", "unconscious", "weakened"),
)
MODIFIERS = ("attack", "defences", *DEFENCES, "damage")
LOSES_TURN = ("stunned", "unconscious")
HELD = ("immobilized", "restrained")
CANNOT_FLANK = ("blinded", "dazed", *LOSES_TURN)
CANNOT_REACT = ("dazed", *LOSES_TURN)
WARDS = frozenset({"resist", "vulnerable", "immune"})
_GRANTS_ADVANTAGE = ("blinded", "dazed", "stunned", "restrained", "helpless", "unconscious")
_SCREWING = ("screwed", "blinded", "helpless", *LOSES_TURN)
SHAKING = (*_SCREWING, "dazed", *HELD)  # those that morale takes note of
_ATTACK_PENALTIES = {"blinded": -5, "prone": -2, "restrained": -2, MARKED: -2}

# What changes damage and turns, which every system has; and all that a system with a d20 and defences acts on.
DAMAGE_CONDITIONS = WARDS | {*LOSES_TURN, "weakened", "damage", ONGOING, REGEN}
D20_CONDITIONS = DAMAGE_CONDITIONS | {*STATES, *MODIFIERS} - {"screwed", "slowed"}
# Those that bear on an attack, by whom they are on.
AS_TARGET = WARDS | {*_GRANTS_ADVANTAGE, "prone", "defences", *DEFENCES}
AS_ATTACKER = frozenset({*_ATTACK_PENALTIES, *CANNOT_FLANK, "attack", "damage", "weakened"})

_SPELLINGS = {
    "blind": "blinded",
    "immobilised": "immobilized",
    "knocked prone": "prone",
    "mark": MARKED,
    "stun": "stunned",
    "hit": "attack",
    "attacks": "attack",
    "defenses": "defences",
    "defence": "defences",
    "defense": "defences",
    "regeneration": REGEN,
    "resists": "resist",
    "resistance": "resist",
    "vulnerability": "vulnerable",
    **DEFENCE_NAMES,
}
_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_NOTE = re.compile(r"[(\[].*?(?:[)\]]|$)")
# "fire and cold" belongs to the amount before it, and a + before a number is its sign.
_SEPARATOR = re.compile(rf"[,/;&]|\+(?!\s*[0-9])|(?=\+\s*[0-9]+ [a-z])|\band\b(?! {_TYPE}\b)")
_SOURCE = re.compile(r"(.*?)(?: (?:by|from) (.+)| (?:until|save ends)\b.*)?")
_AMOUNT = rf"(?:[0-9]{{1,6}}|{_TYPE}|damage|and)"
# Neither `ongoing 1d6` nor `ongoing 5 healing` is that much damage.
_ONGOING = re.compile(rf"(?:{_AMOUNT} )*ongoing(?![a-z])(?!.*(?:(?<![a-z])d[0-9]|\bheal|\bregen)).*")
_WARD = re.compile(
    rf"(resists?|resistance|vulnerable|vulnerability|immune|regen|regeneration)((?: (?:{_AMOUNT}|to|all))*)"
)
_HEDGE = re.compile(
    r"\b(?:immun|resist|ignor|prevent|negat|remov|cure|can'?t|cannot|after|fail)"
    r"|\b(?:not?|never|if|when|while|unless|until|then|was|to|vs|versus|against|on|by|from|are|they|targets?)\b"
)
_SIGNED = r"(?P<amount>[+-] ?[0-9]{1,3})"
_MODIFIED = r"(?:all )?(?P<what>[a-z ]+?)(?: rolls?)?"
_MODIFIER = (
    re.compile(rf"{_SIGNED} ?(?:(?:power )?bonus |penalty )?(?:to |on )?{_MODIFIED}"),
    re.compile(rf"{_MODIFIED} ?{_SIGNED}"),
)


def _condition(text: str, note: str) -> Condition | None:
    if (kind := _SPELLINGS.get(text, text)) in STATES:
        return Condition(kind)
    amount = int(number[0]) if (number := re.search("[0-9]{1,6}", text)) else 0
    if _ONGOING.fullmatch(text):
        return Condition(ONGOING, amount, types_in(f"{text} {note}"))
    if ward := _WARD.fullmatch(text):
        kind, types = _SPELLINGS.get(ward[1], ward[1]), types_in(text)
        whole = bool(types) if kind == "immune" else bool(amount or types)
        return Condition(kind, amount, types) if whole else None
    for pattern in _MODIFIER:
        if (found := pattern.fullmatch(text)) and (kind := _SPELLINGS.get(found["what"], found["what"])) in MODIFIERS:
            return Condition(kind, int(found["amount"].replace(" ", "")))
    return None


def read_conditions(name: str) -> tuple[Condition, ...]:
    """The conditions in `dazed/prone`, `marked by Bryn` or `badly dazed`, but none in `immune to dazed`."""
    return read_effect(name).conditions


def read_effect(name: str) -> PowerEffect:
    """An effect's conditions, and whom its name gives as the marker."""
    marker = ""
    text = fold(name)
    found: list[Condition] = []
    note = " ".join(_NOTE.findall(text))
    for part in _SEPARATOR.split(_NOTE.sub(" ", text)):
        named = _SOURCE.fullmatch(" ".join(part.strip(" .!").split()))
        assert named
        condition = _condition(named[1], note)
        if not condition and found and found[-1].kind in MODIFIERS:  # "+2 ac and reflex"
            condition = _condition(f"{found[-1].amount:+} {named[1]}", note)
        if condition and condition.kind == MARKED:
            marker = named[2] or note.strip("()[]").removeprefix("by ")
        if condition:
            found.append(condition)
        elif " " in named[1]:
            break
    found += _among_words(text, {condition.kind for condition in found})
    return PowerEffect(name, tuple(dict.fromkeys(found)), marker="" if marker in ("me", "you") else marker)


def _among_words(text: str, known: set[str]) -> list[Condition]:
    """The other conditions that a name mentions, as in `burning (ongoing 5)`, up to any word that hedges them."""
    text = _HEDGE.split(text)[0]
    words = ("immobilized" if word == "immobilised" else word for word in re.findall(r"[a-z]+", text))
    found = [Condition(word) for word in words if word in STATES and word != MARKED]
    if ongoing := re.search(r"(?:[0-9]+ )?\bongoing\b[^,;/)]*", text):
        found += filter(None, [_condition(ongoing[0], "")])
    return [condition for condition in found if condition.kind not in known]


def written(condition: Condition) -> str:
    """A condition in its usual words: `ongoing 5 fire`, `+2 attack`."""
    if condition.kind in MODIFIERS:
        return f"{condition.amount:+} {condition.kind}"
    return " ".join(filter(None, (condition.kind, str(condition.amount or ""), " and ".join(condition.types))))


def strongest(combatant: Combatant, kind: str) -> Parts:
    """What modifiers of one kind add. Only the largest bonus counts, and the largest penalty."""
    amounts = [0, *(condition.amount for condition in combatant.conditions(kind))]
    return tuple(("effect", amount) for amount in (max(amounts), min(amounts)) if amount)


def _kinds(combatant: Combatant) -> set[str]:
    return {condition.kind for effect in combatant.effects for condition in effect.conditions}


def turn_lost_to(combatant: Combatant) -> str | None:
    """The condition that costs them their turn, if they are under one."""
    return next((one.kind for one in combatant.conditions(*LOSES_TURN)), None) if combatant.effects else None


def warn_if_held(play: Play, mover: Combatant) -> None:
    """Warn that someone moves who is immobilized or restrained."""
    for condition in mover.conditions(*HELD)[:1]:
        play.warn(f"{mover.name} is {condition.kind}, but moves anyway.", mover)


def grants_advantage(game: Game, target: Combatant, power: Power) -> bool:
    if game.is_surprised(target.side):
        return True
    kinds = _kinds(target)
    return not kinds.isdisjoint(_GRANTS_ADVANTAGE) or ("prone" in kinds and power.reach == "melee")


def advantage(game: Game, target: Combatant | None, power: Power) -> Parts:
    """Combat advantage, which counts once."""
    has = "advantage" in power.traits or (target and grants_advantage(game, target, power))
    return (("advantage", COMBAT_ADVANTAGE),) if has else ()


def attack_changes(game: Game, attacker: Combatant, power: Power, targets: Sequence[int]) -> Parts:
    """What the attacker's own conditions add to an attack roll. `targets` are the ids of all whom the power aims at."""
    if not attacker.effects:
        return ()
    kinds = _kinds(attacker) - {MARKED}
    if power.reach not in ("melee", "ranged"):
        kinds.discard("blinded")
    for mark in attacker.conditions(MARKED):
        marker = game.combatants.get(mark.by)
        if marker and marker.able and marker.id not in targets:
            kinds.add(MARKED)
    penalties = tuple((kind, change) for kind, change in _ATTACK_PENALTIES.items() if kind in kinds)
    return penalties + strongest(attacker, "attack")


def defence_changes(target: Combatant, power: Power, defence: str) -> Parts:
    """What the target's conditions add to this defence."""
    if not target.effects:
        return ()
    kinds, changes = _kinds(target), [*strongest(target, "defences"), *strongest(target, defence)]
    if "prone" in kinds and power.reach == "ranged":
        changes.append(("prone", 2))
    if "unconscious" in kinds:
        changes.append(("unconscious", -5))
    return tuple(changes)


def extra_damage(attacker: Combatant) -> int:
    """What effects such as `+2 damage` add, once an attack."""
    return sum(amount for _, amount in strongest(attacker, "damage"))


def screwed(combatant: Combatant) -> bool:
    """Whether they count as out of the fight for morale."""
    held = combatant.conditions("dazed") and combatant.conditions(*HELD)
    return bool(held or combatant.conditions(*_SCREWING))
