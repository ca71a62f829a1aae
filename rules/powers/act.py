"""One use of one power, and what it needs from a system."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rules.core.action import Attack
from rules.core.conditions import Condition, Duration, PowerEffect
from rules.core.damage import Types
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.power import Power, plain
from rules.core.system import Odds, System
from rules.dnd4e.conditions import DAMAGE_CONDITIONS, LOSES_TURN
from rules.dnd4e.wards import changed, wards_by_part

_MOVED = {"push": "pushed", "pull": "pulled", "slide": "slid"}

NOBODY = Combatant(0, "", "foes")  # whom an attack with no target hits
_GUARDED = PowerEffect("+2 defences", (Condition("defences", 2),), Duration("start", whose="user"))
SECOND_WIND = Power("Second Wind", None, plain("encounter", "personal", "surge"), effect=_GUARDED)
ACTION_POINT = Power("Action Point", None, plain("encounter", "personal", "free", "utility", "extra action"))


@dataclass(frozen=True)
class Act:
    """Who uses which power on whom. `targets` is empty for an attack on nobody in particular."""

    user: Combatant
    power: Power
    targets: tuple[Combatant, ...]
    typed: Attack | None = None  # the command, unless a declaration makes the act
    mob: bool = False  # it is one of several that a group makes at once, whose turns are dealt with together
    others: tuple[Combatant, ...] = ()  # the mob's other named targets

    @property
    def aim(self) -> Combatant | None:
        """The target to remember as the user's last."""
        return self.targets[0] if self.targets and self.power.attacks else None


class Arithmetic(System):
    """What a system tells the shared rules of powers. The defaults suit plain hit points."""

    conditions = DAMAGE_CONDITIONS
    takes_bonus: ClassVar[bool] = True  # to its attack roll
    rolls_healing: ClassVar[bool] = True
    temporary_note: ClassVar[str] = ""  # said when temporary points are given by hand
    leaves_ongoing: ClassVar[bool] = True  # a hit with the trait `ongoing` leaves an effect

    # For the forecast
    simultaneous: ClassVar[bool] = False  # all declare first, and then act in the order of their attack rolls
    shares_roll: ClassVar[bool] = False  # one roll serves all of an area's targets
    tactics: ClassVar[tuple[str, ...]] = ()  # the system's own, which the forecast does not play

    def scaled(self, target: Combatant, hit_points: int) -> int:
        """Hit points of healing, shielding or resistance, in the unit of the target's health."""
        return hit_points

    def ongoing(self, target: Combatant, hit_points: int) -> int:
        """What ongoing damage deals each time, in the unit of the target's health."""
        return self.scaled(target, hit_points)

    def healing(self, from_dice: int, from_surge: int) -> int:
        return from_dice + from_surge

    def harm(self, combatant: Combatant, parts: Sequence[tuple[int, Types]]) -> int:
        """With no damage type, the number given is the number taken."""
        points = sum(points for points, _ in parts)
        if not any(types for _, types in parts):
            return points
        return changed(points, wards_by_part(combatant, parts, lambda hp: self.scaled(combatant, hp)))

    def loses_turn(self, combatant: Combatant) -> str | None:
        return next((one.kind for one in combatant.conditions(*LOSES_TURN)), None) if combatant.effects else None

    def force_move(self, play: Play, target: Combatant, kind: str, squares: int) -> None:
        """Push, pull or slide a target. Without positions, the GM is left to picture it."""
        play.say(f"{target.name} is {_MOVED[kind]}{f' {squares}' if squares else ''}.", target)

    def idle_conditions(self, game: Game) -> frozenset[str]:
        """Those of `conditions` that do nothing under this game's settings."""
        return frozenset()

    def split_odds(self, game: Game, act: Act) -> list[Odds]:
        """The odds for each of an attack's several targets."""
        return [self.odds(game, [(act.user, act.power)], one) for one in act.targets]

    def area_limit(self, power: Power) -> int | None:
        """How many targets this area attack takes, if there is a limit."""
        return None

    def split_limit(self, power: Power) -> int:
        """Among how many targets the forecast may split this attack, even if it is no area."""
        return 1

    def order_bonus(self, game: Game, user: Combatant, power: Power) -> int:
        """In a `simultaneous` system, what using this power adds to the d20 that sets its place in the round."""
        return 0

    def has_yet_to_act(self, game: Game, combatant: Combatant) -> bool:
        """Whether their action for this round is still to go off."""
        return self.has_turn_coming(game, combatant)

    @abstractmethod
    def perform(self, play: Play, act: Act) -> None:
        """Take the action in this system's turns. Its dice and consequences come from `resolving.resolve`."""

    @abstractmethod
    def has_turn_coming(self, game: Game, combatant: Combatant) -> bool:
        """Whether they have yet to take their action this round."""

    def may_go_early(self, game: Game, combatant: Combatant) -> bool:
        """Whether they may take their turn ahead of the one who is up, by tapping that one's Attack button."""
        return False

    def provokers(self, game: Game, group: Sequence[Combatant]) -> dict[int, list[Combatant]]:
        """If a group's melee attacks would now be opportunity attacks: on whom each member, by id, may make one."""
        return {}

    def begin_mob_turn(self, play: Play, member: Combatant) -> None:
        """Start the turn of a mob's member who has it coming, before they attack."""

    def end_mob_turns(self, play: Play, members: Sequence[Combatant]) -> None:
        """Use up the turns of those who have attacked together."""
