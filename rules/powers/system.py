"""The base of every combat system: what one has to provide, and what it may change."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rules.core.action import Attack, Next
from rules.core.conditions import PowerEffect
from rules.core.damage import Types
from rules.core.game import Combatant, Game
from rules.core.glossary import Glossary
from rules.core.health import Health
from rules.core.library import Lookup
from rules.core.play import Play
from rules.core.power import SURGES, Power
from rules.core.settings import CORE_SETTINGS, Setting
from rules.core.sides import InitiativeGroup
from rules.core.view import View
from rules.core.vocabulary import Vocabulary, Word
from rules.dnd4e.conditions import DAMAGE_CONDITIONS, read_conditions, turn_lost_to
from rules.dnd4e.difficulty import DCS
from rules.dnd4e.wards import changed, wards_by_part
from rules.errors import RuleError
from rules.powers import recurring
from rules.powers.act import Act
from rules.powers.saves import roll_due_saves
from rules.powers.using import use

if TYPE_CHECKING:
    from rules.dice.chances import Distribution

SHARED_SETTINGS: tuple[Setting[Any], ...] = (*CORE_SETTINGS, DCS)
_MOVED = {"push": "pushed", "pull": "pulled", "slide": "slid"}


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


class Positions(NamedTuple):
    """Who is in melee, and who of those is flanking."""

    melee: tuple[int, ...]
    flanking: tuple[int, ...]


class Switch(NamedTuple):
    """A setting, and the conditions and traits that work only while it is on. `bonus` stands for a power's bonus."""

    setting: Setting[bool]
    words: tuple[str, ...]


