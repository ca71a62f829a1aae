from contextlib import suppress
from random import Random

import pytest

from rules import Attack
from rules.actions.powers import SetPower
from rules.core.action import Correction, Next
from rules.errors import RuleError
from rules.systems.skill.declare import StartOver
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.taps import SameAgain
from rules.systems.skill.trigger import FireTrigger
from rules.validation import check_game
from tests.rules.systems.skill.fight import Fight

POWERS = {
    "Flurry": {"traits": "2 attacks, recharge 5", "effect": "stunned", "until": "start of my next turn"},
    "Blast": {"traits": "area, fire", "effect": "ongoing 5", "until": "save"},
    "Mend": {"traits": "heal, minor", "damage": "2d6"},
    "Jab": {"traits": "free, no damage", "effect": "marked"},
    "Riposte": {"traits": "immediate"},
}


def armed(seed=None):
    fight = Fight(seed).character("Ana").character("Bryn").foe("Imp", count=3, stats="hits 9")
    fight.do(*(SetPower(actor=who, name=name, **how) for who in ("party", "Imp") for name, how in POWERS.items()))
    return fight.start()


def test_forcing_a_lost_attack_does_not_repeat_the_heal_joined_to_it():
    fight = armed().foe("Rat", rank="minion")
    fight.attack("Bryn", "Rat", power="Blast")
    fight.attack("Ana", "Rat", power="Blast")
    fight.attack("Ana", "Bryn", power="Mend")
    assert len(fight.play("19 12", "3 4")) == 1
    fight.do(ResolveRound(force=True))  # there are no dice for a second heal
    assert fight.game.state.lost == ()
    assert fight["Ana"].actions == 2


@pytest.mark.parametrize("seed", range(4))
def test_rounds_of_any_powers_can_always_be_resolved_and_exported(seed):
    fight, pick = armed(seed), Random(seed).choice
    names, powers = ("Ana", "Bryn", "Imp 1", "Imp 2", "Imp", "party"), (*POWERS, "Second Wind", "Action Point")
    for _ in range(8):
        attacks = [Attack(actor=pick(names), power=pick(powers), target=pick((*names, None))) for _ in range(12)]
        for action in (*attacks, StartOver(actor=1), SameAgain(), Attack(actor="Ana", power="Action Point")):
            with suppress(RuleError):
                fight.do(action)
            check_game(fight.game)
        fight.do(RollRound())
        fix = Correction(who=pick(names), power=pick(powers), target=pick(names))
        for action in (FireTrigger(actor=pick(names)), ResolveRound(steps=1, fixes=(fix,))):
            with suppress(RuleError):
                fight.do(action)
        while fight.game.state.pending:
            check_game(fight.game)
            fight.do(ResolveRound())
        check_game(fight.game)
        fight.do(Next())
    assert fight.game.round == 9
