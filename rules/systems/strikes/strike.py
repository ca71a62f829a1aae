"""Rolling strikes: the table, the crit chain and the Critical Miss."""

from dataclasses import dataclass

from rules.dice import Dice, Expression, Roll
from rules.systems.strikes.house_rules import HouseRules


@dataclass(frozen=True)
class Strike:
    roll: Roll
    critical: bool
    chain: int | None  # the chain d10 rolled before it
    damage: int


@dataclass(frozen=True)
class Flurry:
    """All that one d10 came to."""

    face: int
    strikes: tuple[Strike, ...]

    @property
    def damage(self) -> int:
        return sum(strike.damage for strike in self.strikes)

    @property
    def crits(self) -> int:
        return sum(strike.critical for strike in self.strikes)


@dataclass(frozen=True)
class MissCheck:
    face: int
    critical: bool


def flurry(
    face: int, damage: Expression, dice: Dice, rules: HouseRules, maximum: bool = False, seat: int = 1
) -> Flurry:
    """`seat` keeps each participant's dice apart, so that fixing one leaves the others theirs."""
    strikes: list[Strike] = []
    critical = face == 10
    for _ in range(rules.strike_table[face - 1]):
        chain = dice.roll(10, f"chain {seat}") if critical and strikes else None
        critical = critical and (chain is None or chain >= rules.sweet_spot)
        roll = damage.maximum() if maximum else damage.roll(dice, f"damage {seat}")
        strikes.append(Strike(roll, critical, chain, max(0, roll.total) * (rules.crit_multiplier if critical else 1)))
    return Flurry(face, tuple(strikes))


def miss_check(flurries: list[Flurry], dice: Dice, rules: HouseRules) -> MissCheck | None:
    """The one further d10 that is rolled when every d10 was a 1."""
    if any(one.face != 1 or one.strikes for one in flurries):
        return None
    face = dice.roll(10, "critical miss")
    return MissCheck(face, face < rules.critical_miss_save)
