"""What an attack would come to, in any system."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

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
