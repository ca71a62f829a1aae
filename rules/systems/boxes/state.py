"""What a hit-box fight keeps besides its combatants."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.core.action import Ref
from rules.core.game import Game
from rules.core.play import state_updater
from rules.core.power import Power
from rules.core.sides import SideTurns
from rules.dice.source import Face


@dataclass(frozen=True)
class Place:
    """One combatant's place in the initiative order."""

    combatant: int
    total: int
    modifier: int


@dataclass(frozen=True)
class Initiative:
    """The order of individual turns. Leavers stay in it until the round ends, so that `reached` does not shift."""

    order: tuple[Place, ...] = ()
    reached: int = 0  # how many places in the order have come up this round
    current: int | None = None
    acted: tuple[int, ...] = ()
    count: int = 0
    opened: tuple[int, ...] = ()  # whose turn started this round, and was then put off or taken early
    skipped: tuple[int, ...] = ()  # whose place was passed this round while they could not act


@dataclass(frozen=True)
class Opening:
    """Opportunity attacks that were provoked and have yet to be made."""

    takers: tuple[int, ...]
    turn: int
    left: bool = False  # they were provoked by leaving melee


@dataclass(frozen=True)
class Held:
    """An action that waits for the opportunity attacks on its user. `faces` are its dice, rolled but not yet shown."""

    user: int
    power: Power
    targets: tuple[Ref, ...]  # ids, or the names of targets who are not in the game
    faces: tuple[Face, ...] = ()
    mob: bool = False
    others: tuple[int, ...] = ()  # the mob's named targets
    ends_turn: bool = False  # it is a mob's, and its user's turn is over once it has gone off
    out: Mapping[int, str] = field(default_factory=dict)  # why a target was out already, and was chosen anyway


@dataclass(frozen=True)
class BoxesState:
    """A fight has either `initiative` or `sides`."""

    initiative: Initiative | None = None
    sides: SideTurns | None = None
    melee: tuple[int, ...] = ()
    flanking: tuple[int, ...] = ()
    openings: Mapping[int, Opening] = field(default_factory=dict)  # by who provoked them
    attacked: Mapping[int, int] = field(default_factory=dict)  # the last round in which each attacked on their turn
    extra: Mapping[int, int] = field(default_factory=dict)  # the round in which each has one more action to take
    held: tuple[Held, ...] = ()

    @property
    def turns(self) -> Initiative | SideTurns | None:
        return self.initiative or self.sides


_FRESH = BoxesState()


def state(game: Game) -> BoxesState:
    return game.state if isinstance(game.state, BoxesState) else _FRESH


update_state = state_updater(BoxesState)
