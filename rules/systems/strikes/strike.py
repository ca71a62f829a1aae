"""Rolling strikes: the table, the crit chain and the Critical Miss."""

from dataclasses import dataclass

from rules.core.damage import Damage
from rules.dice import Dice, Roll, parse
from rules.systems.strikes.house_rules import HouseRules
from rules.systems.strikes.modifiers import Modifiers
from rules.systems.strikes.roll_table import Entry


@dataclass(frozen=True)
class Strike:
    rolls: tuple[Roll, ...]  # one for each part of the damage
    critical: bool
    chain: int | None  # the chain die rolled before it
    amounts: tuple[int, ...]  # what each part deals

    @property
    def damage(self) -> int:
        return sum(self.amounts)


@dataclass(frozen=True)
class Flurry:
    """The strikes that one attack roll gave."""

    face: int
    faces: tuple[int, ...]  # two, with advantage or disadvantage
    strikes: tuple[Strike, ...]  # empty for a power that deals no damage
    count: int
    extras: tuple[Roll, ...] = ()  # one for each of `Modifiers.dice`

    @property
    def damage(self) -> int:
        return sum(strike.damage for strike in self.strikes)

    @property
    def crits(self) -> int:
        return sum(strike.critical for strike in self.strikes)


@dataclass(frozen=True)
class MissCheck:
    """The second die, which decides whether a miss is a Critical Miss."""

    face: int
    critical: bool


def attack_dice(dice: Dice, rules: HouseRules, modifiers: Modifiers, seat: int = 1) -> tuple[int, ...]:
    """Roll the attack die, or two. `seat` labels this attacker's dice, so a /fix leaves the others' alone."""
    first = dice.roll(rules.die, "attack")
    return (first, dice.roll(rules.die, f"advantage {seat}")) if modifiers.edge else (first,)


def roll_strikes(
    entry: Entry, damage: Damage, dice: Dice, rules: HouseRules, modifiers: Modifiers, maximum: bool, seat: int
) -> tuple[tuple[Strike, ...], tuple[Roll, ...]]:
    """Roll the strikes of a row, and then any extra dice."""
    strikes: list[Strike] = []
    critical, expressions = entry.critical, [part.expression for part in damage.parts]
    while len(strikes) < entry.strikes:
        chain = dice.roll(rules.die, f"chain {seat}") if critical and strikes else None
        critical = critical and (chain is None or chain >= rules.sweet_spot)
        rolls = tuple(one.maximum() if maximum else one.roll(dice, f"damage {seat}") for one in expressions)
        times = modifiers.multiplier if critical else 1
        strikes.append(Strike(rolls, critical, chain, tuple(max(0, roll.total) * times for roll in rolls)))
    extras = (parse(one.dice) for one in modifiers.dice if strikes)
    return tuple(strikes), tuple(one.maximum() if maximum else one.roll(dice, f"extra {seat}") for one in extras)


def miss_check(flurries: list[Flurry], dice: Dice, rules: HouseRules) -> MissCheck | None:
    """Roll for a Critical Miss if every attacker rolled a critical fail."""
    if not all(rules.table[one.face - 1].fumble for one in flurries):
        return None
    face = dice.roll(rules.die, "critical miss")
    return MissCheck(face, face < rules.critical_miss_save)
