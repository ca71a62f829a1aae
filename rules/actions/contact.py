"""First contact: how far off the foes are, and what they make of the party."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.core import names
from rules.core.action import Action, Right
from rules.core.events import Event
from rules.core.play import Play
from rules.dice import Roll, parse

DISTANCES = {
    "dungeon": "4d6",
    "plains": "1d10 x 10",
    "hills": "3d10",
    "moor": "3d10",
    "mountains": "3d10",
    "forest": "3d8",
    "swamp": "3d8",
    "road": "1d20 + 10",
}


class Attitude(NamedTuple):
    """One row of the reaction table."""

    up_to: int  # on 2d6
    text: str
    successes: int | None  # that a negotiation needs; None when there is no talking


ATTITUDES = (
    Attitude(2, "attacks at once", None),
    Attitude(5, "hostile, may attack", 8),
    Attitude(8, "uncertain, confused", 6),
    Attitude(11, "no attack: leaves or hears offers", 4),
    Attitude(12, "wants to make friends", 2),
)


@dataclass(frozen=True)
class DistanceRolled(Event):
    terrain: str
    roll: Roll


@dataclass(frozen=True)
class ReactionRolled(Event):
    faces: tuple[int, int]

    @property
    def attitude(self) -> Attitude:
        return next(row for row in ATTITUDES if sum(self.faces) <= row.up_to)


@dataclass(frozen=True, kw_only=True)
class Distance(Action):
    """Roll how far apart the sides are when they meet."""

    tag = "distance"
    command = "/distance"
    right = Right.HOST

    terrain: str
    public: bool = False

    def run(self, play: Play) -> None:
        terrain = names.choose(self.terrain, tuple(DISTANCES), "a terrain")
        roll = parse(DISTANCES[terrain]).roll(play.dice_of(None), "distance")
        play.tell(DistanceRolled(terrain, roll), play.gm_roll(self.public, foes_numbers=False))


@dataclass(frozen=True, kw_only=True)
class Reaction(Action):
    """Roll how those whom the party meets feel about it."""

    tag = "reaction"
    command = "/reaction"
    right = Right.HOST

    public: bool = False

    def run(self, play: Play) -> None:
        dice = play.dice_of(None)
        faces = dice.roll(6, "reaction"), dice.roll(6, "reaction")
        play.tell(ReactionRolled(faces), play.gm_roll(self.public, foes_numbers=False))
