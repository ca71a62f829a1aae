"""How the forecast fights."""

from dataclasses import dataclass

from rules.core import sides
from rules.core.action import Action
from rules.core.effects import roll_saves
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.power import Power
from rules.core.targeting import weakest_enemy
from rules.core.usage import at_will, with_damage
from rules.powers.act import Act, Arithmetic
from rules.powers.resolving import resolve
from rules.systems.boxes import initiative
from rules.systems.boxes.attack import strike
from rules.systems.boxes.state import state, update_state

POLICY = (
    "Everyone attacks the enemy with the fewest boxes left, with their encounter powers and then their first at-will. "
    "No dailies, splits, flanking, opportunity attacks or surges."
)


def _best(combatant: Combatant) -> Power:
    for power in combatant.sheet.attacks:
        if power.usage == "encounter" and power.name not in combatant.spent:
            return with_damage(combatant, power)
    return at_will(combatant)


@dataclass(frozen=True, kw_only=True)
class AutoTurn(Action):
    """One turn of a forecast, played by `POLICY`."""

    command = "/forecast"

    def run(self, play: Play) -> None:
        (up,) = play.system.acting(play.game)
        attacked = state(play.game).attacked.get(up.id) == play.game.round
        if not attacked and (target := weakest_enemy(play.game, up)):
            assert isinstance(play.system, Arithmetic)
            act = Act(up, _best(up), (target,))
            resolve(play, play.system, act, lambda targets: strike(play, act, targets))
        now = state(play.game)
        if now.initiative:
            update_state(play, initiative=initiative.finish(play, now.initiative, up))
        elif now.sides:
            update_state(play, sides=sides.finish(play, now.sides, [up]))
        roll_saves(play, up)
