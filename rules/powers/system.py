"""The base of every combat system."""

from rules.core.action import Attack
from rules.core.game import Combatant
from rules.core.play import Play
from rules.powers import upkeep
from rules.powers.act import Arithmetic
from rules.powers.using import use


class PowerSystem(Arithmetic):
    """A system whose attacks, heals, mobs and conditions go through the shared rules of powers."""

    def attack(self, play: Play, action: Attack) -> None:
        use(play, self, action)

    def open_turn(self, play: Play, combatant: Combatant) -> None:
        upkeep.start_of_turn(play, self, combatant)

    def turn_while_down(self, play: Play, combatant: Combatant) -> None:
        upkeep.death_save(play, combatant)
