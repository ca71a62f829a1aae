from collections.abc import Callable

import numpy as np
import pytest

from rules.dice.chances import Distribution
from rules.errors import RuleError


def die(sides: int) -> Distribution:
    return Distribution(1, np.full(sides, 1 / sides))


def test_figures_of_two_dice() -> None:
    odds = die(6) + die(6)
    assert (odds.lowest, odds.median, odds.highest) == (2, 7, 12)
    assert (odds.mean, odds.chance(7), odds.at_least(11)) == pytest.approx((7, 1 / 6, 1 / 12))
    assert (odds.chance(1), odds.chance(13), odds.at_least(-5), odds.at_least(10**30)) == (0, 0, 1, 0)


@pytest.mark.parametrize("sides", [2, 6, 10, 12, 20, 100])
def test_an_even_split_has_the_lower_median(sides: int) -> None:
    assert die(sides).median == sides // 2


@pytest.mark.parametrize(
    ("odds", "expected"),
    [
        (die(2).scaled(4), {4: 0.5, 8: 0.5}),
        (die(3).floored(2).scaled(-2), {-6: 1 / 3, -4: 2 / 3}),
        (die(2).scaled(0), {0: 1}),
        (die(2).repeated(0), {0: 1}),
        (die(2).repeated(3), {3: 1 / 8, 4: 3 / 8, 5: 3 / 8, 6: 1 / 8}),
        ((die(4) + -3).floored(0), {0: 0.75, 1: 0.25}),
        (die(4).floored(9), {9: 1}),
        (Distribution.mix([(1, Distribution.constant(0)), (3, die(1)), (0, die(20))]), {0: 0.25, 1: 0.75}),
    ],
)
def test_arithmetic(odds: Distribution, expected: dict[int, float]) -> None:
    assert dict(odds.items()) == pytest.approx(expected)


def test_bounds_survive_underflow() -> None:
    odds = die(6).repeated(1_000).scaled(2).floored(0)
    assert (odds.lowest, odds.highest, odds.chance(12_000)) == (2_000, 12_000, 0)
    assert odds.mean == pytest.approx(7_000, abs=1e-8)


def test_large_sums_are_accurate_and_keep_their_gaps() -> None:
    a, b = die(100).repeated(15).scaled(4), die(1_500).scaled(4)
    total = a + b
    assert np.abs(np.cumsum(total.chances - np.convolve(a.chances, b.chances))).max() < 1e-12
    assert all(value % 4 == 0 and chance >= 0 for value, chance in total.items())


@pytest.mark.parametrize(
    "build",
    [
        lambda: die(200_000) + die(200_000),
        lambda: die(6).repeated(10**9),
        lambda: die(6).scaled(10**12),
        lambda: die(5_000).combined(die(5_000), np.maximum),
        lambda: Distribution.mix([(1, die(6)), (1, Distribution.constant(10**12))]),
    ],
)
def test_too_large_is_refused(build: Callable[[], Distribution]) -> None:
    with pytest.raises(RuleError, match="too large"):
        build()
