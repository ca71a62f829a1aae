import math
from collections import Counter
from functools import cache
from itertools import count
from random import Random

import pytest
from icepool import d

from rules import RuleError, apply
from rules.actions.fight import StartFight
from rules.analysis.forecast import MAX_ROUNDS, Forecast, _SimulatedFight, forecast
from rules.systems import SYSTEMS
from tests.rules.analysis.games import GM, after, game_of
from tests.rules.systems.strikes import peer

FIGHTS = 1500


def duel(ana, imp, ana_health, imp_health):
    """Ana's exact chance when she strikes first, and when second. `ana` and `imp` map damage to its chance."""

    @cache
    def first(mine, theirs):
        # Both may deal nothing, which brings the same state round again.
        return (she_hurts(mine, theirs) + ana[0] * it_hurts(mine, theirs)) / (1 - ana[0] * imp[0])

    def second(mine, theirs):
        return it_hurts(mine, theirs) + imp[0] * first(mine, theirs)

    @cache
    def she_hurts(mine, theirs):
        return sum(p * (1 if n >= theirs else second(mine, theirs - n)) for n, p in ana.items() if n)

    @cache
    def it_hurts(mine, theirs):
        return sum(p * first(mine - n, theirs) for n, p in imp.items() if 0 < n < mine)

    return first(ana_health, imp_health), second(ana_health, imp_health)


def strikes(sides):
    attack = peer.attack(d(sides))
    return {n: float(attack.probability(n)) for n in attack.outcomes()}


def assert_near(found, exact):
    assert abs(found.chance - exact) < 3 * math.sqrt(exact * (1 - exact) / FIGHTS)
    assert found.party_wins + found.foe_wins == found.fights == FIGHTS
    assert sum(found.downs.values()) == found.costly == found.foe_wins


@pytest.fixture
def strikes_duel():
    game = game_of({"name": "Ana", "hp": 24, "damage": "d8"}, foes=[{"name": "Imp", "hp": 25}])
    return game, *duel(strikes(8), strikes(6), 24, 25)


def test_a_strikes_duel_comes_out_as_solved(strikes_duel):
    game, first, second = strikes_duel
    assert_near(forecast(game, Random(1), FIGHTS), (first + second) / 2)


def test_a_fight_that_is_on_is_continued_from_its_turn(strikes_duel):
    game, first, second = strikes_duel
    assert first - second > 0.2
    assert_near(forecast(after(game, "fight start", rolled="20 1"), Random(1), FIGHTS), first)
    assert_near(forecast(after(game, "fight start", rolled="1 20"), Random(1), FIGHTS), second)


def test_a_boxes_duel_comes_out_as_solved():
    ana, imp = {"name": "Ana", "stats": "boxes 3, attack +9"}, {"name": "Imp", "stats": "boxes 2, attack +2"}
    first, second = duel({0: 0.25, 1: 0.7, 2: 0.05}, {0: 0.6, 1: 0.35, 2: 0.05}, 3, 2)  # both have AC 15
    leads = 210 / 400  # a tie goes to the earlier roller
    found = forecast(game_of(ana, foes=[imp], system="boxes"), Random(1), FIGHTS)
    assert_near(found, leads * first + (1 - leads) * second)


def test_a_skill_duel_comes_out_as_solved():
    ana, imp = {"name": "Ana", "stats": "hits 1, attack +9"}, {"name": "Imp", "stats": "hits 1, attack +4"}
    # Any hit ends it, and the higher total goes first. Tied totals are settled by even initiative.
    totals = [(mine + 9, theirs + 4) for mine in range(1, 21) for theirs in range(1, 21)]
    decisive = [(mine, theirs) for mine, theirs in totals if max(mine, theirs) >= 15]
    exact = sum((mine > theirs) + (mine == theirs) / 2 for mine, theirs in decisive) / len(decisive)
    found = forecast(game_of(ana, foes=[imp], system="skill"), Random(1), FIGHTS)
    assert_near(found, exact)
    assert found.mean_rounds == pytest.approx(400 / len(decisive), abs=0.04)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(5))
