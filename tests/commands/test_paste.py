"""/foe paste, and a stat block's words in /power set."""

import pytest

from rules.core.library import Foe
from tests.files.stat_blocks import NEWER, OLDER, SOLO
from tests.powers import traits_of
from tests.table import GM_ONLY


async def paste(table, text, **typed):
    return await table.gm.submit(await table.gm("foe paste"), text=text, **typed)


async def remembered(table, name):
    return await table.store.library.get(table.channel.id, Foe, [name.lower()])


async def test_a_block_is_checked_privately_then_saved_and_taken_back(table):
    await table.gm("game start", system="boxes")
    check = await paste(table, OLDER)
    assert "Fen Fire: +7 vs Reflex, 2d8+3 fire, close, half on miss, recharge 5" in check.private
    assert "Slip Under" in check.private and "replaces" not in check and not check.public
    assert not await remembered(table, "Marsh Harrier Chief")
    await table.restart()
    saved = await table.gm.press("Save", on=check)
    assert not saved.public and not (await table.game()).foes and await remembered(table, "Marsh Harrier Chief")
    assert saved.private.startswith("Saved Marsh Harrier Chief.") and len(saved.private) < 300
    await table.gm.press("Take back", on=saved)
    assert not await remembered(table, "Marsh Harrier Chief")


@pytest.mark.parametrize("button", ["Save", "Save and bring it in"])
async def test_a_remembered_foe_is_replaced_whole_and_can_be_had_back(table, button):
    await table.gm("foe save", name="kiln warden", hp=7, stats="fearless")
    before = await remembered(table, "Kiln Warden")
    check = await paste(table, NEWER)
    assert "replaces the remembered" in check.private
    saved = await table.gm.press(button, on=check)
    ((_, sheet, _),) = (await remembered(table, "Kiln Warden")).values()
    assert (sheet.hp, sheet.tags) == (96, ("immune sleep",))
    await table.gm.press("Take back", on=saved)
    assert await remembered(table, "Kiln Warden") == before


async def test_no_text_is_lost_to_a_refusal_or_a_second_look(table):
    text = NEWER.partition("\t")[2].strip()
    refusal = await paste(table, text, count="2")
    assert "No name was found" in refusal.private
    form = await table.gm.press("Back to the form", on=refusal)
    check = await table.gm.submit(form, name="Oven")
    assert (await table.gm.press("Back to the text", on=check)).form == {"text": text, "name": "Oven", "count": "2"}
    added = await table.gm.press("Save and bring 2 in", on=check)
    assert "Oven 1 and Oven 2 appear" in added.public and "Tongs" not in added.public and "default numbers" not in added
    assert "brought in Oven 1 to Oven 2" in added.private and len(added.private) < 300


async def test_only_the_gm_pastes(table):
    await table.gm("game start", system="boxes")
    assert (await table.ana("foe paste")).refused(GM_ONLY)


async def fight(table, system, text, **start):
    await table.gm("game start", system=system)
    await table.ana("char set", name="Mira", hp=60, stats="ac 20, reflex 17")
    await table.gm.press("Save and bring it in", on=await paste(table, text, name="Foe"))
    await table.gm("fight start", **start)


async def test_in_strikes_it_rolls_the_blocks_damage(table):
    await fight(table, "strikes", OLDER, rolled="1 20")
    seen = await table.gm("attack", as_="Foe", power="Fen Fire", target="Mira", rolled="2 5 2")
    assert "Foe attacks Mira: 10 damage" in seen and "2d8+3 fire" in seen


@pytest.mark.parametrize(
    ("text", "power", "rolled", "said"),
    [
        (OLDER, "Gaff", "9 6", ("Total 20 vs AC 20", "1d10+4: 6 + 4 = 10", "marked")),
        (OLDER, "Fen Fire", "10 3 4", ("Total 17 vs Reflex 17", "2d8+3: [3, 4] + 3 = 10")),
        (NEWER, "Shower", "7 1 2", ("Total 17 vs Reflex 17", "2d6+5: [1, 2] + 5 = 8", "dazed (save ends)")),
    ],
    ids=["basic", "recharge", "newer"],
)
async def test_in_boxes_it_rolls_the_blocks_bonus_and_damage(table, text, power, rolled, said):
    await fight(table, "boxes", text)
    await table.gm("game settings", name="damage_dice", value="on")
    seen = await table.gm("attack", as_="Foe", power=power, target="Mira", rolled=rolled)
    if "out of melee" in seen:
        seen = await table.gm.press("Close to melee", on=seen)
    assert all(words in seen for words in said), seen


@pytest.mark.parametrize(
    ("text", "power", "said"),
    [
        (OLDER, "Fen Fire", "d20 + 11 attack - 4 bonus against Reflex, for 4 hits"),
        (NEWER, "Tongs", "d20 + 12 attack against AC, for 5 hits"),
    ],
    ids=["older", "newer"],
)
async def test_in_skill_it_declares_the_blocks_bonus_and_damage(table, text, power, said):
    await fight(table, "skill", text)
    assert said in (await table.gm("attack", as_="Foe", power=power, target="Mira")).private


