import math
from random import Random

import pytest

from bot.cogs.odds.luck import _verdict
from rules.analysis.luck import Luck, chi_squared_tail, usual_count


def luck_of(*dice):
    luck = Luck()
    for sides, face in dice:
        luck.add(sides, face)
    return luck


@pytest.mark.parametrize(("value", "freedom"), [(3.841, 1), (5.991, 2), (11.070, 5), (16.919, 9), (30.144, 19)])
def test_chi_squared_matches_its_table(value, freedom):
    assert chi_squared_tail(value, freedom) == pytest.approx(0.05, abs=1e-4)
    assert chi_squared_tail(0, freedom) == 1


@pytest.mark.parametrize(("rolls", "sides"), [(1, 20), (30, 6), (100, 2), (400, 20)])
def test_the_usual_band_is_the_narrowest_that_leaves_out_no_more_than_its_tails(rolls, sides):
    chances = [math.comb(rolls, n) * (sides - 1) ** (rolls - n) / sides**rolls for n in range(rolls + 1)]
    low, high = usual_count(rolls, 1 / sides)
    assert sum(chances[:low]) <= 0.025 < sum(chances[: low + 1])
    assert sum(chances[high + 1 :]) <= 0.025 < sum(chances[high:])


@pytest.mark.parametrize("sides", [20, 21, 37, 100])
def test_every_face_falls_in_its_own_bin(sides):
    (size,) = luck_of(*((sides, face) for face in range(1, sides + 1))).sizes
    assert all(one.seen == one.last - one.first + 1 == round(one.chance * sides) for one in size.bins())


@pytest.mark.parametrize(
    ("dice", "verdict"),
    [
        ([(20, 20)] * 29, "too few to tell"),
        ([(20, 20)] * 30, "very unusually high"),
        ([(6, 1)] * 30, "very unusually low"),
        ([(20, 13)] * 30, "running hot"),
        ([(20, 8)] * 30, "running cold"),
        ([(6, 3), (6, 4)] * 30, "very unusually uneven"),
        ([(6, face) for face in range(1, 7)] * 5, "ordinary luck"),
        ([(6, face) for face in range(1, 7)] * 5 + [(1_000_000, 1_000_000), *[(1, 1)] * 99], "ordinary luck"),
    ],
)
def test_verdicts(dice, verdict):
    assert _verdict(luck_of(*dice))[0] == verdict


def test_fair_dice_are_called_lucky_about_as_often_as_the_verdict_says():
    random = Random(1)
    runs = [luck_of(*((sides, random.randint(1, sides)) for sides in [6, 6, 6, 10, 20] * 10)) for _ in range(2000)]
    verdicts = [_verdict(luck)[0] for luck in runs]
    assert 70 < sum(verdict.startswith("running") for verdict in verdicts) < 130
    assert sum(verdict.startswith("very") for verdict in verdicts) < 12
