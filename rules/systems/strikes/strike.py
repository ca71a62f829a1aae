"""Rolling strikes: the table, the crit chain and the Critical Miss."""

from dataclasses import dataclass

from rules.core.damage import Damage
from rules.dice import Dice, Roll
from rules.systems.strikes.house_rules import HouseRules


@dataclass(frozen=True)
class Strike:
    rolls: tuple[Roll, ...]  # one for each part of the damage
    critical: bool
    chain: int | None  # the chain d10 rolled before it
    amounts: tuple[int, ...]  # what each part deals

    @property
    def damage(self) -> int:
        return sum(self.amounts)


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
    """The d10 that decides whether a miss is a Critical Miss."""

    face: int
    critical: bool


def flurry(
    face: int, damage: Damage | None, dice: Dice, rules: HouseRules, maximum: bool = False, seat: int = 1
) -> Flurry:
    """Roll the strikes for a d10 face. `seat` labels this attacker's dice, so a /fix leaves the others' alone."""
    strikes: list[Strike] = []
    critical = face == 10
    count = rules.strike_table[face - 1]
    expressions = [part.expression for part in damage.parts] if damage else []
    while expressions and len(strikes) < count:
        chain = dice.roll(10, f"chain {seat}") if critical and strikes else None
        critical = critical and (chain is None or chain >= rules.sweet_spot)
        rolls = tuple(one.maximum() if maximum else one.roll(dice, f"damage {seat}") for one in expressions)
        times = rules.crit_multiplier if critical else 1
        strikes.append(Strike(rolls, critical, chain, tuple(max(0, roll.total) * times for roll in rolls)))
    return Flurry(face, tuple(strikes), count)


def miss_check(flurries: list[Flurry], dice: Dice, rules: HouseRules) -> MissCheck | None:
    """Roll for a Critical Miss if every attacker rolled a 1 and made no strikes."""
    if any(one.face != 1 or one.count for one in flurries):
        return None
    face = dice.roll(10, "critical miss")
    return MissCheck(face, face < rules.critical_miss_save)
