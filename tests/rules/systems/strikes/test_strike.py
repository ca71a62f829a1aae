from random import Random

from hypothesis import given
from hypothesis import strategies as st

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
