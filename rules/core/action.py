"""The requests that commands and buttons make, and the questions that the rules ask in return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.core.game import Caller, Game
    from rules.core.library import Lookup
    from rules.core.play import Play
    from rules.powers.system import System

# A combatant: as typed, or by id when a button names it.
Ref = str | int
# Combatants: a typed list, or what was chosen in a menu. That is ids, among which a tuple of ids is a whole group.
Refs = Ref | tuple[int | tuple[int, ...], ...]


@dataclass(frozen=True)
class ChosenPower:
    """A power that was tapped, not typed: the one with exactly this name. With no name, it is a basic attack."""

    name: str


PowerRef = str | int | ChosenPower  # a number is its place among its owner's


class Right(Enum):
    """Who may make a request."""

    ANYONE = auto()
    HOST = auto()  # the GM, or anyone while there is none
    FOUNDER = auto()  # the GM; while there is none, the caller becomes it
    GM = auto()

    def check(self, caller: Caller, command: str) -> None:
        if self is Right.ANYONE or caller.gm or (caller.no_gm and self is not Right.GM):
            return
        if caller.no_gm:
            raise RuleError(f"{command} is for the GM, and this game has none yet. /game start makes you its GM.")
        raise RuleError(f"Only the GM can use {command}. Ask them, or have them add you with /game gm.")


class Record(Enum):
    """What the journal keeps of an action."""

    STEP = auto()  # logged, and can be undone
    LOGGED = auto()  # logged, and no step
    PREPARATION = auto()  # changes only the library; not logged, and no step
    READ = auto()  # changes nothing, and is not logged


REQUESTS: dict[str, type[Request]] = {}


@dataclass(frozen=True, kw_only=True)
class Request:
    """Anything a command or a button asks for.

    `tag` and the field names are written into buttons and the journal, so they do not change.
    """

    tag: ClassVar[str]
    command: ClassVar[str]  # as refusals name it
    right: ClassVar[Right] = Right.ANYONE
    needs_game: ClassVar[bool] = True  # if not, it works even when the stored game is damaged
    fights: ClassVar[bool] = False  # it takes a part in the fight, if one is on

    def __init_subclass__(cls) -> None:
        if "tag" in vars(cls) and REQUESTS.setdefault(cls.tag, cls) is not cls:
            raise TypeError(f"two requests are tagged {cls.tag}")

    def consumes(self, game: Game, system: System) -> object:
        """The state that a button for this request depends on. The button goes stale when its repr changes."""
        return None


@dataclass(frozen=True, kw_only=True)
class Correction:
    """What /fix changes in a roll."""

    who: str | None = None
    target: str | None = None
    power: str | None = None
    damage: str | None = None
    traits: str | None = None
    bonus: int | None = None
    actor: str | None = None

    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class Action(Request):
    """A request that the rules alone can answer."""

    system: ClassVar[str | None] = None  # the only system that has it
    record: ClassVar[Record] = Record.STEP

    rolled: str | None = None
    agreed: tuple[str, ...] = ()  # the questions already answered yes

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.fights = cls.fights or cls.system is not None

    def run(self, play: Play) -> None:
        raise NotImplementedError

    def recalls(self) -> Sequence[Lookup]:
        """What this action needs of the game's library."""
        return ()

    def for_journal(self) -> Action:
        """This action as the journal keeps it."""
        return self

    def corrected(self, correction: Correction) -> Action:
        """This action with the changes from /fix. Refuses an option that the action does not have."""
        changes, own = correction.changes(), {field.name for field in fields(self)}
        for name in sorted(changes.keys() - own):
            option = "as" if name == "actor" else name
            raise RuleError(f"The newest roll was {self.command}, which has no {option} to fix. /undo takes it back.")
        if "power" in changes and "damage" in own:
            changes.setdefault("damage", None)  # or the old damage would hide the new power's
        return replace(self, **changes)


class Choice(NamedTuple):
    label: str
    request: Request


class Question(RuleError):
    """A refusal that offers `choices`, each a request that answers it. `advice` is a hint to show with them."""

    def __init__(self, text: str, choices: list[Choice], advice: str = "") -> None:
        super().__init__(f"{text} {advice}".strip())
        self.text, self.choices = text, choices


def next_action_of(actor: Refs | None, game: Game, system: System) -> object:
    """The `consumes` value of an attack, which changes when the turn moves or the combatant acts."""
    combatant = game.combatants.get(actor) if isinstance(actor, int) else None
    return system.turn_key(game), combatant and combatant.actions


@dataclass(frozen=True, kw_only=True)
class Narrated(Action):
    """An action that may come with a line of narration."""

    say: str | None = None
    speaker: str | None = None  # whose words they are, once /fix has given the action to another caller

    def named(self) -> tuple[Refs | None, ...]:
        """The options that name combatants."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Attack(Narrated):
    """An attack, by the rules of the game's system. Options left out take their defaults."""

    tag = "attack"
    command = "/attack"
    fights = True

    target: Refs | None = None
    power: PowerRef | None = None
    damage: str | None = None
    traits: str | None = None
    bonus: int | None = None
    actor: Refs | None = None
    choose: bool = False  # ask for the target and the power, where there is a choice
    together: Literal["group", "side"] | None = None  # a button for the actor's whole group, or the foes of their side

    def run(self, play: Play) -> None:
        play.system.attack(play, self)

    def named(self) -> tuple[Refs | None, ...]:
        return self.actor, self.target

    def consumes(self, game: Game, system: System) -> object:
        return next_action_of(self.actor, game, system)


@dataclass(frozen=True, kw_only=True)
class Use(Attack):
    """Any power, by name. It is played exactly as /attack would play it."""

    tag = "use"
    command = "/use"


@dataclass(frozen=True, kw_only=True)
class Next(Action):
    """End a turn, or in a system without turns the round."""

    tag = "next"
    command = "/next"
    fights = True

    who: Ref | None = None
    later: bool = False  # let the next one go first, instead of ending the turn

    def run(self, play: Play) -> None:
        play.system.next(play, self)

    def consumes(self, game: Game, system: System) -> object:
        return system.turn_key(game)
