"""The exact odds of an expression. Importing this loads numpy."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from rules.dice.chances import NEGLIGIBLE, Chances, Distribution, check_span, too_large
from rules.dice.rolling import Expression
from rules.dice.tree import Brackets, Node, Number, Pool, Product, Sum, pools_in

__all__ = ["Distribution", "distribution", "distributions", "explosion_cutoff"]

# Explosions are followed until a longer run is no likelier than this.
_EXPLOSION_CUTOFF_CHANCE = 1e-12
# For a whole expression, in rough nanoseconds. Work is counted, not timed, so a roll gets the same answer anywhere.
_BUDGET = 300_000_000


def distribution(expression: Expression) -> Distribution:
    """The chance of every total, or a quick refusal if there are too many to work out."""
    return distributions([expression])[0]


def distributions(expressions: Sequence[Expression]) -> list[Distribution]:
    """The distributions of several expressions. They share one work limit, so a refusal comes as quickly."""
    found, budget = [], _BUDGET
    for expression in expressions:
        calculator = _Calculator(explosion_cutoff(expression) or 0, budget)
        found.append(calculator.of(expression.tree))
        budget = calculator.budget
    return found


def explosion_cutoff(expression: Expression) -> int | None:
    """How many explosions of one die `distribution` follows, or None if nothing explodes."""
    chances = [_faces(pool).chance(pool.sides) for pool in pools_in(expression.tree) if pool.explodes]
    if not chances:
        return None
    return math.ceil(math.log(_EXPLOSION_CUTOFF_CHANCE) / math.log(max(chances))) if any(chances) else 0


def _faces(pool: Pool) -> Distribution:
    """The face that one die settles on, after its rerolls."""
    chances = np.full(check_span(1, pool.sides), 1 / pool.sides)
    if pool.reroll is None:
        return Distribution(1, chances)
    again = pool.reroll.faces
    chances[again.start - 1 : again.stop - 1] = 0
    if pool.reroll.once:
        return Distribution(1, chances + len(again) / pool.sides**2)
    return _possible(Distribution(1, chances), pool.sides)


def _possible(faces: Distribution, highest: int) -> Distribution:
    """A die, given that it shows no more than `highest`, with faces that it cannot show trimmed from the ends."""
    chances = faces.chances[: highest - faces.lowest + 1]
    places = np.flatnonzero(chances)
    return Distribution(faces.lowest + int(places[0]), chances[places[0] : places[-1] + 1] / chances.sum())


def _worth(pool: Pool, faces: Distribution) -> Distribution:
    if pool.most:
        faces = faces.scaled(-1).floored(-pool.most).scaled(-1)
    return faces.floored(pool.least or 1)


class _Calculator:
    """Works out the distribution of a tree, and refuses once its budget of work is spent."""

    def __init__(self, depth: int, budget: int) -> None:
        self._depth = depth
        self.budget = budget

    def of(self, node: Node) -> Distribution:
        """The distribution of this part of the tree."""
        match node:
            case Number():
                return Distribution.constant(node.value)
            case Pool():
                return self._charged(self._pool(node))
            case Sum():
                total = Distribution.constant(0)
                for sign, term in node.terms:
                    total = self._add(total, self.of(term).scaled(sign))
                return total
            case Product():
                left, right = self.of(node.left), self.of(node.right)
                self._spend(20 * int(np.count_nonzero(left.chances)) * int(np.count_nonzero(right.chances)))
                return left.combined(right, np.multiply if node.operator == "x" else np.floor_divide)
            case Brackets():
                return self.of(node.inner)

    def _pool(self, pool: Pool) -> Distribution:
        faces = _faces(pool)
        explosion = faces.chance(pool.sides) if pool.explodes else 0
        if not explosion:
            return _sum_of_ranks(_worth(pool, faces), pool.count, pool.kept(pool.count), self._spend)

        # Each die is a run of highest faces, then one last face that is lower.
        top, last = pool.worth(pool.sides), _worth(pool, _possible(faces, pool.sides - 1))
        runs = explosion ** np.arange(self._depth + 1) * (1 - explosion)
        if pool.selections:
            return self._selected(pool, top, last, Distribution(0, runs / runs.sum()).repeated(pool.count))
        outcomes = [(chance, last + top * run) for run, chance in enumerate(runs.tolist())]
        outcomes.append((explosion ** len(runs), Distribution.constant(top * len(runs))))
        return Distribution.mix((max(chance, NEGLIGIBLE), total) for chance, total in outcomes).repeated(pool.count)

    def _selected(self, pool: Pool, top: int, last: Distribution, explosions: Distribution) -> Distribution:
        """Keeping among exploded dice. Sorted, the pool is its `count` last faces, and the highest faces above."""
        self._spend(10_000 * len(explosions.chances))
        by_ranks: defaultdict[range, list[tuple[float, Distribution]]] = defaultdict(list)
        for extra, chance in explosions.items():
            kept = pool.kept(pool.count + extra)
            ranks = range(kept.start, min(kept.stop, pool.count))
            by_ranks[ranks].append((max(chance, NEGLIGIBLE), Distribution.constant(top * (len(kept) - len(ranks)))))
        outcomes = []
        for ranks, tops in by_ranks.items():
            lower = self._charged(_sum_of_ranks(last, pool.count, ranks, self._spend))
            outcomes.append((sum(chance for chance, _ in tops), self._add(lower, Distribution.mix(tops))))
        return Distribution.mix(outcomes)

    def _add(self, a: Distribution, b: Distribution) -> Distribution:
        return a + b if a.lowest == a.highest or b.lowest == b.highest else self._charged(a + b)

    def _charged(self, result: Distribution) -> Distribution:
        """Take the work of a convolution from the budget. That can be done afterwards, since one is always quick."""
        self._spend(200 * len(result.chances))
        return result

    def _spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise too_large()


def _sum_of_ranks(die: Distribution, count: int, ranks: range, spend: Callable[[int], None]) -> Distribution:
    """Roll `count` of `die`, sort them from the lowest, and add up those at `ranks`.

    `spend` is told the work, in rough nanoseconds, before it is done.
    """
    if len(ranks) in (0, count):
        return die.repeated(len(ranks))
    if ranks.stop < count - ranks.start:
        # The work grows with the distance from the top, so ranks near the bottom are counted upside down.
        mirrored = range(count - ranks.stop, count - ranks.start)
        return _sum_of_ranks(die.scaled(-1), count, mirrored, spend).scaled(-1)

    # Go down the faces, deciding how many of the dice still unplaced show each one. Row r of `state` is "r dice are
    # placed", and the last row is "every kept die is placed". A column is how far the kept dice so far stand above
    # the current face in all, which placing more dice on that face does not change: one matrix product does it.
    depth = count - ranks.start
    width = check_span(die.lowest * len(ranks), die.highest * len(ranks))
    rows = depth + 1
    spend(len(die.chances) * (40_000 + rows * (1_500 + 20 * count + 4 * width + rows * width // 16)))
    kept_by_row = [max(0, placed - (count - ranks.stop)) for placed in range(rows)]
    placing = _placing(count, depth)
    state = np.zeros((rows, width))
    state[0, 0] = 1
    at_most = np.cumsum(die.chances)
    for face in range(len(die.chances) - 1, 0, -1):
        if die.chances[face]:
            state = placing(die.chances[face] / at_most[face]) @ state
            state[state < NEGLIGIBLE] = 0
        for row, kept in enumerate(kept_by_row):
            if kept:
                state[row, kept:] = state[row, :-kept]
                state[row, :kept] = 0
    # Whatever is still unplaced shows the lowest face.
    return Distribution(die.lowest * len(ranks), state.sum(axis=0))


def _placing(count: int, depth: int) -> Callable[[float], Chances]:
    """For the chance that an unplaced die shows this face, the binomial chances of going from each row to each."""
    log_factorial = np.concatenate(([0.0], np.cumsum(np.log(np.arange(1, count + 1)))))
    before, after = np.arange(depth + 1)[None, :], np.arange(count + 1)[:, None]
    shown, left = np.maximum(after - before, 0), count - after
    log_ways = np.where(
        after >= before, log_factorial[count - before] - log_factorial[shown] - log_factorial[left], -np.inf
    )

    def placing(chance: float) -> Chances:
        moves: Chances = np.exp(log_ways + shown * np.log(chance) + left * np.log1p(-chance))
        moves[moves < NEGLIGIBLE] = 0
        moves[depth] = moves[depth:].sum(axis=0)
        moves = moves[: depth + 1]
        moves /= moves.sum(axis=0)
        return moves

    return placing
