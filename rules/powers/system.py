"""The base of every combat system."""

from rules.core.action import Attack
from rules.core.game import Combatant
from rules.core.play import Play
from rules.powers import recurring
from rules.powers.act import Arithmetic
from rules.powers.saves import roll_due_saves
from rules.powers.using import use


class PowerSystem(Arithmetic):
    """A system whose attacks, heals, mobs and conditions go through the shared rules of powers."""

    def attack(self, play: Play, action: Attack) -> None:
        use(play, self, action)

    def open_turn(self, play: Play, combatant: Combatant) -> None:
        roll_due_saves(play, combatant)
        recurring.start_of_turn(play, self, play.latest(combatant))

    def turn_while_down(self, play: Play, combatant: Combatant) -> None:
        roll_due_saves(play, combatant)
        recurring.death_save(play, combatant)
