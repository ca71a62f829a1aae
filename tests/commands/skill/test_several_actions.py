"""A declaration of several actions: editing one, repeating them, and defending with one."""

import pytest

from rules.systems.skill.state import state


@pytest.fixture
async def fight(table):
    """Ana (AC 16) and Bryn before two orcs, who attack at +9."""
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=28, stats="attack +8, ac 16")
    await table.bryn("char set", hp=32)
    await table.gm("foe add", name="Orc", count=2, stats="attack +9")
    await table.gm("fight start")
    return table


async def actions(table, name="Ana"):
    return state(await table.game()).actions((await table.combatant(name)).id)


async def next_round(table):
    for command in ("round roll", "round resolve", "next"):
        await table.gm(command)


async def attack_and_action_point(table):
    await table.ana("attack", target="Orc 1")
    await table.ana("use", power="Action Point")


@pytest.mark.parametrize("daily", [False, True])
@pytest.mark.parametrize(
    ("edit", "field", "value"),
    [({"trigger": "dodge if hit"}, "triggers", ("dodge if hit",)), ({"text": "two swings"}, "text", "two swings")],
)
async def test_the_form_changes_only_what_was_edited(fight, daily, edit, field, value):
    await attack_and_action_point(fight)
    if daily:
        await fight.ana("attack", target="Orc 2", traits="daily", damage="3d12+4")
    first, *rest = await actions(fight)
    await fight.ana.submit(await fight.ana.press("Declare"), **edit)
    edited, *kept = await actions(fight)
    assert kept == rest
    assert (getattr(edited, field), edited.targets, edited.power) == (value, first.targets, first.power)


@pytest.mark.parametrize(("full", "kinds"), [(True, ["move", "help", "attack"]), (False, ["attack", "help", "move"])])
async def test_another_action_in_the_form_replaces_the_one_shown_unless_there_is_room(fight, full, kinds):
    await attack_and_action_point(fight)
    if full:
        await fight.ana("attack", target="Orc 2", traits="daily")
    await fight.ana.submit(await fight.ana.press("Declare"), text="I run", action="Move")
    assert [action.kind for action in await actions(fight)] == kinds


async def test_the_form_edits_the_action_that_it_showed_though_another_is_now_the_main_one(fight):
    await attack_and_action_point(fight)
    form = await fight.ana.press("Declare")
    await fight.ana("declare", text="I parry", kind="defend")
    await fight.ana.submit(form, text="I stab")
    assert [action.text for action in await actions(fight)] == ["I stab", "", "I parry"]


async def test_a_changed_second_attack_keeps_its_own_target(fight):
    await attack_and_action_point(fight)
    await fight.ana("attack", target="Orc 2")
    assert "Action Point, then attack on Orc 2" in await fight.ana("attack", traits="daily")


@pytest.mark.parametrize("words_first", [False, True])
async def test_make_it_an_attack_changes_the_words_and_no_other_action(fight, words_first):
    await fight.ana("use", power="Action Point")
    if not words_first:
        await fight.ana("attack", target="Orc 2", traits="daily")
    words = await fight.ana("declare", text="I swing", target="Orc 1")
    if words_first:
        await fight.ana("attack", target="Orc 2", traits="daily")
    await fight.ana.press("Make it an attack", on=None if words_first else words)
    attacks = {(action.text, action.power.usage) for action in await actions(fight) if action.kind == "attack"}
    assert attacks == {("I swing", "at-will"), ("", "daily")}


@pytest.mark.parametrize("by_form", [False, True])
async def test_a_mobs_member_keeps_its_other_targets_through_an_edit(fight, by_form):
    gm = fight.gm
    await gm("attack", as_="Orc", target="Ana, Bryn")
    if by_form:
        await gm.submit(await gm.press("Orc 1", on=await gm.press("Declare")), text="It roars")
    else:
        await gm("declare", as_="Orc 1", kind="attack", text="It roars")
    await gm("hp", who="Ana", change="-20")
    await gm("round roll")
    assert "Orc 1 attacks Bryn" in (await gm.press("Resolve")).public


async def test_a_mobs_member_that_is_aimed_anew_has_no_other_targets(fight):
    gm = fight.gm
    await gm("attack", as_="Orc", target="Ana, Bryn")
    await gm.submit(await gm.press("Orc 1", on=await gm.press("Declare")), targets="Bryn")
    assert [action.others for action in await actions(fight, "Orc 1")] == [()]


async def ready_shield(table, traits="immediate, personal"):
    await table.ana("power set", name="Shield", traits=traits, effect="+4 defences")
    await table.ana("declare", text="I stab", kind="attack", target="Orc 1", trigger="strike whoever runs past")
    await table.ana("use", power="Shield")


@pytest.mark.parametrize("anew", [False, True])
async def test_same_again_keeps_an_immediate_power_as_a_trigger(fight, anew):
    await ready_shield(fight)
    await next_round(fight)
    await fight.gm("next")  # a round in which she declares nothing
    await fight.restart()
    if anew:
        await fight.ana("use", power="Shield")
    await fight.ana.press("Same again")
    assert "trigger: strike whoever runs past; Shield" in fight.board
    await fight.gm("attack", as_="Orc 2", target="Ana")
    await fight.gm("round roll", rolled="2 9")
    assert "Fire: Shield" in (await fight.gm.press("Resolve")).buttons


async def test_same_again_says_that_an_immediate_power_is_spent(fight):
    await ready_shield(fight, "immediate, personal, encounter")
    await fight.gm("round roll")
    await fight.ana("use", power="Shield")
    await fight.gm("round resolve")
    await fight.gm("next")
    assert "Ana has spent Shield, and goes on without it." in (await fight.ana.press("Same again")).public
    assert len(await actions(fight)) == 1


async def test_same_again_forgets_an_immediate_power_that_was_left_out_since(fight):
    await ready_shield(fight)
    await next_round(fight)
    await fight.ana("declare", text="I wait", kind="move")
    await next_round(fight)
    await fight.ana.press("Same again")
    assert [action.text for action in await actions(fight)] == ["I wait"]


async def test_same_again_says_why_a_spent_heal_needs_a_target(fight):
    await fight.bryn("use", power="Second Wind")
    await next_round(fight)
    asked = await fight.bryn.press("Same again")
    assert "Bryn has spent Second Wind, and attacks instead. Whom now?" in asked.private
    assert "attack on Orc 2" in (await fight.bryn.press("Orc 2", on=asked)).public


async def test_a_defence_that_is_declared_second_foils_every_lower_attack(fight):
    await attack_and_action_point(fight)
    assert "The round's d20 is for the defence" in await fight.ana("declare", text="I parry", kind="defend")
    await fight.gm("attack", as_="Orc 2", target="Ana")
    await fight.gm("round roll", rolled="20 9")
    seen = await fight.gm("round resolve", rolled="2")
    assert "Ana attacks Orc 1: miss" in seen and "Ana defends on 26: foils Orc 2's 18" in seen
    assert not (await fight.combatant("Ana")).health.lost


async def test_a_minor_defence_is_told_that_it_guards_only_from_its_place(fight):
    await fight.ana("attack", target="Orc 1")
    assert "guards only from then" in await fight.ana("declare", text="I duck", kind="defend", traits="minor")
