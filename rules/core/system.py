"""What a combat system has to provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rules.core.action import Attack, Next
from rules.core.damage import Types
from rules.core.game import Combatant, Game
from rules.core.glossary import Glossary
from rules.core.health import Health
from rules.core.play import Play
from rules.core.power import Power
from rules.core.settings import Setting
from rules.core.view import View
from rules.core.vocabulary import Word
from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.dice.chances import Distribution


@dataclass(frozen=True)
class Odds:
    """`points` is what the attack deals, misses included, in the `unit` of the target's health."""

    points: Distribution
    unit: str
    miss: float
    crit: float
    cutoff: int | None = None  # how many explosions in a row were followed
    critical_miss: float = 0.0
    down: float | None = None  # of the target, where its health is known; filled in after the system


class InitiativeGroup(NamedTuple):
    """Those who act one after another on one d20. The higher `tie_break` wins a tie, or else chance."""

    members: tuple[int, ...]
    bonus: int = 0
    tie_break: int = 0


class System(ABC):
    """A combat system. Instances are shared: a game's state lives in `Game.state`, as a frozen `state_type`."""

    name: ClassVar[str]
    title: ClassVar[str]
    advice: ClassVar[str]  # what to use instead of another system's command
    state_type: ClassVar[type[Any]]

    # The words that do something in this system, besides those that every game has.
    stats: ClassVar[tuple[Word, ...]] = ()
    traits: ClassVar[tuple[Word, ...]] = ()
    conditions: ClassVar[frozenset[str]] = frozenset()
    settings: ClassVar[tuple[Setting[Any], ...]] = ()
    common_powers: ClassVar[tuple[Power, ...]] = ()  # that every character has, with nothing saved

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary

    # Health. The defaults are plain hit points.

    def full_health(self, game: Game, combatant: Combatant) -> Health:
        return Health(combatant.sheet.hp)

    def shows_health(self, view: View, combatant: Combatant) -> bool:
        """Whether this viewer sees the combatant's health as numbers, and not just as a condition."""
        # With no maximum, health only adds up damage that everyone has seen, so it is no secret.
        return view.counts(combatant) or combatant.health.maximum is None

    def points(self, combatant: Combatant, amount: Fraction) -> int:
        """An amount typed into /hp, in the unit of the combatant's health."""
        if amount.denominator != 1:
            raise RuleError("Health is counted in whole numbers here. Round it.")
        return int(amount)

    def harm(self, combatant: Combatant, parts: Sequence[tuple[int, Types]]) -> int:
        """The damage that this combatant really takes from so many points of each type, with no attack."""
        return sum(points for points, _ in parts)

    def temporary(self, combatant: Combatant, amount: Fraction) -> int:
        """An amount of temporary health typed into /hp, in the unit of the combatant's health."""
        return self.points(combatant, amount)

    def surge(self, combatant: Combatant) -> int:
        """How many points a healing surge restores."""
        return (combatant.health.maximum or 0) // 4

    # The fight

    @abstractmethod
    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        """Called once `game.fight` is set. `settle` follows."""

    @abstractmethod
    def end_fight(self, play: Play) -> None:
        """Called while the fight and its foes are still there."""

    @abstractmethod
    def attack(self, play: Play, action: Attack) -> None: ...

    @abstractmethod
    def next(self, play: Play, action: Next) -> None: ...

    @abstractmethod
    def settle(self, play: Play) -> None:
        """Called after every change to the game, in a fight or not: anyone may have come, gone or fallen."""

    @abstractmethod
    def acting(self, game: Game) -> list[Combatant]:
        """Whose turn it is; nobody outside a fight."""

    @abstractmethod
    def turn_key(self, game: Game) -> object:
        """A value that differs for each turn of each fight."""

    @abstractmethod
    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        """What this attack would come to, computed exactly. Several attackers are a combo."""

    @abstractmethod
    def initiative_groups(self, game: Game) -> list[InitiativeGroup]:
        """Who will roll initiative together, for the forecast. In a fight they are listed in the order of play."""

    def awaited(self, game: Game) -> list[Combatant]:
        """Those who hold up the fight until they answer."""
        return self.acting(game)

    def time_out(self, play: Play, silent: Sequence[Combatant]) -> None:
        """Go on without these, who are among the `awaited`."""
        for one in silent:
            self.next(play, Next(who=one.id))

    def check_combo(self, members: Sequence[Combatant], target: Combatant | None) -> None:
        """Raise RuleError unless these combatants could make a combo against the target."""
        raise RuleError(f"{self.title} has no combos. Leave out with.")

    def open_turn(self, play: Play, combatant: Combatant) -> None:  # noqa: B027
        """What happens at the start of a turn."""

    def turn_while_down(self, play: Play, combatant: Combatant) -> None:  # noqa: B027
        """What happens where a downed character's turn would have come."""

    def turn_is_under_way(self, play: Play, combatant: Combatant) -> bool:
        """Whether this combatant's turn has begun and not ended, so that "their next turn" is the one after."""
        return any(one.id == combatant.id for one in self.acting(play.game))

    def save_is_coming(self, play: Play, combatant: Combatant) -> bool:
        """Whether a saving throw rolled now is the one that is about to fall due."""
        return self.turn_is_under_way(play, combatant)

    def loses_turn(self, combatant: Combatant) -> str | None:
        """The condition that costs them their turn, if they are under one."""
        return None

    def move_in_order(self, play: Play, names: str | None, after: str | None) -> bool:
        """Carry out /order, if something other than the party's order sets the turns. Returns whether it did."""
        return False

    def reorder(self, play: Play) -> None:  # noqa: B027
        """Called when the party has changed its order."""

    def check(self, game: Game) -> None:  # noqa: B027
        """Refuse an imported game whose `state` is invalid. The core's own types in it are already checked."""
