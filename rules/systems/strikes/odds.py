"""The exact odds of an attack or a combo. Importing this loads numpy."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from rules.core.damage import Types
from rules.core.game import Combatant
from rules.core.health import HIT_POINTS
from rules.core.power import Power
from rules.dice.chances import NEGLIGIBLE, Distribution, check_span, too_large
from rules.dice.distribution import distributions, explosion_cutoff
from rules.dnd4e.attacks import damage_types_of
from rules.dnd4e.conditions import extra_damage
from rules.dnd4e.wards import Met, changed, meet_wards
from rules.powers.system import Odds
from rules.systems.strikes.attack import damage_of, with_extra
from rules.systems.strikes.house_rules import HouseRules

_NOTHING = Distribution.constant(0)
_MOST_TOTALS = 20_000  # where wards change damage, each total is worked out on its own


def odds(
    rules: HouseRules, attackers: Sequence[tuple[Combatant, Power]], target: Combatant, place: int = 0, among: int = 1
) -> Odds:
    """Several attackers make a combo. The target is at this `place` among that many."""
    table, combo = rules.strike_table, len(attackers) > 1
    if attackers[0][1].is_area:
        place, among = 0, 1
    armed = [(one, power) for one, power in attackers if power.deed == "attack"]
    alike = list(dict.fromkeys(part.expression for _, power in armed for part in damage_of(power).parts))
    if rules.combo_maximum and combo:
        rolls, cutoffs = [Distribution.constant(dice.maximum().total) for dice in alike], []
    else:
        rolls, cutoffs = distributions(alike), [explosion_cutoff(dice) for dice in alike]
    strike = {dice: roll.floored(0) for dice, roll in zip(alike, rolls, strict=True)}
    parts = [tuple(strike[part.expression] for part in damage_of(power).parts) for _, power in armed]
    most = _best_case(rules) * sum(part.highest for each in parts for part in each)
    check_span(0, most)
    hits, total = sum(count > place for count in table), _NOTHING
    flurries = _Flurries(rules, place, among)
    for (attacker, power), each in zip(armed, parts, strict=True) if hits else ():
        dealt = _dealt(attacker, power, target, flurries, each, most)
        total += Distribution.mix([(hits, dealt), (10 - hits, _NOTHING)])
    return Odds(
        total,
        HIT_POINTS,
        miss=((10 - hits) / 10) ** len(attackers),
        crit=1 - 0.9 ** len(armed) if table[9] else 0.0,
        cutoff=min(filter(None, cutoffs), default=None),
        critical_miss=0.0 if table[0] else 0.1 ** len(attackers) * (rules.critical_miss_save - 1) / 10,
    )


class _Flurries:
    """The ways in which a hit's strikes can reach the target at `place`, and what they come to."""

    def __init__(self, rules: HouseRules, place: int, among: int) -> None:
        def reaching(start: int, end: int) -> int:
            return sum(number % among == place for number in range(start, end))

        *ordinary, on_a_ten = rules.strike_table
        self.first, self._multiplier = not place, rules.crit_multiplier
        self.weights: defaultdict[tuple[int, int], float] = defaultdict(float)  # by the crits and the plain strikes
        for count in ordinary:
            if count > place:
                self.weights[0, reaching(0, count)] += 1
        goes_on = _chain_goes_on(rules)
        for crits in range(1, on_a_ten + 1) if on_a_ten > place else ():
            if weight := goes_on ** (crits - 1) * (1 - goes_on if crits < on_a_ten else 1):
                self.weights[reaching(0, crits), reaching(crits, on_a_ten)] += weight
        self._sums: dict[Distribution, list[Distribution]] = {}
        self._overall: dict[tuple[Distribution, ...], Distribution] = {}

    def total(self, strike: Distribution, crits: int, plain: int) -> Distribution:
        """What one part of the damage comes to over so many strikes."""
        sums = self._sums.setdefault(strike, [_NOTHING])
        while len(sums) <= max(crits, plain):
            sums.append(sums[-1] + strike)
        return sums[crits].scaled(self._multiplier) + sums[plain] if crits else sums[plain]

    def overall(self, parts: tuple[Distribution, ...]) -> Distribution:
        """What all the parts come to, whichever way the strikes fall."""
        if parts not in self._overall:
            strike = reduce(add, parts)
            each = ((weight, self.total(strike, *way)) for way, weight in self.weights.items())
            self._overall[parts] = Distribution.mix(each)
        return self._overall[parts]


def _dealt(
    attacker: Combatant,
    power: Power,
    target: Combatant,
    flurries: _Flurries,
    parts: tuple[Distribution, ...],
    most: int,
) -> Distribution:
    """The damage of a hit, after the attacker's effects and the target's wards."""
    types, extra = damage_types_of(power), extra_damage(attacker) if flurries.first else 0
    if not any(meet_wards(target, 1, each, int)[0] for each in types):
        dealt = (flurries.overall(parts) + extra).floored(0)
    elif most * (len(flurries.weights) if parts[1:] else 1) > _MOST_TOTALS:
        raise too_large()
    elif not parts[1:]:
        dealt = _warded(target, [flurries.overall(parts)], types, extra)
    else:  # the parts are independent only once the strikes and the crits are counted
        dealt = Distribution.mix(
            (weight, _warded(target, [flurries.total(part, *way) for part in parts], types, extra))
            for way, weight in flurries.weights.items()
        )
    return dealt.combined(Distribution.constant(2), np.floor_divide) if attacker.conditions("weakened") else dealt


def _warded(target: Combatant, parts: Sequence[Distribution], types: Sequence[Types], extra: int) -> Distribution:
    """The sum of independent parts. Each meets what the earlier ones have left of the modifier and of the wards."""
    sums: dict[tuple[int, Met], tuple[float, Distribution]] = {(extra, frozenset()): (1.0, _NOTHING)}
    work = 0
    for part, its_types in zip(parts, types, strict=True):
        work += len(sums) * len(part.chances)
        if work > _MOST_TOTALS:
            raise too_large()
        ways: defaultdict[tuple[int, Met], list[tuple[float, Distribution]]] = defaultdict(list)
        for (left, met), (weight, so_far) in sums.items():
            dealt: defaultdict[tuple[int, Met], list[tuple[float, Distribution]]] = defaultdict(list)
            for total, chance in part.items():
                amount, now_left = with_extra(total, left)
                wards, now_met = meet_wards(target, amount, its_types, int, met)
                dealt[now_left, now_met].append(
                    (max(chance, NEGLIGIBLE), Distribution.constant(changed(amount, wards)))
                )
            for state, amounts in dealt.items():
                chance, mixed = _weighed(amounts)
                ways[state].append((max(weight * chance, NEGLIGIBLE), so_far + mixed))
        sums = {state: _weighed(each) for state, each in ways.items()}
    return Distribution.mix(sums.values())


def _weighed(outcomes: list[tuple[float, Distribution]]) -> tuple[float, Distribution]:
    return sum(weight for weight, _ in outcomes), Distribution.mix(outcomes)


def _chain_goes_on(rules: HouseRules) -> float:
    return (11 - rules.sweet_spot) / 10


def _best_case(rules: HouseRules) -> int:
    """The most that one d10 can come to, in plain strikes."""
    on_a_ten = rules.strike_table[9]
    crits = on_a_ten if _chain_goes_on(rules) else min(on_a_ten, 1)
    return max(*rules.strike_table, on_a_ten + crits * (rules.crit_multiplier - 1))
