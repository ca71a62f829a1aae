import pytest

from rules.actions.effects import AddEffect, Save
from rules.actions.foes import RemoveFoe
from rules.actions.hp import ChangeHealth
from rules.actions.surprise import Surprise
from rules.core.action import Next
from rules.systems.skill.declare import Declare
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ActionLost, ResolveRound
from rules.systems.skill.trigger import FireTrigger
from tests.rules.systems.skill.fight import Fight


@pytest.fixture
def fight():
    return Fight().character("Ana").character("Bryn").foe("Rat", count=2, rank="minion").start()


def test_dice_go_in_the_order_first_declared(fight):
    for name in ("Rat 2", "Ana", "Bryn"):
        fight.declare(name)
    fight.declare("Rat 2", bonus=1)
    fight.do(RollRound(rolled="3 9 15"))
    assert fight.order() == ["Bryn", "Ana", "Rat 2"]


def test_ties_roll_initiative_in_that_order_and_again(fight):
    for name in ("Ana", "Rat 1", "Bryn", "Rat 2"):
        fight.declare(name)
    fight.do(RollRound(rolled="5 12 5 12  7 3 7 4  1 2"))
    assert fight.order() == ["Rat 2", "Rat 1", "Bryn", "Ana"]


def test_the_initiative_modifier_counts_in_a_tie():
    fight = Fight().character("Ana", stats="initiative +5").foe("Rat").start()
    fight.attack("Rat", "Ana")
    fight.attack("Ana", "Rat")
    fight.do(RollRound(rolled="9 9 12 8"))
    assert fight.order() == ["Ana", "Rat"]


def test_the_first_target_fixes_the_order_and_the_rest_roll_later(fight):
    fight.attack("Ana", "Rat 1, Rat 2")
    fight.attack("Rat 2", "Bryn")
    made = fight.play("2 10", then="19")
    assert [(one.actor.name, one.roll.face, one.verdict) for one in made] == [
        ("Rat 2", 10, "hit"),
        ("Ana", 2, "miss"),
        ("Ana", 19, "hit"),
    ]


def test_one_fallen_target_of_several_costs_only_its_own_roll(fight):
    fight.attack("Ana", "Rat 1, Rat 2")
    fight.attack("Bryn", "Rat 1")
    assert [(one.target.name, one.roll.face) for one in fight.play("12 19", then="15")] == [
        ("Rat 1", 19),
        ("Rat 2", 15),
    ]


def test_a_faster_blow_takes_the_action_of_its_victim_and_of_a_slower_ally(fight):
    fight.attack("Ana", "Rat 1")
    fight.attack("Bryn", "Rat 1", traits="daily")
    fight.attack("Rat 1", "Ana")
    events = fight.do(RollRound(rolled="19 15 14"), ResolveRound())
    assert [event.actor.name for event in events if isinstance(event, ActionLost)] == ["Bryn", "Rat 1"]
    assert not fight["Ana"].health.lost
    assert not fight["Bryn"].spent


def test_the_gm_may_force_it(fight):
    fight.attack("Ana", "Rat 1")
    fight.attack("Rat 1", "Ana")
    fight.do(RollRound(rolled="19 14"), ResolveRound(force=True))
    assert fight["Ana"].health.lost == 2


def test_someone_healed_in_time_keeps_their_action(fight):
    fight.attack("Ana", "Rat 1")
    fight.do(ChangeHealth(who="Ana", change="=0"), RollRound(rolled="19"))
    fight.do(ChangeHealth(who="Ana", change="surge"), ResolveRound())
    assert fight["Rat 1"].health.down


@pytest.mark.parametrize(("rolled", "verdict"), [("12 10", "foiled"), ("11 10 20 1", "hit"), ("10 10", "hit")])
def test_only_a_higher_defence_foils(fight, rolled, verdict):
    fight.declare("Ana", kind="defend")
    fight.attack("Rat 1", "Ana", traits="half on miss")
    (attack,) = [made for made in fight.play(rolled) if made.target]
    assert (attack.verdict, fight["Ana"].health.lost) == (verdict, 2 * (verdict == "hit"))


def test_a_defence_guards_its_maker_alone_against_every_roll_of_one_round(fight):
    fight.declare("Ana", kind="defend")
    fight.attack("Rat 1", "Bryn, Ana")
    assert [made.verdict for made in fight.play("12 15", then="10") if made.target] == ["hit", "foiled"]
    fight.do(Next())
    fight.attack("Rat 1", "Ana")
    assert fight.play(10)[0].verdict == "hit"


def test_a_triggered_defence_guards_against_what_is_still_to_come(fight):
    fight.declare("Ana", trigger="duck")
    fight.attack("Rat", "Ana")
    fight.do(RollRound(rolled="1 12 11"), ResolveRound(steps=1), ResolveRound(steps=1))
    fight.do(FireTrigger(kind="defend", rolled="20"), ResolveRound())
    assert fight["Ana"].health.lost == 2


def test_those_who_leave_drop_out_of_a_rolled_round(fight):
    fight.attack("Ana", "Rat 1")
    fight.attack("Rat 1", "Ana")
    events = fight.do(RollRound(rolled="3 19"), RemoveFoe(name="Rat 1"), ResolveRound())
    assert [(event.actor.name, event.why) for event in events if isinstance(event, ActionLost)] == [("Ana", "gone")]


def test_a_side_found_to_be_surprised_loses_its_actions(fight):
    fight.attack("Rat", "Ana")
    fight.attack("Ana", "Rat 1")
    events = fight.do(Surprise(surprised="foes"), RollRound(rolled="19 18 2"), ResolveRound())
    assert {event.why for event in events if isinstance(event, ActionLost)} == {"surprised"}


def test_a_save_falls_due_in_time_to_stop_the_next_rounds_ongoing_damage(fight):
    fight.do(AddEffect(who="Ana", name="ongoing 5", until="save"), Next())
    fight.declare("Ana")
    fight.do(RollRound(rolled="9"), ResolveRound())
    assert [effect.save_due for effect in fight["Ana"].effects] == [True]
    fight.do(Save(who="Ana", rolled="10"), Next())
    assert fight["Ana"].health.lost == 1


def test_a_failed_save_is_not_called_for_twice(fight):
    fight.do(AddEffect(who="Ana", name="dazed", until="save"), Next())
    fight.declare("Ana")
    fight.do(RollRound(rolled="9"), ResolveRound(), Save(who="Ana", rolled="1"), Next())
    assert [effect.save_due for effect in fight["Ana"].effects] == [False]


def test_effects_end_and_saves_fall_due_with_the_rounds(fight):
    def on_ana():
        return {effect.name: effect.save_due for effect in fight["Ana"].effects}

    for name, until in {"dazed": "save", "marked": "end of Bryn's turn", "slowed": "1 round"}.items():
        fight.do(AddEffect(who="Ana", name=name, until=until))
    fight.do(Next())
    assert on_ana() == {"dazed": False, "marked": False}
    fight.do(Declare(actor="Ana", kind="other", text="Wait"), RollRound(rolled="10"), ResolveRound())
    assert on_ana() == {"dazed": True, "marked": False}
    fight.do(Save(who="Ana", rolled="9"), Next())
    assert on_ana() == {"dazed": False}
