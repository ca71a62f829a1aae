"""An attack with `choose`, which the Aim buttons of release 0.1.0 hold."""

from random import Random

import pytest

from rules.actions.characters import SetCharacter
from rules.actions.foes import AddFoe
from rules.actions.powers import SetPower
from rules.core.action import Attack, Question
from rules.core.game import Caller, Game
from rules.engine import apply

ANA = Caller(1, "Ana", gm=True)


def answered(game, action, label):
    with pytest.raises(Question) as asked:
        apply(game, action, ANA, Random(1))
    return dict(asked.value.choices)[label]


def test_it_asks_for_the_power_and_the_target():
    game = Game()
    powers = SetPower(actor="Ana", name="Axe", damage="d12"), SetPower(actor="Ana", name="Jab", damage="7")
    for action in (SetCharacter(name="Ana"), *powers, AddFoe(name="Imp", count=2)):
        game = apply(game, action, ANA, Random(1)).game
    aim = Attack(actor=game.party[0].id, choose=True, rolled="2")
    attack = answered(game, answered(game, aim, "Jab"), "Imp 2")
    assert [foe.health.lost for foe in apply(game, attack, ANA, Random(1)).game.foes] == [0, 7]
