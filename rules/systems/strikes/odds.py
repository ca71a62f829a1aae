"""The exact odds of an attack or a combo. Importing this loads numpy."""

from collections import Counter
from collections.abc import Sequence

from rules.core.health import HIT_POINTS
from rules.core.system import Odds
from rules.dice import Expression
from rules.dice.chances import Distribution, check_span
from rules.dice.distribution import distributions, explosion_cutoff
from rules.systems.strikes.house_rules import HouseRules

_NOTHING = Distribution.constant(0)


def odds(rules: HouseRules, damages: Sequence[Expression]) -> Odds:
    """Return the odds for one attacker per entry in `damages`; several attackers make a combo."""
    alike, table = Counter(damages), rules.strike_table
    if rules.combo_maximum and len(damages) > 1:
        rolls, cutoffs = [Distribution.constant(damage.maximum().total) for damage in alike], []
    else:
        rolls, cutoffs = distributions(list(alike)), [explosion_cutoff(damage) for damage in alike]
    strikes = [(roll.floored(0), attackers) for roll, attackers in zip(rolls, alike.values(), strict=True)]
    check_span(0, _best_case(rules) * sum(strike.highest * attackers for strike, attackers in strikes))

    total = _NOTHING
    for strike, attackers in strikes:
        total += _flurry(strike, rules).repeated(attackers)
    return Odds(
        total,
        HIT_POINTS,
        miss=(table.count(0) / 10) ** len(damages),
        crit=1 - 0.9 ** len(damages) if table[9] else 0.0,
        cutoff=min(filter(None, cutoffs), default=None),
        critical_miss=0.0 if table[0] else 0.1 ** len(damages) * (rules.critical_miss_save - 1) / 10,
    )


def _chain_goes_on(rules: HouseRules) -> float:
    return (11 - rules.sweet_spot) / 10


def _best_case(rules: HouseRules) -> int:
    """The most that one d10 can come to, in plain strikes."""
    on_a_ten = rules.strike_table[9]
    crits = on_a_ten if _chain_goes_on(rules) else min(on_a_ten, 1)
    return max(*rules.strike_table, on_a_ten + crits * (rules.crit_multiplier - 1))


def _flurry(strike: Distribution, rules: HouseRules) -> Distribution:
    """Return the distribution of one attacker's total damage, given that of a single strike."""
    *ordinary, on_a_ten = rules.strike_table
    plain = [_NOTHING]  # by the number of strikes
    for _ in range(max(*ordinary, on_a_ten - 1)):
        plain.append(plain[-1] + strike)

    # From the last strike back to the first: a crit, after which the chain goes on or the rest are plain.
    chain, goes_on = _NOTHING, _chain_goes_on(rules)
    if on_a_ten:
        chain = crit = strike.scaled(rules.crit_multiplier)
        for later in range(1, on_a_ten):
            chain = crit + Distribution.mix([(goes_on, chain), (1 - goes_on, plain[later])])
    return Distribution.mix([(1, chain), *((faces, plain[count]) for count, faces in Counter(ordinary).items())])