async def test_warnings_come_first_and_the_notes_are_only_named(table):
    await table.gm("game start", system="boxes")
    check = (await paste(table, OLDER.replace("⚄ ⚅", "").replace("Will 15", ""))).private
    assert check.index("default: Will") < check.index("Fen Fire: no dice") < check.index("Marsh Harrier Chief")
    assert "Reek of the Fen, part of Fen Fire, Slip Under and Mud Sense." in check
    assert "XP" not in check and "allies in the aura" not in check


async def ghast(table, system):
    await fight(table, system, SOLO, **({} if system == "skill" else {"foe_bonus": 50}))
    await table.ana("char set", stats="ac 10, boxes 40, hits 80")
    if system == "boxes":
        await table.gm("position", change="enter", who="Mira, Foe")


async def test_extra_damage_is_two_more_hits_in_skill_combat(table):
    await ghast(table, "skill")
    assert "for 4 hits" in (await table.gm("attack", as_="Foe", power="Bite", target="Mira")).private


async def test_in_strikes_extra_damage_has_its_own_type(table):
    await ghast(table, "strikes")
    await table.ana("char set", stats="resist 15 cold")
    assert "Mira: 8 damage" in await table.gm("attack", as_="Foe", power="Bite", target="Mira", rolled="2 4")


async def test_in_boxes_extra_damage_is_rolled_with_the_rest(table):
    await ghast(table, "boxes")
    await table.gm("game settings", name="damage_dice", value="on")
    assert "= 18" in await table.gm("attack", as_="Foe", power="Bite", target="Mira", rolled="15 4")


@pytest.mark.parametrize(
    ("system", "rolled", "said"),
    [("strikes", "2 1 2 1 2 1", "23 damage"), ("boxes", "2 2 2", "2 hits"), ("skill", "10 10", "8 hits")],
)
async def test_it_bites_and_claws_twice(table, system, rolled, said):
    await ghast(table, system)
    if system == "skill":
        await table.gm("attack", as_="Foe", power="Frenzy", target="Mira")
        await table.gm("round roll", rolled="10")
        seen = await table.gm("round resolve", rolled=rolled)
    else:
        seen = await table.gm("attack", as_="Foe", power="Frenzy", target="Mira", rolled=rolled)
    assert f"Foe attacks 3 times: {said}" in seen.public


@pytest.mark.parametrize("system", ["strikes", "boxes"])
async def test_its_action_point_and_its_recharge_work(table, system):
    await ghast(table, system)
    assert "Foe may take one more action" in await table.gm("use", as_="Foe", power="Action Point")
    await table.gm("attack", as_="Foe", power="Howl", target="Mira")
    assert "Foe's Howl recharges (bloodied)" in (await table.gm("hp", who="Foe", change="=2")).private


async def test_its_notes_reach_the_gm_alone(table):
    await ghast(table, "boxes")
    aura = "any enemy that starts its turn in the aura is slowed"
    assert aura in (await table.gm("foe show", name="Foe")).private
    assert aura in (await table.gm.press("Aim")).private
    assert aura not in table.board


async def test_a_foe_above_level_thirty_fights(table):
    await fight(table, "skill", SOLO.replace("Level 3", "Level 37"))
    assert "difficulty table" in await table.ana("declare", text="I climb it", kind="move", skill="Athletics")
    await table.gm("round roll", rolled="19")
    assert "large failure" in await table.gm("round resolve")  # level 30's Easy DC would be met
    await table.gm("next")
    assert "for 16 hits" in await table.gm("attack", as_="Foe", power="Bite", target="Mira")


async def test_a_power_takes_a_stat_blocks_words(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set", name="Mira", stats="attack +6")
    saved = await table.ana("power set", name="Arc", traits="Arcane, Implement; Reach 2; +9 vs. AC; two attacks")
    (power,) = (await table.combatant("Mira")).sheet.powers
    assert (power.bonus, traits_of(power)) == (3, ("arcane", "implement", "melee", "vs ac", "2 attacks"))
    assert "arcane and implement are only a note" in saved and "It rolls +9 in all" in saved
    assert "Leave out either" in await table.ana("power set", name="Arc", traits="+9 vs AC", bonus=1)


@pytest.mark.parametrize(
    ("traits", "said"),
    [
        ("(minor; encounter) ✦ Fire", "minor, encounter, fire"),
        ("Attack: Close burst 1; +9 vs. Reflex; Miss: Half damage", "close, vs reflex, half on miss, +9"),
        ("Melee 1 (one creature)", "Targets are chosen"),
        ("+9 vs AC; 2d6 + 3 damage", "“2d6”. Dice go in damage"),
        ("+9 vs AC; Hit: 2d6", "goes in damage and effect"),
        ("+9 vs AC, +7 vs Will", "one bonus to hit"),
    ],
)
async def test_a_copied_line_is_taken_or_gets_advice_that_fits(table, traits, said):
    await table.gm("game start", system="boxes")
    await table.ana("char set", name="Mira", stats="attack +0")
    assert said in await table.ana("power set", name="Arc", traits=traits)
