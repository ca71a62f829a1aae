"""The odds of what a power does in any system: several attacks, and help. Importing this loads numpy."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from math import prod
from operator import add

from rules.core.game import Combatant
from rules.core.limits import MAX_POINTS
from rules.core.play import Play
from rules.core.power import Power
from rules.dice.chances import Distribution, too_large
from rules.dice.distribution import distribution, explosion_cutoff
from rules.powers.helping import gain_of
from rules.powers.system import Odds

_MOST_TOTALS = 2_000  # each is played on its own


def in_a_row(attacks: Sequence[Odds]) -> Odds:
    """Separate attacks on one target. They miss if all do, and have a crit or a Critical Miss if any does."""
    if len(attacks) == 1:
        return attacks[0]
    return Odds(
        reduce(add, (one.points for one in attacks)),
        attacks[0].unit,
        miss=prod(one.miss for one in attacks),
        crit=1 - prod(1 - one.crit for one in attacks),
        cutoff=min((one.cutoff for one in attacks if one.cutoff), default=None),
        critical_miss=1 - prod(1 - one.critical_miss for one in attacks),
    )


def help_odds(play: Play, power: Power, target: Combatant) -> Odds:
    """The healing or temporary points on offer, however little the target needs."""
    dice = power.damage.expression if power.damage and power.deed != "utility" and play.system.rolls_healing else None
    totals = distribution(dice).floored(0) if dice else Distribution.constant(0)
    if totals.highest - totals.lowest > _MOST_TOTALS:
        raise too_large()
    game, needy = play.game, replace(target, health=replace(target.health, maximum=None, lost=2 * MAX_POINTS))
    weights: defaultdict[int, float] = defaultdict(float)
    for total, chance in totals.items():
        gain = gain_of(play, power, needy, min(total, MAX_POINTS))
        weights[gain.temporary if power.deed == "temp" else gain.healed] += chance
        play.game = game
    points = Distribution.mix((weight, Distribution.constant(given)) for given, weight in weights.items())
    return Odds(points, target.health.unit, 0.0, 0.0, explosion_cutoff(dice) if dice else None)
