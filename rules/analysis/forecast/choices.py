"""Everyone's moves for one kind of action, as arrays that thousands of fights can look up at once.

A fighter's moves are the bits of a word, best first. Masks strike out those that are spent or do not fit the moment,
and the lowest bit that is left is the choice.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.analysis.forecast.draws import Move
from rules.analysis.forecast.lineup import LATER, MOST_MOVES, OPENING, Lineup, uses_left
from rules.core.game import Combatant
from rules.core.limits import MAX_ATTACKS
from rules.core.power import Power
from rules.dice.chances import Values

Bits = NDArray[np.uint64]

IDLE = 0  # the move of someone who has none
MOST_TARGETS = MAX_ATTACKS
_NEVER = 1 << 30  # turns, for a power that was spent before it had its cooldown


class Cost(NamedTuple):
    """What one fighter's power takes from one of the lineup's stocks."""

    user: int
    bits: np.uint64
    stock: int
    amount: int
    paid_by: NDArray[np.bool]  # by the move's number


class Choices:
    """The moves for the standard action, or for the lesser one: a minor, move or free action."""

    def __init__(self, lineup: Lineup, standard: bool) -> None:
        fighters, everyone = lineup.fighters, range(len(lineup.fighters))
        self._moves = own = [lineup.moves(place, standard) for place in everyone]
        self.heals_at = 4 if standard else 2  # a patient has at most a quarter, or a half, of their health

        # By fighter
        self.ready = self._bits(lambda user, move: move.use < uses_left(fighters[user], move.power))
        self.at_leisure = self._bits(lambda user, move: fighters[user].foe or move.power.usage != "daily")
        self.overkill = self._bits(lambda _, move: not move.power.spends_nothing and move.targets == 1)
        self.heals = self._bits(lambda _, move: not move.power.attacks)
        self.heals_others = self.heals & self._bits(lambda _, move: "personal" not in move.power.traits)
        self.attacks_among = np.array([self._attacks_among(enemies) for enemies in range(MOST_TARGETS + 1)])
        self.suits = np.zeros((len(own), len(own)), np.uint64)  # by user and first target
        self.finishes = np.zeros((len(own), len(own)), np.int64)  # the health that an at-will's usual hit takes
        self._numbers = np.full((len(own), MOST_MOVES + 2), IDLE)
        self.recharges = [(bits, needed) for bits, needed, _ in self._coming_back("recharge", fighters)]
        self.cooldowns = self._coming_back("cooldown", fighters)

        # By the move's number
        moves = [(user, move) for user in everyone for move in own[user]]
        self.targets = np.array([0, *(move.targets for _, move in moves)])
        self.attacks = np.array([False, *(move.power.attacks for _, move in moves)])
        self.reliable = np.array([False, *("reliable" in move.power.traits for _, move in moves)])
        self.shares_roll = np.array([False, *(lineup.system.shares_roll and move.power.is_area for _, move in moves)])
        self.order_bonus = np.array([0, *(lineup.order_bonus(user, move) for user, move in moves)])
        self.spends = np.array([0, *(self._same_use(user, move) for user, move in moves)], np.uint64)
        self.draws = np.zeros((2, 1 + len(moves), len(own)), np.int64)  # by phase, move and target
        self.costs = [
            Cost(
                user,
                np.uint64(self._of_power(user, power)),
                stock,
                amount,
                np.array([False, *((one, its.power) == (user, power) for one, its in moves)]),
            )
            for user, power in dict.fromkeys((user, move.power) for user, move in moves)
            for stock, amount in lineup.costs(user, power).items()
        ]

        for number, (user, move) in enumerate(moves, 1):
            bit = list(own[user]).index(move)
            self._numbers[user, bit + 1] = number
            self.suits[user, own[user][move]] |= np.uint64(1 << bit)
            for target in lineup.enemies(user) if move.targets > 1 else own[user][move]:
                opening, later = (lineup.draw(phase, user, move, target) for phase in (OPENING, LATER))
                self.draws[:, number, target] = opening.place, later.place
                if move.plain:
                    self.finishes[user, target] = later.usual_hit

    def best(self, users: Values, usable: Bits) -> Values:
        """The number of each user's best move among the usable."""
        numbers: Values = self._numbers[users, np.bitwise_count(usable ^ (usable - np.uint64(1)))]
        return numbers

    def _bits(self, included: Callable[[int, Move], bool]) -> Bits:
        words = (
            sum(included(user, move) << bit for bit, move in enumerate(own)) for user, own in enumerate(self._moves)
        )
        return np.fromiter(words, np.uint64)

    def _attacks_among(self, enemies: int) -> Bits:
        return self._bits(lambda _, move: move.power.attacks and move.targets <= enemies)

    def _of_power(self, user: int, power: Power, use: int | None = None) -> int:
        moves = enumerate(self._moves[user])
        return sum(1 << bit for bit, move in moves if move.power.name == power.name and use in (None, move.use))

    def _same_use(self, user: int, move: Move) -> int:
        return 0 if move.power.usage == "at-will" else self._of_power(user, move.power, move.use)

    def _coming_back(self, trait: str, fighters: Sequence[Combatant]) -> list[tuple[Bits, Values, Values]]:
        """Everyone's first power with this trait, then their second, and so on.

        Each has its moves, the trait's number, and the turns until it is back if it is cooling down now.
        """
        layers: list[tuple[Bits, Values, Values]] = []
        for user, own in enumerate(self._moves):
            for layer, power in enumerate(dict.fromkeys(move.power for move in own if move.power.number(trait))):
                if layer == len(layers):
                    numbers = np.zeros(len(fighters), np.int64)
                    layers.append((np.zeros(len(fighters), np.uint64), numbers, numbers.copy()))
                (bits, numbers, turns), one = layers[layer], fighters[user]
                bits[user], numbers[user] = self._of_power(user, power), power.number(trait)
                turns[user] = one.used.get(power.name, _NEVER) if power.name in one.spent else numbers[user] + 1
        return layers
