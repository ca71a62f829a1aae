import re

import pytest

from tests.table import GM_ONLY, STALE


@pytest.fixture
async def rolled(fight):
    """Ana on 18, Goblin 1 on 17, Bryn on 14."""
    await fight.ana("power set", name="Jab")
    await fight.ana("power set", name="Maul", damage="2d12+3")
    await fight.ana("power set", name="Shield", traits="encounter", bonus=4)
    await fight.ana("declare", text="I lunge", power="Jab", target="Goblin 1", trigger="Shield if hit; trip a runner")
    await fight.bryn("attack", target="Goblin 2")
    await fight.gm("attack", as_="Goblin 1", target="Ana")
    await fight.gm("round roll", rolled="12 8 11")
    return fight


async def test_rolling_applies_nothing_and_steps_apply_one_at_a_time(rolled):
    assert not any(one.health.lost for one in (await rolled.game()).combatants.values())
    seen = await rolled.gm("round resolve", steps=1)
    assert seen.harm == {"Goblin 1": 2}
    assert "d20: 12 + 6 attack = 18, against AC\nJab: 2 base" in seen.public
    assert "Goblin 1 goes next, on 17" in seen.public
    assert "▸ Goblin 1: bloodied\nrolled 17 · attack on Ana" in rolled.board


async def test_a_doubled_or_old_press_does_nothing(rolled):
    await rolled.gm.press("Step")
    first = rolled.board_message
    await rolled.gm.press("Step", on=first)
    assert (await rolled.gm.press_late("Step", on=first)).refused(STALE)
    last = await rolled.gm.press("Resolve", on=rolled.board_message)
    await rolled.gm.press("Next round", on=last)
    assert (await rolled.gm.press_late("Next round", on=last)).refused(STALE)
    assert (await rolled.game()).round == 2


async def test_ending_an_unfinished_round_asks_first(rolled):
    assert "Yet to act: Ana, Goblin 1 and Bryn" in (await rolled.gm("next")).private
    assert (await rolled.gm.press("End it anyway")).round == 2
    await rolled.ana.press("Same again")
    await rolled.gm("next")
    assert "Ana goes first" in await rolled.gm.press("Roll first")


async def test_fixes_to_one_declaration_add_up_and_keep_every_die(rolled):
    assert (await rolled.gm("fix", bonus=1)).refused("with who: Ana, Bryn or Goblin 1")
    assert (await rolled.gm("fix", who="Goblin 2", bonus=1)).refused("declared nothing")
    assert "19 · Bryn: attack on Goblin 2\nd20: 8 + 6 attack + 5 bonus" in await rolled.gm("fix", who="Bryn", bonus=5)
    await rolled.gm("fix", who="Bryn", bonus=1)
    seen = await rolled.gm("fix", who="Ana", power="Maul", target="Goblin 2")
    assert re.findall(r"(?m)^\d+ · [^:]+", seen.public) == ["18 · Ana", "17 · Goblin 1", "15 · Bryn"]
    assert "Newly rolled" not in seen
    assert (await rolled.gm("round resolve")).harm == {"Goblin 2": 4}
    assert (await rolled.gm("fix", who="Ana", bonus=1)).refused("First /undo 1 action")


async def test_a_fix_that_makes_a_tie_rolls_only_the_initiative(rolled):
    seen = await rolled.gm("fix", who="Bryn", bonus=4)
    assert "Tie on 18" in seen
    assert seen.public.partition("Newly rolled:")[2].count("(d20)") == 2
    assert "Spare dice" in await rolled.gm("fix", who="Bryn", bonus=0)


async def test_a_fix_may_hand_a_declaration_to_another(rolled):
    assert (await rolled.gm("fix", who="Ana", as_="Bryn")).refused("has a declaration already")
    assert "17 · Goblin 2" in await rolled.gm("fix", who="Goblin 1", as_="Goblin 2")


async def test_a_fix_after_further_targets_were_rolled_keeps_their_dice(fight):
    await fight.ana("attack", target="Goblin 1, Goblin 2")
    await fight.bryn("attack", target="Goblin 1")
    await fight.gm("round roll", rolled="12 13")
    assert "Ana attacks Goblin 2: miss" in await fight.gm("round resolve", rolled="7")
    seen = await fight.gm("fix", who="Ana", bonus=2)
    assert "Ana goes first" in seen
    assert "d20: 7 + 6 attack + 2 bonus = 15" in seen
    assert [foe.health.lost for foe in (await fight.game()).foes] == [4, 2]


async def test_undo_walks_back_through_a_round_and_the_shake_out(rolled):
    states = []
    for command in ("round resolve", "round resolve", "next", "fight end"):
        states.append(await rolled.game())
        await rolled.gm(command)
    for earlier in reversed(states):
        await rolled.gm("undo")
        assert await rolled.game() == earlier
    assert "Round 1: declaring" in await rolled.gm("undo")


async def test_a_player_may_take_back_a_declaration(fight):
    await fight.ana("declare", text="I flee")
    assert "Undone: Ana declares: I flee" in await fight.ana("undo")
    assert "Still to declare: Ana" in fight.board


async def test_a_lost_action_can_be_forced_afterwards(rolled):
    await rolled.gm("fix", who="Ana", power="Maul")
    assert "Goblin 1 is down, and loses the action" in await rolled.gm.press("Resolve")
    assert (await rolled.ana.press("Force")).refused(GM_ONLY)
    seen = await rolled.gm.press("Force")
    assert seen.harm == {"Ana": 2}
    assert "Force" not in seen.buttons


