"""A save that is due waits for a tap until it would matter. Then the bot rolls it."""

import pytest

from rules.systems import SYSTEMS

SURE, HOPELESS = "saves +20", "saves -20"


async def begin(table, system, saves, effect, who="Ana"):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=90, stats=f"{saves}, boxes 40, hits 40")
    await table.gm("foe add", name="Ogre", hp=90, stats=saves)
    await table.gm("effect add", who=who, name=effect, until="save")
    await table.gm("fight start", **({} if system == "skill" else {"rolled": "20 1"}))


async def to_round(table, number):
    while (await table.game()).round < number:
        await table.gm("next")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_ongoing_damage_does_not_tick_past_a_save_that_nobody_tapped(table, system):
    await begin(table, system, SURE, "ongoing 5")
    once = (await table.combatant("Ana")).health.lost
    await to_round(table, 3)
    ana = await table.combatant("Ana")
    assert once and (ana.health.lost, ana.effects) == (once, ())


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("taps", [False, True])
async def test_there_is_one_save_a_round_whoever_rolls_it(table, system, taps):
    await begin(table, system, HOPELESS, "ongoing 5")
    if taps and system != "skill":
        await table.gm("next")
        await table.ana.press("Save: Ana")
    await to_round(table, 3)
    assert [effect.saves for effect in (await table.combatant("Ana")).effects] == [2]


async def test_it_is_rolled_when_the_foes_turn_passes_in_the_same_reply(table):
    await begin(table, "strikes", SURE, "ongoing 5")
    await table.gm("effect add", who="Ogre", name="stunned", until="fight")
    seen = await table.ana("attack", rolled="2 3")
    assert "Ana saves against ongoing 5 (d20: " in seen.public
    assert "may save" not in seen
    assert ((await table.game()).round, (await table.combatant("Ana")).health.lost) == (2, 5)


async def test_the_stunned_do_not_lose_a_second_turn_for_want_of_a_tap(table):
    await begin(table, "strikes", SURE, "stunned", who="Ogre")
    await table.ana("next")
    assert (await table.ana("next")).acting == ["Ogre"]


async def test_it_is_rolled_before_an_attack_that_it_bears_on(table):
    await begin(table, "strikes", SURE, "vulnerable 5 cold")
    await table.ana("next")
    before = (await table.combatant("Ana")).health.lost
    await table.gm("attack", damage="10 cold", rolled="2")
    assert (await table.combatant("Ana")).health.lost == before + 10


async def test_a_save_that_bears_on_no_attack_keeps_its_button(table):
    await begin(table, "strikes", SURE, "ongoing 1")
    await table.gm("foe add", name="Imp")
    await table.ana("next")
    assert "Save: Ana" in (await table.gm("attack", as_="Ogre", rolled="2 1")).buttons


async def test_an_old_save_does_not_end_a_new_effect(table):
    await begin(table, "strikes", SURE, "ongoing 5")
    await table.ana("next")
    await table.gm("attack", damage="1", traits="ongoing 5", rolled="2")
    ana = await table.combatant("Ana")
    assert (ana.health.lost, [effect.name for effect in ana.effects]) == (11, ["ongoing 5"])
