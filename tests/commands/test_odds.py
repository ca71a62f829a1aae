from io import BytesIO

import pytest
from PIL import Image

from rules.systems import SYSTEMS


async def test_odds_need_no_set_up_and_change_nothing(table):
    dice = table.random.getstate()
    seen = await table.ana("odds", at_least=35)
    assert seen.private.splitlines() == [
        "11.83 damage on average",
        "Attack: d6",
        "At least 35 damage: 5.096%",
        "Median 10, range 0 to 120",
        "Miss 10% (Critical Miss 4%), crit 10%",
    ]
    assert not seen.public
    assert Image.open(BytesIO((await seen.files())["odds.png"])).format == "PNG"
    alt = seen.messages[0].attachments[0].description
    assert "11.83 damage on average, median 10, range 0 to 120" in alt
    assert "35 or more: 5.096%" in alt
    assert ((await table.store.load(table.channel.id)).revision, table.random.getstate()) == (0, dice)


async def test_saved_powers_partners_and_house_rules_count(table):
    await table.gm("game start")
    await table.ana("char set", damage="d8")
    await table.ana("power set", name="Cleave", damage="2d6")
    await table.bryn("char set", damage="d4")
    assert "23.67 damage on average\nAttack: Ana (Cleave, 2d6)" in await table.ana("odds")
    combo = await table.ana("odds", with_="bryn")
    assert "32.12 damage on average\nCombo: Ana (Cleave, 2d6) and Bryn (d4)" in combo
    assert "Miss 1% (Critical Miss 0.4%), any crit 19%" in combo
    assert (await table.gm("odds", with_="Ana, Bryn")).private == combo.private
    await table.gm("game settings", name="crit_multiplier", value="1")
    assert "7 damage on average" in await table.ana("odds", as_="Bryn")


async def test_the_gm_gets_the_chance_of_downing_as_the_target_now_stands(table):
    await table.ana("char set", hp=40)
    await table.gm("foe add", name="Imp", hp=10)
    assert "Downs Imp (10 damage needed): 52.91%" in await table.gm("odds", as_="Ana")
    await table.ana("hp", change="-10")
    await table.ana("hp", change="temp 5")
    assert "Downs Ana (35 damage needed): 5.096%" in await table.gm("odds", as_="Imp")
    assert "Downs" not in await table.ana("odds")
    await table.gm("game settings", name="foe_health", value="numbers")
    assert "Downs Imp (10 damage needed): 52.91%" in await table.ana("odds")


async def test_an_outside_chance_is_not_rounded_into_a_certainty(table):
    assert "At least 2,000 damage: under 0.01%" in await table.ana("odds", damage="10d10", at_least=2000)
    assert "At least 2,001 damage: 0%" in await table.ana("odds", damage="10d10", at_least=2001)
    assert "followed for 16 explosions" in await table.ana("odds", damage="d6!")
    assert "0 damage on average" in await table.ana("odds", damage="d4-9")


async def test_boxes_gives_the_chance_to_hit_and_whole_hits(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set", role="striker", stats="attack +7")
    await table.gm("foe add", name="Imp", stats="ac 18, boxes 5")
    seen = await table.gm("odds", as_="Ana", traits="daily, half on miss", at_least=4)
    # 11 to 19 deal 4, a 20 deals 5, and the rest a half.
    for line in ("50% to hit, 2.3 hits expected", "At least 4 hits: 50%", "(5 hits needed): 5%", "range 0.5 to 5"):
        assert line in seen


async def test_skill_counts_a_characters_hits_before_the_fight_starts(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=30, stats="hits 6, ac 17")
    await table.gm("foe add", name="Ogre", damage="3d12+4")
    seen = await table.gm("odds", as_="Ogre")
    assert "50% to hit, 2.55 hits expected" in seen
    assert "Downs Ana (6 hits needed): 5%" in seen


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_players_odds_do_not_depend_on_any_secret(table, system):
    async def asked():
        answers = []
        for options in ({}, {"target": "Troll"}, {"target": "Zzyx"}, {"as_": "Troll"}, {"with_": "Troll"}):
            seen = await table.ana("odds", damage="2d6 fire", at_least=2, **options)
            alts = [file.description for message in seen.messages for file in message.attachments]
            answers.append((seen.private, await seen.files(), alts))
        return answers

    await table.gm("game start", system=system)
    await table.ana("char set", level=5)
    await table.gm("foe add", name="Troll", hp=1, rank="minion")
    before = await asked()
    assert "ignores Troll's" in before[1][0]
    assert "Troll's attacks are the GM's secret" in before[3][0]
    await table.gm("foe edit", name="Troll", hp=99, level=9, rank="solo", stats="ac 30, resist fire, insubstantial")
    await table.gm("foe add", name="Zzyx", stats="hidden")
    assert await asked() == before


async def test_refusals_name_the_cause(table):
    await table.gm("foe add", name="Imp", count=2)
    await table.ana("char set")
    for options, cause in [
        ({"damage": "1000d1000"}, "too large to work out exact odds"),
        ({"damage": "d6 +"}, "Cannot read"),
        ({"at_least": 0}, "at_least must be from 1"),
        ({"target": "Imp 1, Imp 2", "traits": "2 attacks"}, "one target at a time"),
        ({"with_": "Nobody"}, "No combatant matches"),
        ({"power": "Smite"}, "no saved powers"),
        ({"bonus": 2}, "a bonus and advantage are left out"),
    ]:
        assert cause in (await table.ana("odds", **options)).private
    assert "Whose power?" in await table.gm("odds", power="Smite")
    assert "other side" in await table.gm("odds", with_="Ana, Imp")
    await table.gm("game start", system="boxes")
    assert "Hit boxes has no combos" in await table.gm("odds", with_="Imp")


async def test_an_area_a_mob_and_a_heal_are_put_in_words(table):
    await table.gm("foe add", name="Imp", count=2, hp=10)
    await table.ana("char set", hp=40)
    assert "On Imp 2: 11.83 damage on average; down: 52.91%" in await table.gm(
        "odds", as_="Ana", target="Imp", traits="area"
    )
    assert "23.67 damage on average\n2 attacks on Ana" in await table.gm("odds", as_="Imp")
    await table.ana("hp", change="-14")
    seen = await table.ana("odds", damage="d6", traits="surge")
    assert "Heals 13.5 HP on average" in seen
    assert "Heals Ana fully (14 HP needed): 50%" in seen
