"""What an action reports. Events are data; the words and the layout come later, for each viewer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, is_dataclass
from enum import Enum, auto
from typing import Literal

from rules.core.game import Combatant, Side
from rules.core.health import Health
from rules.dice import Die, Roll

_PLAIN = (int, str, Roll, Die)  # which hold no combatant


class Audience(Enum):
    """Who may read an event."""

    TABLE = auto()
    GM = auto()
    SEALED = auto()  # the caller, until they reveal it to the table
    CALLER = auto()
    SHARED = auto()  # the caller and the GM, until the GM reveals it
    BLIND = auto()  # the GM alone, until they reveal it


@dataclass(frozen=True)
class Event:
    """Something that happened. One that is about a hidden foe goes to the GM alone."""

    def about(self) -> Iterator[Combatant]:
        """Every combatant in the event's fields, at any depth. Events must hold combatants, not just names."""
        return _combatants_in(vars(self).values())

    @property
    def keeps_a_secret(self) -> bool:
        """Whether the table reads so little of it that a GM who calls should also read it in private."""
        return False

    def merged(self, later: "Event") -> "Event | None":
        """One event that says both this and a later one, if there is such. It keeps a mob's reply short."""
        return self if later == self else None


def _combatants_in(values: Iterable[object]) -> Iterator[Combatant]:
    for value in values:
        if value is None or isinstance(value, _PLAIN):
            continue
        if isinstance(value, Combatant):
            yield value
        elif isinstance(value, (tuple, list)):
            yield from _combatants_in(value)
        elif isinstance(value, dict):
            yield from _combatants_in(value.values())
        elif is_dataclass(value) and hasattr(value, "__dict__"):
            yield from _combatants_in(vars(value).values())


@dataclass(frozen=True)
class Note(Event):
    """A sentence that reads the same to everyone who may read it."""

    text: str
    tone: Literal["headline", "status", "warning", "hint"] = "status"
    names: tuple[Combatant, ...] = ()  # everyone whom the text names
    switch: str = ""  # a setting that the GM may want to turn on


@dataclass(frozen=True)
class Said(Event):
    """The words of `say`, and the name of whoever speaks them."""

    speaker: str
    text: str


@dataclass(frozen=True)
class Blow(Event):
    """One attacker's damage to one target, for the records."""

    attacker: Combatant
    target: Combatant | None
    points: int
    unit: str
    crits: int = 0


@dataclass(frozen=True)
class HealthStated(Event):
    """How a combatant stands after a blow."""

    combatant: Combatant

    def merged(self, later: Event) -> Event | None:
        return later if isinstance(later, HealthStated) and later.combatant.id == self.combatant.id else None


@dataclass(frozen=True)
class Result(Event):
    """An attack's own result, as opposed to what follows from it."""


@dataclass(frozen=True)
class HealthChanged(Event):
    """Health changed by something other than an attack. `cause` is shown in brackets."""

    combatant: Combatant
    before: Health
    how: Literal["damage", "healing", "temporary", "set"]
    points: int
    cause: str = ""
    by_hand: bool = False

    @property
    def keeps_a_secret(self) -> bool:
        return self.combatant.foe and self.how == "healing" and not self.by_hand


@dataclass(frozen=True)
class SavesDue(Event):
    combatant: Combatant


@dataclass(frozen=True)
class RoundBegan(Event):
    round: int


@dataclass(frozen=True)
class TurnBegan(Event):
    """The start of a turn. `combatant` is None when the side has nobody to take it."""

    combatant: Combatant | None
    side: Side
    still: bool = False  # a reminder: the turn has not moved


@dataclass(frozen=True)
class SurpriseStated(Event):
    surprised: tuple[Side, ...]


@dataclass(frozen=True)
class OrderStated(Event):
    party: tuple[Combatant, ...]
    next_fight: bool = False
