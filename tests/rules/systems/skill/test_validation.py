from dataclasses import replace

import pytest

from rules.errors import RuleError
from rules.systems.skill.order import RollRound
from rules.systems.skill.state import CheckRoll, Declaration, OldWounds
from rules.validation import check_game
from tests.rules.systems.skill.fight import Fight


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ready": (9,)}, "No combatant has the id 9"),
        ({"pending": (1, 2)}, "only ids that are in rolls"),
        ({"lost": (1,)}, "twice"),
        ({"rolls": None}, "only ids that are in rolls"),
        ({"rolls": {1: CheckRoll(21)}}, "from 1 to 20"),
        ({"declared": {}}, "a roll for each id"),
        ({"declared": {1: Declaration("attack", targets=(9,))}}, "never given out"),
        ({"previous": {1: Declaration("defend", defence="luck")}}, "defence must be"),
        ({"previous": {1: Declaration("attack", traits="sharp")}}, "sharp"),
        ({"joined": {2: (Declaration("other"),)}}, "only ids that are in declared"),
        ({"joined": {1: (Declaration("attack", others=(9,)),)}}, "never given out"),
        ({"joined": {1: (Declaration("help"),)}}, "makes no attack"),
        ({"entries": {1: OldWounds(hits_lost=-1)}}, "A wound in entries"),
    ],
)
def test_an_imported_round_must_hold_together(change, cause):
    fight = Fight().character("Ana").foe("Rat").start()
    fight.attack("Ana", "Rat")
    fight.do(RollRound(rolled="9"))
    check_game(fight.game)
    with pytest.raises(RuleError, match=cause):
        check_game(replace(fight.game, state=replace(fight.game.state, **change)))
