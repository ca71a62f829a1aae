"""Powers as a roster writes them: `Bite +7 vs AC, 1d6+2`, `Breath (recharge 5): 3d6 fire`."""

import re
from typing import NamedTuple

from bot.files.cells import AVERAGE, DICE
from rules.core import names
from rules.core.damage import Damage, read_damage
from rules.core.limits import MAX_POWERS, modifier
from rules.core.power import ACTIONS, FORCED_MOVES, REACHES, USAGES, Power
from rules.core.vocabulary import MAX_TEXT
from rules.errors import RuleError
from rules.systems import ANY_SYSTEM

_TO_HIT = re.compile(r"(?<!\S)([+-][0-9]{1,4})(?: to hit)?(?!\S)", re.IGNORECASE)
_FLAT = re.compile(r"(?<!\S)[0-9]+(?:-[0-9]+)?(?: (?!attacks?$|uses?$)[a-z ]+)?$", re.IGNORECASE)
_BETWEEN = re.compile(r"[,:()]| (?=recharges? [0-9])", re.IGNORECASE)
_DEFENCE = re.compile(r"\bvs\b", re.IGNORECASE)
# People leave out the comma after the damage, whose label these words would otherwise become.
_TRAITS = (*USAGES, *REACHES, *ACTIONS, *FORCED_MOVES, "at will", "recharges?", "ongoing", "half on miss", "vs")
_TRAIT = re.compile(rf"\b(?:{'|'.join(_TRAITS)})\b", re.IGNORECASE)


class WrittenPower(NamedTuple):
    power: Power
    to_hit: int | None  # in all, whereas a power's bonus is added to its sheet's attack


def entries(cell: str) -> list[str]:
    """What a cell lists, parted by semicolons or on lines of their own."""
    found = [part for part in re.split(r"[;\r\n]+", cell) if part.strip()]
    if len(found) > MAX_POWERS:
        raise RuleError(f"A cell lists at most {MAX_POWERS} entries.")
    return [entry for part in found if (entry := names.tidy(part))]


def read_power(text: str, unnamed: str) -> WrittenPower:
    """A power from its name, damage, attack bonus and traits. It is called `unnamed` if the text gives no name."""
    if len(text) > MAX_TEXT:
        raise RuleError(f"A power is written in at most {MAX_TEXT:,} characters.")
    plain = re.sub("[−–]", "-", re.sub(r"(?i)\bvs\.", "vs", text))
    parts = [part.strip() for part in _BETWEEN.split(AVERAGE.sub(r"\1", plain))]
    damage = _take_damage(parts)
    to_hit = _take_to_hit(parts)
    name, defence = _cut(parts[0], _DEFENCE)
    traits = ANY_SYSTEM.with_traits({}, ",".join([defence, *parts[1:]]))
    if damage is None and to_hit is None and not traits:
        raise RuleError(f"{names.quoted(text)} gives no damage, attack bonus or trait.")
    power = Power(names.new_name(name.strip(" .-") or unnamed), traits=traits)
    return WrittenPower(power.dealing(damage) if damage else power, to_hit)


def _cut(text: str, at: re.Pattern[str]) -> tuple[str, str]:
    """The text before the pattern, and the rest."""
    start = found.start() if (found := at.search(text)) else len(text)
    return text[:start].strip(), text[start:].strip()


def _take_damage(parts: list[str]) -> Damage | None:
    """Remove the first dice from the parts, or else a plain number that is no trait's."""
    dice = any(map(DICE.search, parts))
    for place, part in enumerate(parts):
        before, rest = _cut(part, DICE if dice else _FLAT)
        if rest and (dice or not (place and before) or _TO_HIT.match(before)):
            damage, traits = _cut(rest.rstrip("."), _TRAIT)
            parts[place : place + 1] = before, traits
            return read_damage(re.sub(r"(?i) damage$", "", damage))
    return None


def _take_to_hit(parts: list[str]) -> int | None:
    for place, part in enumerate(parts):
        if found := _TO_HIT.search(part):
            parts[place : place + 1] = part[: found.start()], part[found.end() :]
            return modifier(int(found[1]), "An attack bonus")
    return None
