"""From strikes to damage: armor, the attacker's modifiers, the target's wards and halving, in that order."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.core.damage import Damage, Types, in_order
from rules.core.game import Combatant
from rules.core.power import Power
from rules.dice import Roll
from rules.dnd4e.attacks import damage_types_of
from rules.dnd4e.conditions import ARMOR, DOUBLE, Parts
from rules.dnd4e.wards import changed, own_types, wards_by_part
from rules.systems.strikes.house_rules import DEFAULT_DAMAGE
from rules.systems.strikes.modifiers import Modifiers, armor_of
from rules.systems.strikes.strike import Strike


class Dealt(NamedTuple):
    """Damage, and the steps that led to it from the sum of the strikes."""

    damage: int = 0
    steps: Parts = ()


def damage_of(power: Power) -> Damage:
    return power.damage or DEFAULT_DAMAGE


def part_types(power: Power, modifiers: Modifiers, target: Combatant | None) -> list[Types]:
    """The types of each part of the damage, and then of each extra die. One that has none is like the first part."""
    own = own_types(target) if target else ()
    types = damage_types_of(power, own)
    return types + [in_order(one.types, own) if one.types else types[0] for one in modifiers.dice]


def with_extra(amount: int, extra: int) -> tuple[int, int]:
    """A part's damage with a modifier, and what is left of a penalty for the next part."""
    return max(0, amount + extra), min(0, amount + extra)


def dealt(
    power: Power, modifiers: Modifiers, target: Combatant | None, strikes: Sequence[Strike], extras: Sequence[Roll]
) -> Dealt:
    """What these strikes deal, with the rolls of the modifiers' extra dice."""
    armor = armor_of(target)
    amounts = [sum(each) for each in zip(*(strike.amounts for strike in strikes), strict=True)]
    stopped = sum(min(armor, strike.amounts[0]) for strike in strikes)
    amounts[0] -= stopped
    steps = [(f"{ARMOR} {armor}", -stopped)]
    for one, roll in zip(modifiers.dice, extras, strict=True):
        amounts.append(max(0, roll.total))
        steps.append((one.dice if roll.simple else f"{one.dice}: {roll.working}", amounts[-1]))
    left = modifiers.flat
    for place, amount in enumerate(amounts):
        amounts[place], left = with_extra(amount, left)
    steps += [("effect", modifiers.flat), (DOUBLE, sum(amounts) * modifiers.doubled)]
    amounts = [2 * amount for amount in amounts] if modifiers.doubled else amounts
    wards = (
        wards_by_part(target, zip(amounts, part_types(power, modifiers, target), strict=True), int) if target else ()
    )
    whole = changed(sum(amounts), wards)
    damage = whole // 2 if modifiers.halved_by else whole
    return Dealt(damage, tuple(step for step in (*steps, *wards, (modifiers.halved_by, damage - whole)) if step[1]))