def test_a_fight_goes_die_for_die_as_it_does_at_the_table(system, seed):
    party = [{"name": "Ana", "hp": 30, "role": "striker"}, {"name": "Bryn", "hp": 40, "stats": "regen 2"}]
    game = game_of(*party, foes=[{"name": "Imp", "count": 2, "hp": 30, "stats": "leader"}], system=system)
    game = after(game, "power set", name="Burn", damage="2d6", traits="encounter, ongoing 5", **{"as": "Ana"})
    rehearsed, random = Random(seed), Random(seed)
    found = forecast(game, rehearsed, 1)

    game = apply(game, StartFight(), GM, random).game
    while len({one.side for one in game.combatants.values() if one.standing}) == 2:
        last_round, game = game.round, apply(game, SYSTEMS[system].autoplay(game), GM, random).game
    assert rehearsed.getstate() == random.getstate()
    assert found.rounds == {last_round: 1}
    assert set(found.downs) == {one.id for one in game.party if one.health.down}
    assert found.party_wins == any(one.standing for one in game.party)


def test_a_fight_that_cannot_end_is_undecided():
    game = game_of({"name": "Ana", "hp": 5, "damage": "0"}, foes=[{"name": "Imp", "hp": 5, "damage": "0"}])
    found = forecast(game, Random(1), 2)
    assert (found.undecided, found.chance, found.rounds) == (2, 0, {MAX_ROUNDS: 2})


def test_time_running_out_keeps_only_whole_fights(strikes_duel):
    asked = count()
    found = forecast(strikes_duel[0], Random(1), out_of_time=lambda: next(asked) >= 100)
    assert 10 < found.fights < 100
    assert found == forecast(strikes_duel[0], Random(1), found.fights)


@pytest.mark.parametrize("system", SYSTEMS)
def test_hidden_foes_fight_and_the_away_do_not(system):
    dragon = {"name": "Dragon", "hp": 9999, "damage": "99", "level": 30, "rank": "solo", "stats": "hidden"}
    game = game_of({"name": "Ana", "hp": 5}, {"name": "Bryn"}, foes=[dragon], system=system)
    found = forecast(after(game, "char away", name="Bryn"), Random(1), 10)
    assert (found.foe_wins, found.downs) == (10, {game.party[0].id: 10})


@pytest.mark.parametrize(
    ("party", "foes", "cause"),
    [
        ([{"name": "Ana", "hp": 5}], [], "no standing foe"),
        ([], [{"name": "Imp", "hp": 5}], "no standing character"),
        ([{"name": "Ana"}], [{"name": "Imp"}], "Ana and Imp cannot go down without hit points"),
    ],
)
def test_what_is_no_fight_is_refused(party, foes, cause):
    with pytest.raises(RuleError, match=cause):
        forecast(game_of(*party, foes=foes), Random(1))


def test_the_margin_is_wilsons_and_never_nothing():
    assert Forecast(81, rounds=Counter({1: 263})).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Forecast(500, rounds=Counter({1: 1000})).margin == pytest.approx(0.0309, abs=1e-4)
    assert Forecast(1000, rounds=Counter({1: 1000})).margin == pytest.approx(0.0038, abs=1e-4)


@pytest.mark.parametrize("initiative", ["individual", "side"])
def test_in_boxes_whoever_has_just_attacked_does_not_attack_again(initiative):
    sheet = {"stats": "boxes 1, attack 50"}
    game = game_of({"name": "Ana", **sheet}, foes=[{"name": "Imp", **sheet}], system="boxes", initiative=initiative)
    game = after(after(game, "fight start", rolled="20 1"), "attack", traits="ranged", rolled="1")
    assert forecast(game, Random(1), 200) == forecast(after(game, "next"), Random(1), 200)


def test_in_skill_a_save_can_end_an_effect():
    sheet = {"stats": "hits 100"}
    game = after(game_of({"name": "Ana", **sheet}, foes=[{"name": "Imp", **sheet}], system="skill"), "fight start")
    play = _SimulatedFight(after(game, "effect add", who="Imp", name="dazed", until="save"), Random(1))
    while play.game.round < 10:
        play.take(play.system.autoplay(play.game))
    assert play.game.foes[0].effects == ()
