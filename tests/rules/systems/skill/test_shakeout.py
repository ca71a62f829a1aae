import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.actions.fight import EndFight, Rest, StartFight
from rules.actions.game import StartGame
from rules.actions.hp import ChangeHealth
from rules.systems.skill.shakeout import ShakenOut
from tests.rules.systems.skill.fight import Fight


def hp(change):
    return ChangeHealth(who="Bryn", change=change)


@pytest.fixture
def fighter():
    return Fight().character("Bryn", hp=28, role="defender")


@pytest.mark.parametrize(("hits", "left"), {0: 28, 1: 21, 2: 21, 3: 14, 5: 14, 6: 7, 7: 7, 8: 1, 9: 1, 10: 0}.items())
def test_the_fighter_with_10_hits_and_28_hp(fighter, hits, left):
    fighter.start().do(hp(f"-{hits}"), EndFight())
    assert (fighter["Bryn"].health.left, fighter["Bryn"].health.unit) == (left, "hp")


def test_only_the_next_fights_own_loss_is_converted(fighter):
    fighter.start().do(hp("-2"), EndFight(), StartFight())
    assert fighter["Bryn"].health.left == 8
    fighter.do(EndFight())
    assert fighter["Bryn"].health.left == 21
    fighter.start().do(hp("-3"), hp("surge"), EndFight())
    assert fighter["Bryn"].health.left == 14


def test_healing_beyond_the_fights_wounds_is_kept(fighter):
    fighter.do(hp("=0"), StartFight(), hp("surge"), hp("surge"), EndFight())
    assert fighter["Bryn"].health.left == 14


def test_between_fights_health_is_real(fighter):
    fighter.do(hp("-20"), hp("surge"), hp("temp 7"))
    assert (fighter["Bryn"].health.left, fighter["Bryn"].health.temporary) == (15, 7)
    fighter.start()
    assert (fighter["Bryn"].health.left, fighter["Bryn"].health.temporary) == (6, 2)


def test_without_hp_surges_are_reported_and_wounds_stay_as_hits():
    fight = Fight().character("Bryn", role="defender").start()
    (shaken,) = [event for event in fight.do(hp("-3"), EndFight()) if isinstance(event, ShakenOut)]
    assert (shaken.shares[0].surges, fight["Bryn"].health.left) == (2, 7)
    fight.do(Rest(kind="extended"))
    assert fight["Bryn"].health.left == 10


def test_wounds_move_between_systems(fighter):
    fighter.start().do(hp("-2"), EndFight(), StartGame(playing="strikes"))
    assert fighter["Bryn"].health.left == 21


@given(st.integers(1, 200), st.integers(1, 40), st.data())
def test_any_wounds_go_in_rounded_up_and_come_out_no_better(maximum, hits, data):
    left = data.draw(st.integers(0, maximum))
    fight = Fight().character("Bryn", hp=maximum, stats=f"hits {hits}")
    fight.do(hp(f"={left}"), StartFight())
    entered = fight["Bryn"].health.left
    assert entered == math.ceil(hits * left / maximum)
    taken = data.draw(st.integers(0, entered))
    fight.do(hp(f"-{taken}"), EndFight())
    expected = 0 if taken == entered else max(1, left - math.ceil(4 * taken / hits) * (maximum // 4))
    assert fight["Bryn"].health.left == expected


def test_hit_points_given_during_a_fight_keep_the_wounds_from_before_it():
    fight = Fight().character("Bryn", stats="hits 8")
    fight.do(hp("-6"))
    fight.start().character("Bryn", hp=28).do(EndFight())
    assert fight["Bryn"].health.left == 7
