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
    """The strikes that one attack d10 gave."""

    face: int
    strikes: tuple[Strike, ...]  # empty for a power that deals no damage
    count: int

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
    face: int, damage: Expression | None, dice: Dice, rules: HouseRules, maximum: bool = False, seat: int = 1
) -> Flurry:
    """Roll the strikes for a d10 face. `seat` labels this attacker's dice, so a /fix leaves the others' alone."""
    strikes: list[Strike] = []
    critical = face == 10
    count = rules.strike_table[face - 1]
    while damage and len(strikes) < count:
        chain = dice.roll(10, f"chain {seat}") if critical and strikes else None
        critical = critical and (chain is None or chain >= rules.sweet_spot)
        roll = damage.maximum() if maximum else damage.roll(dice, f"damage {seat}")
        strikes.append(Strike(roll, critical, chain, max(0, roll.total) * (rules.crit_multiplier if critical else 1)))
    return Flurry(face, tuple(strikes), count)


def miss_check(flurries: list[Flurry], dice: Dice, rules: HouseRules) -> MissCheck | None:
    """Roll for a Critical Miss if every attacker rolled a 1 and made no strikes."""
    if any(one.face != 1 or one.count for one in flurries):
        return None
    face = dice.roll(10, "critical miss")
    return MissCheck(face, face < rules.critical_miss_save)
