"""Playing the present fight out many times, by the real rules and the system's own policy."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from rules.actions.fight import StartFight
from rules.core.action import Action
from rules.core.events import Audience, Event
from rules.core.game import SIDES, Caller, Combatant, Game
from rules.core.names import listed
from rules.core.play import Play
from rules.core.power import Power
from rules.errors import RuleError
from rules.powers.resolving import effect_of
from rules.systems import SYSTEMS

FIGHTS = 1000
MAX_ROUNDS = 100

_GM = Caller(0, "The forecast", gm=True)
_SURE = 1.96  # standard errors in a 95% confidence interval


@dataclass
class Forecast:
    """The totals over many simulated fights."""

    party_wins: int = 0
    foe_wins: int = 0
    rounds: Counter[int] = field(default_factory=Counter)  # fights by length, the present round being the first
    downs: Counter[int] = field(default_factory=Counter)  # by character: the fights that they ended down
    costly: int = 0  # the fights that any character ended down

    @property
    def fights(self) -> int:
        return self.rounds.total()

    @property
    def undecided(self) -> int:
        return self.fights - self.party_wins - self.foe_wins

    @property
    def chance(self) -> float:
        return self.party_wins / self.fights

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of `chance`, which has some width even when one side won every fight."""
        fights, chance, pull = self.fights, self.chance, _SURE**2 / self.fights
        spread = _SURE * math.sqrt(chance * (1 - chance) / fights + pull / (4 * fights))
        return max(0, (chance + pull / 2 - spread) / (1 + pull)), min(1, (chance + pull / 2 + spread) / (1 + pull))

    @property
    def margin(self) -> float:
        low, high = self.interval
        return max(self.chance - low, high - self.chance)

    @property
    def mean_rounds(self) -> float:
        return sum(self.rounds.elements()) / self.fights

    @property
    def usual_rounds(self) -> tuple[int, int]:
        """The 10th and 90th percentiles of a fight's length."""
        lengths = sorted(self.rounds.elements())
        return lengths[len(lengths) // 10], lengths[-1 - len(lengths) // 10]


class _SimulatedFight(Play):
    """One simulated fight. It plays actions as `apply` does, but keeps no events, dice or tallies."""

    keeps_records = False

    def __init__(self, game: Game, random: Random) -> None:
        super().__init__(game, SYSTEMS[game.system], StartFight(), _GM, random)
        if not game.fight:
            self.take(self.action)

    def take(self, action: Action) -> None:
        self.action = action
        action.run(self)
        self.system.settle(self)
        self.dice.rolled.clear()

    def tell(self, event: Event, audience: Audience = Audience.TABLE) -> None:
        """Discard the event."""


def lined_up(game: Game) -> Game:
    """The game with its hidden foes revealed. Refuses a game whose fight could not start or end."""
    if not any(foe.standing for foe in game.foes):
        raise RuleError("There is no standing foe to fight. /foe add brings some in.")
    if not any(one.standing for one in game.party):
        raise RuleError("There is no standing character to fight. /char set makes one, and /hp heals one.")
    combatants = {key: replace(one, sheet=one.sheet.unhidden()) for key, one in game.combatants.items()}
    game = replace(game, combatants=combatants)
    play = _SimulatedFight(game, Random(0))
    fighting = play.game.combatants.values()
    if endless := [one.name for one in fighting if one.standing and one.health.maximum is None]:
        raise RuleError(
            f"{listed(endless)} cannot go down without hit points. Give hp with /char set or /foe edit, and ask again."
        )
    return replace(game, combatants={key: _playable(play, one) for key, one in combatants.items()})


def _playable(play: Play, user: Combatant) -> Combatant:
    """Where a power's `until` names nobody who is here, its effect lasts for the fight."""

    def playable(power: Power) -> Power:
        try:
            effect_of(play, user, power, user)
        except RuleError:
            return replace(power, until=None)
        return power

    powers = tuple(playable(power) if power.until else power for power in user.sheet.powers)
    return replace(user, sheet=replace(user.sheet, powers=powers))


def forecast(
    game: Game, random: Random, fights: int = FIGHTS, out_of_time: Callable[[], bool] = lambda: False
) -> Forecast:
    """Simulate `fights` fights, or fewer if `out_of_time` returns True. An unfinished fight does not count."""
    game, found = lined_up(game), Forecast()
    party = [one.id for one in game.party if one.standing]
    for _ in range(fights):
        play = _SimulatedFight(game, random)
        last_round = _play_out(play, out_of_time)
        if last_round is None:
            break
        standing = {one.side for one in play.game.combatants.values() if one.standing}
        found.party_wins += standing == {"party"}
        found.foe_wins += "party" not in standing
        found.rounds[last_round - (game.round or 1) + 1] += 1
        downs = [key for key in party if play.game.combatants[key].health.down]
        found.downs.update(downs)
        found.costly += bool(downs)
    return found


def _play_out(play: _SimulatedFight, out_of_time: Callable[[], bool]) -> int | None:
    """Returns the round of the fight's last action."""
    last_round = play.game.round
    too_long = last_round + MAX_ROUNDS
    party, foes = ([one.id for one in play.game.on(side)] for side in SIDES)
    while _any_stands(game := play.game, party) and _any_stands(game, foes) and game.round < too_long:
        if out_of_time():
            return None
        last_round = game.round
        play.take(play.system.autoplay(game))
    return last_round


def _any_stands(game: Game, side: list[int]) -> bool:
    """Whether anyone in `side` stands. Pops the fallen off its end, since nobody gets up in a forecast."""
    while side and not game.combatants[side[-1]].standing:
        side.pop()
    return bool(side)
