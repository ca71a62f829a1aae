import math
from collections import Counter
from random import Random

import icepool
import pytest
from icepool import d

from rules import Attack, Game, RuleError, apply, odds
from rules.dice import distribution
from rules.systems.strikes.attack import Struck
from rules.systems.strikes.combo import Combo
from tests.rules.analysis.games import GM, game_of
from tests.rules.systems.strikes import peer

DAMAGES = {
    "d6": d(6),
    "7": icepool.Die([7]),
    "2d8+3": 2 @ d(8) + 3,
    "d4-3": d(4) - 3,
    "4d6kh3": d(6).highest(4, 3),
    "2d20kl1": d(20).lowest(2),
    "2d6ro<3": 2 @ d(6).reroll([1, 2], depth=1),
    "d8rr1": d(8).reroll([1], depth="inf"),
    "10d10": 10 @ d(10),
}


def of(*damages, **settings):
    return odds(Game(settings=settings), *(Attack(damage=damage) for damage in damages))


def assert_same(points, die):
    assert (points.lowest, points.highest) == (die.min_outcome(), die.max_outcome())
    assert sum(abs(points.chance(n) - die.probability(n)) for n in range(points.lowest, points.highest + 1)) < 1e-9
    assert points.mean == pytest.approx(float(die.mean()), abs=1e-9)
    assert points.median == die.median_low()


def test_the_published_figures_for_a_d6():
    punch = of("d6")
    assert punch.points.mean == pytest.approx(11.834375, abs=1e-12)
    assert (f"{punch.points.at_least(10):.3%}", f"{punch.points.at_least(35):.3%}") == ("52.913%", "5.096%")
    assert (punch.points.lowest, punch.points.highest, punch.cutoff) == (0, 120, None)
    assert (punch.miss, punch.critical_miss, punch.crit) == pytest.approx((0.1, 0.04, 0.1))


@pytest.mark.parametrize("damage", DAMAGES)
def test_an_attack_equals_icepools(damage):
    assert_same(of(damage).points, peer.attack(DAMAGES[damage]))


@pytest.mark.parametrize(
    "damages", [("d6", "d6"), ("d6", "4d6kh3", "2d6ro<3"), ("d6", "d8rr1", "d6", "d4-3", "7")], ids="+".join
)
def test_a_combo_equals_icepools(damages):
    assert_same(of(*damages).points, sum(peer.attack(DAMAGES[damage]) for damage in damages))


@pytest.mark.parametrize(
    ("table", "multiplier", "sweet_spot"),
    [
        ("1 1 1 1 1 1 1 1 1 1", 2, 6),
        ("0 0 0 1 1 1 2 2 9 3", 3, 1),
        ("0 1 2 2 3 3 4 4 4 5", 10, 11),
        ("2 1 0 2 3 3 4 4 4 0", 1, 9),
    ],
)
def test_house_rules_equal_icepools(table, multiplier, sweet_spot):
    found = of("d6", strike_table=table, crit_multiplier=str(multiplier), sweet_spot=str(sweet_spot))
    assert_same(found.points, peer.attack(d(6), table, multiplier, sweet_spot))


def test_maximum_damage_is_for_combos_alone():
    assert_same(of("d6!", "2d4", combo_damage="maximum").points, sum(peer.attack(icepool.Die([n])) for n in (6, 8)))
    assert of("d6!", "2d4", combo_damage="maximum").cutoff is None
    assert_same(of("d6", combo_damage="maximum").points, peer.attack(d(6)))


def test_exploding_dice_state_their_cut_off():
    found = of("d6!")
    assert found.cutoff == 16
    assert_same(found.points, peer.attack(d(6).explode(depth=16)))
    assert found.points.mean == pytest.approx(3.38125 * 4.2, abs=1e-9)  # with no cut-off at all


@pytest.mark.parametrize(
    ("damages", "settings"),
    [
        (["d6"], {}),
        (["2d4kh1-2", "d4!"], {"strike_table": "0 0 0 1 2 3 3 3 3 4", "sweet_spot": "3", "critical_miss_save": "11"}),
    ],
)
def test_the_engine_rolls_what_the_odds_say(damages, settings):
    names, runs, random = ["Ana", "Bryn"][: len(damages)], 4000, Random(1)
    game = game_of(*({"name": n, "damage": damage} for n, damage in zip(names, damages, strict=True)), **settings)
    action = Combo(partners="Ana, Bryn") if len(names) > 1 else Attack(actor="Ana")
    told = [e for _ in range(runs) for e, _ in apply(game, action, GM, random).told if isinstance(e, Struck)]
    found = odds(game, *(Attack(actor=name) for name in names))

    dealt = Counter(struck.damage for struck in told)
    gaps = [sum(n for v, n in dealt.items() if v >= least) / runs - found.points.at_least(least) for least in dealt]
    assert max(map(abs, gaps)) < 1.63 / math.sqrt(runs)  # Kolmogorov's bound at 1%
    for chance, times in [
        (found.miss, sum(not any(part.flurry.strikes for part in struck.parts) for struck in told)),
        (found.crit, sum(any(part.flurry.crits for part in struck.parts) for struck in told)),
        (found.critical_miss, sum(bool(struck.miss and struck.miss.critical) for struck in told)),
    ]:
        assert abs(times - runs * chance) < 3.5 * math.sqrt(runs * chance * (1 - chance))


@pytest.mark.parametrize("damages", [["1000d1000"], ["d1000000"], ["d20000"], ["1000d100kh500"], ["d1000"] * 20])
def test_too_large_is_refused_before_any_strike_is_added_up(damages, monkeypatch):
    monkeypatch.setattr("rules.systems.strikes.odds._Flurries.total", None)
    with pytest.raises(RuleError, match="too large to work out"):
        of(*damages)


def test_a_combo_gets_the_work_of_one_roll(monkeypatch):
    monkeypatch.setattr(distribution, "_BUDGET", 250_000)
    assert of("d20").points.highest == of("d19+1").points.highest == 400
    with pytest.raises(RuleError, match="too large"):
        of("d20", "d19+1")


def test_a_combo_holds_twenty():
    assert of(*["d6"] * 20).points.mean == pytest.approx(20 * 11.834375)
    with pytest.raises(RuleError, match="at most 20"):
        of(*["d6"] * 21)
