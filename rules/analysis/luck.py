"""Dice as they fell, against what fair dice would give."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

FEWEST_DICE = 30  # below this the bell curve is a poor guide to their average
_FEWEST_EXPECTED = 5  # of each face, for chi-squared to hold
_MOST_BINS = 20
_TAIL = 0.025


class Bin(NamedTuple):
    """One face, or a run of faces on a large die."""

    first: int
    last: int
    seen: int
    chance: float


@dataclass
class Size:
    """All the rolls of one size of die."""

    sides: int
    faces: Counter[int] = field(default_factory=Counter)

    @property
    def rolls(self) -> int:
        return self.faces.total()

    @property
    def mean(self) -> float:
        return sum(face * times for face, times in self.faces.items()) / self.rolls

    @property
    def fair_mean(self) -> float:
        return (self.sides + 1) / 2

    @property
    def deviation(self) -> float:
        """The standard deviation of one fair die."""
        return math.sqrt((self.sides**2 - 1) / 12)

    def bins(self) -> list[Bin]:
        """The rolls by face, or in ten ranges for a large die."""
        count = self.sides if self.sides <= _MOST_BINS else 10
        seen: Counter[int] = Counter()
        for face, times in self.faces.items():
            seen[(face * count - 1) // self.sides] += times
        edges = [self.sides * place // count for place in range(count + 1)]
        return [Bin(edges[i] + 1, edges[i + 1], seen[i], (edges[i + 1] - edges[i]) / self.sides) for i in range(count)]

    def unevenness(self) -> float | None:
        """How often fair dice spread over the faces this unevenly; None with too few rolls to tell."""
        counts = [(one.seen, one.chance * self.rolls) for one in self.bins()]
        if min(expected for _, expected in counts) < _FEWEST_EXPECTED:
            return None
        return chi_squared_tail(sum((seen - expected) ** 2 / expected for seen, expected in counts), len(counts) - 1)


@dataclass
class Luck:
    """Rolled dice, counted by size, with statistics on how lucky they were."""

    _sizes: dict[int, Size] = field(default_factory=dict)

    def add(self, sides: int, face: int) -> None:
        if sides > 1:
            (self._sizes.get(sides) or self._sizes.setdefault(sides, Size(sides))).faces[face] += 1

    @property
    def sizes(self) -> list[Size]:
        """The most rolled first."""
        return sorted(self._sizes.values(), key=lambda size: (-size.rolls, -size.sides))

    @property
    def dice(self) -> int:
        return sum(size.rolls for size in self._sizes.values())

    @property
    def lean(self) -> float:
        """How far the dice lie above fair, in standard errors. Every die weighs the same, whatever its size."""
        return sum(s.rolls * (s.mean - s.fair_mean) / s.deviation for s in self._sizes.values()) / math.sqrt(self.dice)

    @property
    def luckier_than(self) -> float:
        """The share of fair runs of this length that come out lower."""
        return NormalDist().cdf(self.lean)

    @property
    def rarity(self) -> float:
        """How often fair dice lean this far, either way."""
        return math.erfc(abs(self.lean) / math.sqrt(2))

    @property
    def unseen_bias(self) -> float:
        """The smallest bias, in points on a d20, that this many dice would detect half of the time."""
        return NormalDist().inv_cdf(1 - _TAIL) * Size(20).deviation / math.sqrt(self.dice)

    def most_uneven(self) -> tuple[Size, float] | None:
        """The least even die size and its p-value, multiplied by the number of sizes tested."""
        tested = [(size, chance) for size in self.sizes if (chance := size.unevenness()) is not None]
        if not tested:
            return None
        size, chance = min(tested, key=lambda pair: pair[1])
        return size, min(1, chance * len(tested))


def chi_squared_tail(value: float, freedom: int) -> float:
    """The chance of `value` or more, by the closed form for whole degrees of freedom."""
    half, odd = value / 2, freedom % 2
    powers = (place + odd / 2 for place in range(freedom // 2))
    return odd * math.erfc(math.sqrt(half)) + sum(math.exp(-half) * half**p / math.gamma(p + 1) for p in powers)


def usual_count(rolls: int, chance: float) -> tuple[int, int]:
    """The range that holds 95% of the counts of a face with this `chance`, over `rolls` rolls."""
    mean, reach = rolls * chance, 6 * math.sqrt(rolls * chance) + 6
    counts = range(max(0, int(mean - reach)), min(rolls, int(mean + reach)) + 1)
    log_odds = math.log(chance / (1 - chance))
    logs = [count * log_odds - math.lgamma(count + 1) - math.lgamma(rolls - count + 1) for count in counts]
    peak = max(logs)
    below = list(accumulate(math.exp(log - peak) for log in logs))
    usual = [count for count, weight in zip(counts, below, strict=True) if weight > _TAIL * below[-1]]
    return usual[0], next(count for count, w in zip(counts, below, strict=True) if w >= (1 - _TAIL) * below[-1])