async def test_only_a_declared_trigger_fires(rolled):
    assert (await rolled.bryn("round trigger")).refused("You declared no trigger")
    assert (await rolled.gm("round trigger", as_="Goblin 1")).refused("Goblin 1 declared no trigger")
    assert (await rolled.ana("round trigger", which="fireball")).refused("and not that")
    assert (await rolled.ana("round trigger")).buttons == ["Shield if hit", "trip a runner"]


async def test_each_trigger_has_its_own_power_kind_and_dc(rolled):
    assert (await rolled.ana("round trigger", power="Shield", rolled="9")).buttons == ["Attack", "Defend", "Other"]
    assert "Ana defends on 18" in (await rolled.ana.press("Defend")).public
    trip = {"which": "trip", "skill": "athletics", "vs": "fortitude", "target": "Goblin 2"}
    assert "Goblin 2: failure" in await rolled.ana("round trigger", **trip, rolled="12")
    assert "Goblin 2: success" in await rolled.gm("fix", bonus=1)
    assert "already fired" in await rolled.ana("round trigger", **trip)
    assert "Goblin 1 attacks Ana: foiled" in await rolled.gm("round resolve")
    assert (await rolled.combatant("Ana")).spent == {"Shield": "encounter"}


async def test_a_trigger_by_taps_never_wastes_a_daily(fight):
    await fight.ana("power set", name="Smite", damage="3d12+4", traits="daily")
    await fight.ana("declare", text="I wait", trigger="opportunity attack")
    await fight.gm.press("Roll")
    await fight.ana.press("Trigger")
    await fight.ana.press("Attack")
    assert "Ana attacks Goblin 2" in await fight.ana.press("Goblin 2")
    await fight.ana("round trigger")
    assert not (await fight.combatant("Ana")).spent


async def test_a_change_keeps_its_triggers_until_told_otherwise(fight):
    await fight.ana("declare", text="I wait", trigger="if he runs, I stab him")
    assert "Trigger: if he runs, I stab him" in await fight.ana("attack", target="Goblin 1")
    assert "Trigger" not in await fight.ana("declare", text="I wait", trigger="None")


async def test_the_rounds_end_brings_saves_and_regeneration(camp):
    await camp.ana("char set", stats="regen 5, saves -20")
    await camp.gm("effect add", who="Ana", name="dazed", until="save")
    await camp.gm("fight start")
    await camp.gm("effect add", who="Bryn", name="slowed", until="save")
    await camp.ana("hp", change="-3")
    seen = await camp.gm("next")
    assert "Ana regains 1 hit (regeneration): 6/8 hits" in seen.public
    assert "Ana fails to save against dazed" in seen.public
    assert "against slowed" not in seen
    assert "against slowed" in await camp.gm("next")


async def test_when_both_sides_are_surprised_round_1_is_one_tap(camp):
    await camp.gm("surprise", surprised="both")
    assert "Nobody can declare" in await camp.gm("fight start")
    assert (await camp.gm.press("Next round")).round == 2


async def test_the_shake_out_says_why_in_the_plain_look(fight):
    await fight.plain()
    await fight.gm("char set", name="Squire")
    for who, change in {"Ana": "=0", "Bryn": "=1", "Squire": "-3"}.items():
        await fight.gm("hp", who=who, change=change)
    assert (await fight.gm("fight end")).public.partition("Shake it out\n")[2].splitlines()[:5] == [
        "Ana loses 24 HP: 0/24 HP, down",
        "8 of 8 hits: 4 surges of 6 HP, and down",
        "Bryn loses 27 HP: 1/28 HP, bloodied",
        "9 of 10 hits: 4 surges of 7 HP, but still standing",
        "Squire loses 2 surges (3 of 8 hits)",
    ]


async def test_same_again_leaves_out_the_stunned(fight):
    await fight.gm("attack", as_="Goblin", target="Bryn")
    await fight.gm("round roll", rolled="2 3")
    await fight.gm("round resolve")
    offered = await fight.gm("next")
    assert "Same again" not in (await fight.gm("effect add", who="Goblin", name="stunned")).buttons
    assert (await fight.gm.press("Same again", on=offered)).refused("Goblin 1 is stunned, and has no action")
    await fight.gm("effect remove", who="Goblin 2", name="stunned")
    seen = await fight.gm.press("Same again")
    assert "Goblin 2 declares again" in seen
    assert "Goblin 1 is stunned, and does not act." in seen
    assert "Same again" not in seen.buttons


async def test_undo_names_the_whole_round_or_the_one_step(fight):
    await fight.ana("attack", target="Goblin 1")
    await fight.bryn("attack", target="Goblin 2")
    await fight.gm("round roll", rolled="3 2")
    await fight.gm.press("Resolve")
    assert "Undone: Resolving round 1" in (await fight.gm("undo")).public
    await fight.gm.press("Step")
    assert "Undone: Ana attacks Goblin 1: miss" in (await fight.gm("undo")).public


@pytest.mark.parametrize("effect", ["weakened", "slowed and ongoing 5 poison"])
async def test_a_second_hit_keeps_the_rounds_save(fight, effect):
    await fight.gm("power set", name="Sap", effect=f"{effect} (save ends)", as_="Goblin 1")
    for due in (False, True):
        await fight.gm("attack", as_="Goblin 1", target="Bryn")
        await fight.gm("round roll", rolled="15")
        assert (f"Bryn may save against {effect}." in await fight.gm("round resolve")) == due
        if not due:
            await fight.gm("next")
    assert "Save: Bryn" in (await fight.gm("effect add", who="Bryn", name=effect, until="save")).buttons
