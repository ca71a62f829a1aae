"""What each power does to each target, as tables made from the system's exact odds."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from rules.core.action import Attack
from rules.core.conditions import Condition, Duration
from rules.core.damage import Types
from rules.core.game import Caller, Combatant, Game
from rules.core.play import Play
from rules.core.power import Power
from rules.dice import parse
from rules.dice.chances import Distribution, Values
from rules.dice.deadline import OutOfTime, check_time
from rules.dice.distribution import distribution
from rules.errors import RuleError
from rules.powers.act import Act
from rules.powers.odds import help_odds, in_a_row
from rules.powers.recurring import ongoing_damage, regeneration, strongest_ongoing, unrolled
from rules.powers.resolving import planned_effects
from rules.systems import system_of

ROLLS = 1000  # equally likely results in a table. A multiple of 20, so that a d20's faces come out exactly
GM = Caller(0, "The forecast", gm=True)
_ONGOING_TURNS = 2  # about how often it bites before a save ends it


class Move(NamedTuple):
    """One way to use a power. `use` tells apart the uses of a power that has several."""

    power: Power
    targets: int = 1
    use: int = 0

    @property
    def plain(self) -> bool:
        """Whether it is an attack that can always be made: at will, and on one target."""
        return self.power.attacks and self.power.spends_nothing and self.targets == 1

    @property
    def spread(self) -> bool:
        """Whether it gives one of its several attacks to each target."""
        return not self.power.is_area and self.targets > 1 and self.power.number("attacks") > 1


@dataclass(frozen=True)
class Draw:
    """The results of a move on one target, from worst to best. Healing is negative."""

    place: int  # in `Draws.all`
    points: Values
    misses: int  # how many of them, from the first, are misses
    ongoing: "dict[Types, Draw]"  # what a hit leaves, to be dealt each turn
    size: float = 0  # of ongoing damage, by which the larger of two is told
    _worths: dict[int, float] = field(default_factory=dict)

    @property
    def usual_hit(self) -> int:
        """The median of what it deals when it does not miss."""
        return int(self.points[(min(self.misses, ROLLS - 1) + ROLLS) // 2])

    def worth(self, health: int) -> float:
        """The damage to expect against so much health, not counting overkill."""
        if health not in self._worths:
            lingering = (
                _ONGOING_TURNS
                * sum(one.points.mean() for one in self.ongoing.values())
                * (np.arange(ROLLS) >= self.misses)
            )
            self._worths[health] = float(np.minimum(self.points + lingering, health).mean())
        return self._worths[health]


class Draws:
    """Works out each table once, for all the lineups of one forecast."""

    def __init__(self) -> None:
        self.all = [Draw(0, np.zeros(ROLLS, np.int64), ROLLS, {})]
        self._known: dict[Hashable, Draw] = {}

    def of(self, key: Hashable, game: Game, user: Combatant, move: Move, target: Combatant) -> Draw:
        """`key` must be the same only where the result is."""
        check_time()
        if (draw := self._known.get(key)) is None:
            try:
                draw = self._known[key] = self._worked_out(game, user, move, target)
            except OutOfTime:
                raise
            except RuleError as refusal:
                raise RuleError(f"{user.name}'s {move.power.name or 'attack'} cannot be forecast. {refusal}") from None
        return draw

    def ongoing(self, play: Play, victim: Combatant, conditions: Iterable[Condition]) -> dict[Types, Draw]:
        """What these conditions deal to the victim each turn."""
        draws = {
            types: self._each_turn(play, one, partial(ongoing_damage, play, victim, types))
            for types, one in strongest_ongoing(conditions).items()
        }
        return {types: draw for types, draw in draws.items() if draw.place}

    def regeneration(self, play: Play, one: Combatant) -> Draw:
        """What they regain each turn."""
        if not (condition := regeneration(one)):
            return self.all[0]
        return self._each_turn(play, condition, lambda amount: amount and -play.system.scaled(one, amount))

    def _each_turn(self, play: Play, condition: Condition, worth: Callable[[int], int | None]) -> Draw:
        if condition.dice and play.system.rolls_healing:
            amounts, places = np.unique(_results(distribution(parse(condition.dice)).floored(0)), return_inverse=True)
            points = np.array([worth(int(amount)) or 0 for amount in amounts], np.int64)[places]
        else:
            points = np.full(ROLLS, worth(unrolled(condition)) or 0, np.int64)
        return self._added(points, 0, {}, condition.size) if points.any() else self.all[0]

    def _added(self, points: Values, misses: int, ongoing: dict[Types, Draw], size: float = 0) -> Draw:
        self.all.append(Draw(len(self.all), points, misses, ongoing, size))
        return self.all[-1]

    def _worked_out(self, game: Game, user: Combatant, move: Move, target: Combatant) -> Draw:
        system, power = system_of(game), move.power
        if power.effect:  # its duration may name someone who has left
            power = replace(power, effect=replace(power.effect, duration=Duration()))
        play = Play(game, system, Attack(), GM, None)
        if not power.attacks:
            return self._added(-_results(help_odds(play, power, target).points), 0, {})
        if move.targets == 1 or move.spread:
            odds = system.odds(game, [(user, power)], target)
        else:
            odds = system.split_odds(game, Act(user, power, (target,) * move.targets))[0]
        if not move.spread:
            odds = in_a_row([odds] * (power.number("attacks") or 1))
        effects = planned_effects(play, Act(user, power, (target,))).get(target.id, [])
        ongoing = self.ongoing(play, target, (one for effect in effects for one in effect.conditions))
        return self._added(_results(odds.points), round(odds.miss * ROLLS), ongoing)


def _results(points: Distribution) -> Values:
    """The middle of each of `ROLLS` equal slices of the distribution."""
    middles = (np.arange(ROLLS) + 0.5) / ROLLS
    return points.lowest + np.searchsorted(np.cumsum(points.chances), middles).astype(np.int64)
