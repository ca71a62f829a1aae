from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import Attack, Caller, apply
from rules.core.damage import read_damage
from rules.core.game import Game
from rules.dice import Dice
from rules.systems.strikes.house_rules import HouseRules
from rules.systems.strikes.modifiers import Modifiers
from rules.systems.strikes.strike import roll_strikes

RULES = HouseRules.of(Game())


@given(st.integers(1, 10), st.sampled_from(["d6", "2d4+1", "d4-3", "4d6kh3"]), st.integers(0, 10_000))
def test_every_flurry_keeps_to_the_table(face, damage, seed):
    strikes, _ = roll_strikes(
        RULES.table[face - 1], read_damage(damage), Dice(Random(seed)), RULES, Modifiers(4), False, 1
    )
    assert len(strikes) == [0, 1, 2, 2, 3, 3, 4, 4, 4, 5][face - 1]
    crits = [strike.critical for strike in strikes]
    assert crits == sorted(crits, reverse=True), "a broken chain never resumes"
    assert any(crits) == (face == 10)
    chain = [strike.chain for strike in strikes if strike.chain is not None]
    assert len(chain) == min(sum(crits), 4)
    assert sum(roll >= 6 for roll in chain) == max(0, sum(crits) - 1)
    assert all(s.damage == max(0, s.rolls[0].total) * (4 if s.critical else 1) for s in strikes)


@pytest.mark.parametrize(
    ("damage", "settings", "dealt"),
    [
        ("d6", {}, "12 0 10 8 9 9 34 7 6 47 4 13 80 7 6 12 10 11 12 17 14 9 1 17 19 8 6 8 8 11"),
        ("2d4-3", {}, "4 6 13 3 33 56 9 4 1 38 8 3 13 1 4 6 14 4 4 7 9 3 6 29 7 0 5 8 6 6"),
        (
            "d8+2",
            {"strike_table": "1 0 0 1 1 2 2 3 3 4", "sweet_spot": "3"},
            "14 4 15 13 13 4 16 3 50 9 0 16 0 68 140 13 0 4 124 0 22 0 16 24 91 14 120 0 80 19",
        ),
    ],
)
def test_the_same_dice_give_what_release_0_2_0_gave(damage, settings, dealt):
    random, game = Random(7), Game(settings=settings)
    attacks = (apply(game, Attack(damage=damage), Caller(1, "Ana"), random) for _ in dealt.split())
    assert " ".join(str(attack.dealt) for attack in attacks) == dealt
