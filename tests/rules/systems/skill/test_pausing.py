from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from rules import Attack, apply
from rules.core.action import Next
from rules.errors import RuleError
from rules.systems.skill.declare import Declare
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.state import state
from rules.validation import check_game
from tests.rules.systems.skill.fight import GM
from tests.rules.systems.skill.test_joining import POWERS, armed


@pytest.mark.parametrize("seed", range(4))
def test_pauses_at_which_nothing_fires_change_no_die_and_no_result(seed):
    fight, pick, pauses = armed(seed), Random(seed).choice, 0
    names = ("Ana", "Bryn", "Imp 1", "Imp 2", "Imp", "party")
    for _ in range(6):
        for _ in range(12):
            with suppress(RuleError):
                fight.do(Attack(actor=pick(names), power=pick([*POWERS]), target=pick(names), agreed=("ally",)))
        fight.do(Declare(actor="Bryn", text="waits", trigger="whatever comes"), RollRound())
        unpaused = replace(fight.game, state=replace(fight.game.state, passing=tuple(fight.game.combatants)))
        expected = apply(unpaused, ResolveRound(), GM, Random(seed)).game
        fight.random = Random(seed)
        while state(fight.game).pending:
            fight.do(ResolveRound())
            check_game(fight.game)
            pauses += state(fight.game).pause is not None
        assert fight.game == replace(expected, state=replace(expected.state, passing=()))
        fight.do(Next())
    assert pauses
