"""What an effect does and how long it lasts, as read once from what was typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rules.dice import parse

Until = Literal["removed", "save", "round", "turn", "start", "fight"]


@dataclass(frozen=True)
class Condition:
    """One thing that an effect does."""

    kind: str
    amount: int = 0
    types: tuple[str, ...] = ()  # of damage
    by: int = 0  # the combatant whose mark it is
    dice: str = ""  # rolled each time, in place of the amount

    @property
    def size(self) -> float:
        """Its amount, or about what its dice average. Of two alike, the larger counts."""
        if not self.dice:
            return self.amount
        dice = parse(self.dice)
        return dice.maximum().total - sum(count * (sides - 1) / 2 for count, sides in dice.pools)


Words = Mapping[str, tuple[Condition, ...]]  # a table's own, each with what it means


@dataclass(frozen=True)
class Duration:
    """How long an effect will last, before it is put on anyone."""

    until: Until = "fight"
    rounds: int = 0
    whose: Literal["target", "user", "named"] = "target"  # the turn at whose end ("turn") or "start" it is over
    name: str = ""  # of the one who is "named"

    def __str__(self) -> str:
        """In words that read back the same."""
        if self.until == "round":
            return f"for {self.rounds} round{'s' if self.rounds > 1 else ''}"
        if self.until in ("turn", "start"):
            whose = {"target": "the target's", "user": "my", "named": f"{self.name}'s"}[self.whose]
            return f"until the {'end' if self.until == 'turn' else 'start'} of {whose} next turn"
        return {"removed": "until removed", "save": "save ends", "fight": "until the fight ends"}[self.until]


@dataclass(frozen=True)
class PowerEffect:
    """What a power leaves on each target that it hits or helps. `str` gives text that reads back the same."""

    name: str
    conditions: tuple[Condition, ...] = ()
    duration: Duration = Duration()
    marker: str = ""  # whose mark it is, if not its user's

    def __str__(self) -> str:
        return f"{self.name} ({self.duration})"