class System(ABC):
    """A combat system. Instances are shared: a game's state lives in `Game.state`, as a frozen `state_type`.

    The abstract methods come first. The rest have defaults, which suit plain hit points and one turn after another.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    advice: ClassVar[str]  # what to use instead of another system's command
    state_type: ClassVar[type[Any]]

    # The words that do something in this system, besides those that every game has.
    stats: ClassVar[tuple[Word, ...]] = ()
    traits: ClassVar[tuple[Word, ...]] = ()
    conditions: ClassVar[frozenset[str]] = DAMAGE_CONDITIONS
    settings: ClassVar[tuple[Setting[Any], ...]] = ()
    idle_settings: ClassVar[tuple[Setting[Any], ...]] = ()  # those of every game that do nothing in this system
    switches: ClassVar[tuple[Switch, ...]] = ()
    common_powers: ClassVar[tuple[Power, ...]] = ()  # that every character has, with nothing saved
    recalls: ClassVar[tuple[Lookup, ...]] = ()  # what any step may need of the library

    has_roles: ClassVar[bool] = False  # a sheet's role and rank change its numbers
    rolls_healing: ClassVar[bool] = True  # and ongoing damage
    temporary_note: ClassVar[str] = ""  # said when temporary points are given by hand
    leaves_ongoing: ClassVar[bool] = True  # a hit with the trait `ongoing` leaves an effect

    # For the forecast
    simultaneous: ClassVar[bool] = False  # all declare first, and then act in the order of their attack rolls
    shares_roll: ClassVar[bool] = False  # one roll serves all of an area's targets
    tactics: ClassVar[tuple[str, ...]] = ()  # the system's own, which the forecast does not play

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        own = (one for one in (*self.settings, *SHARED_SETTINGS) if one not in self.idle_settings)
        self.own_settings = {one.name: one for one in own}  # those that do something here; the glossary has all

    # What every system provides

    @abstractmethod
    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        """Called once `game.fight` is set. `settle` follows."""

    @abstractmethod
    def end_fight(self, play: Play) -> None:
        """Called while the fight and its foes are still there."""

    @abstractmethod
    def perform(self, play: Play, act: Act) -> None:
        """Take the action in this system's turns. Its dice and consequences come from `resolving.resolve`."""

    @abstractmethod
    def next(self, play: Play, action: Next) -> None:
        """Carry out /next."""

    @abstractmethod
    def settle(self, play: Play) -> None:
        """Called after every change to the game, in a fight or not: anyone may have come, gone or fallen."""

    @abstractmethod
    def acting(self, game: Game) -> list[Combatant]:
        """Whose turn it is; nobody outside a fight."""

    @abstractmethod
    def has_turn_coming(self, game: Game, combatant: Combatant) -> bool:
        """Whether they have yet to take their action this round."""

    @abstractmethod
    def turn_key(self, game: Game) -> object:
        """A value that differs for each turn of each fight."""

    @abstractmethod
    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        """What this attack would come to, computed exactly. Several attackers are a combo."""

    @abstractmethod
    def initiative_groups(self, game: Game) -> list[InitiativeGroup]:
        """Who will roll initiative together, for the forecast. In a fight they are listed in the order of play."""

    # Health

    def full_health(self, game: Game, combatant: Combatant) -> Health:
        """Their health when unhurt, in the unit that this system counts."""
        return Health(combatant.sheet.hp)

    def shows_health(self, view: View, combatant: Combatant) -> bool:
        """Whether this viewer sees the combatant's health as numbers, and not just as a condition."""
        # With no maximum, health only adds up damage that everyone has seen, so it is no secret.
        return view.counts(combatant) or combatant.health.maximum is None

    def points(self, amount: Fraction) -> int:
        """An amount typed into /hp, in this system's unit of health."""
        if amount.denominator != 1:
            raise RuleError("Health is counted in whole numbers here. Round it.")
        return int(amount)

    def temporary(self, combatant: Combatant, amount: Fraction) -> int:
        """An amount of temporary health typed into /hp, in the unit of the combatant's health."""
        return self.points(amount)

    def scaled(self, target: Combatant, hit_points: int) -> int:
        """Hit points of healing, shielding or resistance, in the unit of the target's health."""
        return hit_points

    def ongoing(self, target: Combatant, hit_points: int) -> int:
        """What ongoing damage deals each time, in the unit of the target's health."""
        return self.scaled(target, hit_points)

    def harm(self, combatant: Combatant, parts: Sequence[tuple[int, Types]]) -> int:
        """What they take from so many points of each type, with no attack. With no type, they take just that."""
        points = sum(points for points, _ in parts)
        if not any(types for _, types in parts):
            return points
        return changed(points, wards_by_part(combatant, parts, lambda hp: self.scaled(combatant, hp)))

    def has_surges(self, game: Game) -> bool:
        """Whether this table is offered healing surges. One that is typed works in any game."""
        return True

    def surge(self, combatant: Combatant) -> int:
        """How many points a healing surge restores."""
        return (combatant.health.maximum or 0) // 4

    def lacks_amount(self, power: Power) -> bool:
        """Whether it should heal or shield, but says nothing of how much."""
        surge = power.deed == "heal" and power.one_of(SURGES)
        return power.deed in ("heal", "temp") and self.rolls_healing and not (power.damage or surge)

    def healing(self, from_dice: int, from_surge: int) -> int:
        """What a power heals in all, when it may also spend a surge."""
        return from_dice + from_surge

    # Powers

    def attack(self, play: Play, action: Attack) -> None:
        """Carry out /attack or /use: find who uses which power on whom, and `perform` each such act."""
        use(play, action)

    def target_limit(self, power: Power) -> int | None:
        """Among how many targets this attack can be split, if the system sets a limit."""
        return None

    def force_move(self, play: Play, target: Combatant, kind: str, squares: int) -> None:
        """Push, pull or slide a target. Without positions, the GM is left to picture it."""
        play.say(f"{target.name} is {_MOVED[kind]}{f' {squares}' if squares else ''}.", target)

    def waits_for(self, game: Game, word: str) -> str:
        """The label of the setting without which this word does nothing, if that is off."""
        return next((one.label for one, words in self.switches if word in words and not one.of(game)), "")

    def acts_on(self, game: Game, condition: str) -> bool:
        """Whether this kind of condition changes anything in this game."""
        return condition in self.conditions and not self.waits_for(game, condition)

    def offers(self, game: Game, vocabulary: Vocabulary, name: str) -> bool:
        """Whether a stat or a trait does something in this game, and so is worth showing."""
        if name in (*SURGES, "surges"):
            return self.has_surges(game)
        return not (vocabulary.is_idle(vocabulary.word(name)) or self.waits_for(game, name))

    def offers_effect(self, game: Game, name: str) -> bool:
        """Whether all that an effect of this name means does something in this game."""
        return all(self.acts_on(game, one.kind) for one in read_conditions(name, game.words))

    def as_meant(self, game: Game, effect: PowerEffect) -> PowerEffect:
        """The effect with what the table's own words mean, if its name has any."""
        if not game.words:
            return effect
        meant = read_conditions(effect.name, game.words)
        return effect if meant == read_conditions(effect.name) else replace(effect, conditions=meant)

    def check_combo(self, members: Sequence[Combatant], target: Combatant | None) -> None:
        """Raise RuleError unless these combatants could make a combo against the target."""
        raise RuleError(f"{self.title} has no combos. Leave out with.")

    # Turns

    def join_fight(self, play: Play, characters: Sequence[Combatant]) -> None:  # noqa: B027
        """Called when characters have come into a fight that is on. `settle` follows."""

    def leave_fight(self, play: Play, characters: Sequence[Combatant]) -> None:  # noqa: B027
        """Called when characters are about to leave a fight that goes on. `settle` follows."""

    def open_turn(self, play: Play, combatant: Combatant) -> None:
        """What happens at the start of a turn."""
        roll_due_saves(play, combatant)
        recurring.start_of_turn(play, play.latest(combatant))

    def turn_while_down(self, play: Play, combatant: Combatant) -> None:
        """What happens where a downed character's turn would have come."""
        roll_due_saves(play, combatant)
        recurring.death_save(play, combatant)

    def turn_is_under_way(self, play: Play, combatant: Combatant) -> bool:
        """Whether this combatant's turn has begun and not ended, so that "their next turn" is the one after."""
        return any(one.id == combatant.id for one in self.acting(play.game))

    def save_is_coming(self, play: Play, combatant: Combatant) -> bool:
        """Whether a saving throw rolled now is the one that is about to fall due."""
        return self.turn_is_under_way(play, combatant)

    def loses_turn(self, combatant: Combatant) -> str | None:
        """The condition that costs them their turn, if they are under one."""
        return turn_lost_to(combatant)

    def may_go_early(self, game: Game, combatant: Combatant) -> bool:
        """Whether they may take their turn ahead of the one who is up, by tapping that one's Attack button."""
        return False

    def move_in_order(self, play: Play, names: str | None, after: str | None) -> bool:
        """Carry out /order, if something other than the party's order sets the turns. Returns whether it did."""
        return False

    def reorder(self, play: Play) -> None:  # noqa: B027
        """Called when the party has changed its order."""

    def awaited(self, game: Game) -> list[Combatant]:
        """Those who hold up the fight until they answer."""
        return self.acting(game)

    def time_out(self, play: Play, silent: Sequence[Combatant]) -> None:
        """Go on without these, who are among the `awaited`."""
        for one in silent:
            self.next(play, Next(who=one.id))

    # Mobs

    def provokers(self, game: Game, group: Sequence[Combatant]) -> dict[int, list[Combatant]]:
        """If a group's melee attacks would now be opportunity attacks: on whom each member, by id, may make one."""
        return {}

    def begin_mob_turn(self, play: Play, member: Combatant) -> None:  # noqa: B027
        """Start the turn of a mob's member who has it coming, before they attack."""

    def end_mob_turns(self, play: Play, members: Sequence[Combatant]) -> None:  # noqa: B027
        """Use up the turns of those who have attacked together."""

    # Odds and the forecast

    def split_odds(self, game: Game, act: Act) -> list[Odds]:
        """The odds for each of an attack's several targets."""
        return [self.odds(game, [(act.user, act.power)], one) for one in act.targets]

    def odds_key(self, game: Game, attacker: Combatant, power: Power, target: Combatant) -> Hashable:
        """What their conditions come to in this attack. With the same sheets, the same key means the same odds."""
        return attacker.effects, target.effects, game.is_surprised(target.side)

    def extra_actions(self, game: Game) -> Mapping[int, int]:
        """The round in which each has one more action to take."""
        return {}

    def positions(self, game: Game) -> Positions | None:
        """None in a system where everyone can reach everyone."""
        return None

    def order_bonus(self, game: Game, user: Combatant, power: Power, target: Combatant) -> int:
        """In a `simultaneous` system, what using this power adds to the d20 that sets its place in the round."""
        return 0

    def has_yet_to_act(self, game: Game, combatant: Combatant) -> bool:
        """Whether their action for this round is still to go off."""
        return self.has_turn_coming(game, combatant)

    # Imports

    def check(self, game: Game) -> None:  # noqa: B027
        """Refuse an imported game whose `state` is invalid. The core's own types in it are already checked."""
