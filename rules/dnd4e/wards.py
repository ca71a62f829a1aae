"""Resistance, vulnerability and immunity, from a sheet or from an effect."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rules.core.conditions import Condition
from rules.core.damage import DAMAGE_TYPES, Types, words_in
from rules.core.game import Combatant
from rules.core.limits import MAX_BONUS
from rules.core.power import Power
from rules.core.vocabulary import Family, Word
from rules.dnd4e.attacks import damage_types_of
from rules.dnd4e.conditions import ANY_TYPE, OTHER_IMMUNITIES, WARDS, Parts, written
from rules.errors import RuleError

USUAL_AMOUNT = 5  # where a sheet gives no number
_SPELLINGS = {
    "resist": ("resists", "resistant to", "resistance to"),
    "vulnerable": ("vulnerable to", "vulnerability", "weak to", "weakness to"),
    "immune": ("immune to", "immunity to", "invulnerable", "invulnerable to"),
}


def _family(kind: str) -> Family:
    """The wards against any word: `resist 3 slashing`, or `resist slashing 3`."""
    head, against = "|".join((*_SPELLINGS[kind], kind)), rf"(?:to )?(?P<kind>{ANY_TYPE})(?: damage)?"
    if kind == "immune":
        return Family(kind, ANY_TYPE, rf"(?:{head}) {against}")
    number = "[+]?[0-9]{1,9}"
    return Family(
        kind, ANY_TYPE, rf"(?:{head}) (?:(?P<number>{number}) )?{against}(?(number)|(?: (?P<later>{number}))?)"
    )


def _word(kind: str, against: str) -> Word:
    spellings = tuple(f"{spelling} {against}" for spelling in _SPELLINGS[kind])
    word = Word(f"{kind} {against}", spellings=spellings, family=_family(kind) if against == "fire" else None)
    return (
        word
        if kind == "immune"
        else replace(word, bounds=(1, MAX_BONUS), written=f"{kind} {{}} {against}", optional=True)
    )


_WORDS = {(kind, against): _word(kind, against) for kind in _SPELLINGS for against in (*DAMAGE_TYPES, "all")}
WARD_STATS = tuple(_WORDS.values())
IDLE_WARDS = tuple(_word("immune", what) for what in OTHER_IMMUNITIES)

_HEAD = "|".join(spelling for kind, spellings in _SPELLINGS.items() for spelling in (kind, *spellings))
_KIND = "|".join((*DAMAGE_TYPES, *OTHER_IMMUNITIES))
_SEVERAL = re.compile(
    rf"\b((?:not? )?(?:{_HEAD})(?: [0-9]+)?) "
    rf"((?:{_KIND})(?:(?:,? and | ?[,/&] ?)(?:{_KIND}))+"
    rf"|{ANY_TYPE}(?:, {ANY_TYPE}){{0,9}}(?:(?:,? and | ?[/&] ?){ANY_TYPE})+)"
    r"(?= ?(?:[,;]|$))"
)
_MULTIPLIED = re.compile(rf"\b(?:{_HEAD})(?: \w+)? (?:[x×] ?[0-9]|[0-9]+ ?[x×%](?!\w))")


def one_ward_each(text: str) -> str:
    """Folded stats, with `immune to poison and fire` put as `immune to poison, immune to fire`."""

    def each(said: re.Match[str]) -> str:
        return ", ".join(f"{said[1]} {kind}" for kind in words_in(said[2]) if kind != "and")

    if _MULTIPLIED.search(text):
        raise RuleError("A resistance or a vulnerability is a flat number, as in vulnerable 5 holy, and no multiplier.")
    return _SEVERAL.sub(each, text)


def own_types(target: Combatant) -> set[str]:
    """The words that are damage types against them, besides the published ones: those that they have a ward for."""
    sheet = target.sheet
    given = (name.partition(" ") for name in (*sheet.stats, *sheet.tags))
    found = {kind for head, _, kind in given if head in WARDS and not (head == "immune" and kind in OTHER_IMMUNITIES)}
    found.update(kind for ward in target.conditions(*WARDS) for kind in ward.types)
    return found.difference(DAMAGE_TYPES, ("all", ""))


def types_against(target: Combatant | None, power: Power) -> list[Types]:
    """The types of each part of the power's damage, as they count against this target."""
    return damage_types_of(power, own_types(target) if target else ())


def _wards(target: Combatant, kind: str, types: tuple[str, ...]) -> list[Condition]:
    """Those of this kind that meet one of these damage types."""
    sheet = target.sheet
    found = [one for one in target.conditions(kind) if not one.types or not set(one.types).isdisjoint(types)]
    for against in (*types, "all"):
        if (name := f"{kind} {against}") in sheet.stats or name in sheet.tags:
            found.append(Condition(kind, sheet.stats.get(name, 0), () if against == "all" else (against,)))
    return found


# The wards that an attack's earlier parts have met, each with what is left of it.
Met = frozenset[tuple[Condition, int]]


def meet_wards(
    target: Combatant, points: int, types: Types, scaled: Callable[[int], int], met: Met = frozenset()
) -> tuple[Parts, Met]:
    """What the target's wards add to one part of an attack. `scaled` turns hit points into the unit of `points`.

    Only the largest resistance counts, and the largest vulnerability, each once an attack. Immunity has to cover every
    type of the part.
    """
    if points <= 0 or not (target.effects or target.sheet.tags or target.sheet.stats):
        return (), met
    immunities = _wards(target, "immune", types)
    if immunities and set(types) <= {kind for one in immunities for kind in one.types or types}:
        return ((written(immunities[0]), -points),), met
    left = dict(met)
    changes = []
    for kind in ("vulnerable", "resist"):
        amounts = {one: left.get(one, scaled(one.amount or USUAL_AMOUNT)) for one in _wards(target, kind, types)}
        if any(amounts.values()):
            ward = max(amounts, key=lambda one: (amounts[one], one.amount))
            change = amounts[ward] if kind == "vulnerable" else -min(points, amounts[ward])
            changes.append((written(ward), change))
            points, left[ward] = points + change, amounts[ward] - abs(change)
    return tuple(changes), frozenset(left.items())


def wards_by_part(target: Combatant, parts: Iterable[tuple[int, Types]], scaled: Callable[[int], int]) -> Parts:
    """What the target's wards add to damage whose parts each have their own points."""
    total = Counter[str]()
    met: Met = frozenset()
    for points, types in parts:
        changes, met = meet_wards(target, points, types, scaled, met)
        total.update(dict(changes))
    return tuple(total.items())


def wards_on_hits(target: Combatant, hits: int, parts: Sequence[Types], scaled: Callable[[int], int]) -> Parts:
    """The same for hits, which belong to no one part. They count as the part that the target is weakest against."""
    each = (meet_wards(target, hits, types, scaled)[0] for types in parts)
    return max(each, key=lambda changes: changed(hits, changes))


def changed(points: int, changes: Parts) -> int:
    """Damage after these changes. It never heals."""
    return max(0, points + sum(change for _, change in changes))
