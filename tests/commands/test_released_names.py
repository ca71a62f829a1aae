"""Names, traits and scripts that mean what they meant in release 0.1.0."""

import pytest

from rules.dnd4e.stats import stat
from tests.powers import traits_of
from tests.script import play_script

DAILY = "ana: /power set name:Big damage:d8 traits:daily"
JAB = "ana: /power set name:Jab damage:d4"


@pytest.fixture
async def gm(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", name="Wolfgang", hp=300)
    await table.bryn("char set", hp=300)
    return table.gm


async def losses(table):
    return {one.name: one.health.lost for one in (await table.game()).combatants.values() if one.health.lost}


async def played(system, *lines):
    start = (f"gm: /game start system:{system}", "ana: /char set hp:300", "gm: /foe add name:Ogre hp:900")
    result = await play_script("\n".join((*start, *lines)))
    assert result.unplayed == []
    return result.output


async def test_with_no_foes_a_loose_name_is_a_label(table, gm):
    for name in ("the wolf", "the party", "party", "Wolfgang and Bryn"):
        assert f"Bryn attacks {name}:" in await table.bryn("attack", target=name, rolled="2 4")
        assert f"{name} attacks a door:" in await gm("attack", as_=name, target="a door", rolled="2 4")
    assert await losses(table) == {}
    await gm("attack", target="wolf", rolled="2 4")
    assert await losses(table) == {"Wolfgang": 4}
    await gm("attack", target="all party", traits="area", rolled="2 4")
    assert (await losses(table)).keys() == {"Wolfgang", "Bryn"}


@pytest.mark.parametrize(
    ("group", "foe", "typed"),
    [
        ("Guard", "Guardsman", "guards"),
        ("Orc", "Orcs Chief", "Orcs"),
        ("Imp", "The Imp Lord", "the imp"),
        ("Imp", "Party Crasher", "Party"),
        ("Imp", "Foeslayer", "foes"),
    ],
)
async def test_the_start_of_one_name_wins_over_a_word_for_a_group(table, gm, group, foe, typed):
    await gm("foe add", name=group, count=2, hp=50)
    await gm("foe add", name=foe, hp=50)
    await gm("hp", who=typed, change="-1")
    await table.ana("attack", target=typed, rolled="2 4")
    await gm("hp", who=f"all {group}s", change="-2")
    await gm("hp", who=group, change="-1")
    assert await losses(table) == {foe: 5, f"{group} 1": 3, f"{group} 2": 3}
    await gm("foe remove", name=typed)
    assert [one.name for one in (await table.game()).foes] == [f"{group} 1", f"{group} 2"]


async def test_the_last_of_a_group_is_found_even_when_down(table, gm):
    await gm("foe add", name="Imp", count=2, hp=5)
    await gm("foe remove", name="Imp 1")
    await gm("hp", who="Imp", change="-5")
    assert (await table.ana("attack", target="Imp", rolled="2 4")).buttons == ["Imp 2 anyway"]
    await gm("power set", name="Bite", as_="Imp")
    assert [power.name for power in (await table.game()).foes[0].sheet.powers] == ["Bite"]


async def test_a_hidden_foe_takes_no_word_from_a_player(table, gm):
    await gm("foe add", name="Guard", count=2, hp=50)
    await gm("foe add", name="Guardsman", hp=50, stats="hidden")
    assert (await table.ana("attack", target="guards")).buttons == ["Guard 1", "Guard 2"]


async def test_a_button_for_the_party_means_the_side(table, gm):
    await gm("foe add", name="Party Crasher", hp=50)
    await gm("hp", who="all party, Party", change="-9")
    await table.ana("power set", name="Mend", damage="4", traits="heal, area")
    await table.ana("use", power="Mend")
    await table.ana.press("All allies")
    assert await losses(table) == {"Wolfgang": 5, "Bryn": 5, "Party Crasher": 9}


async def test_a_menu_for_the_party_means_the_side():
    lines = ("bryn: /char set hp:30", "gm: /foe add name:Party Crasher", "/fight start rolled:15 7")
    mend = ("ana: /power set name:Ward damage:4 traits:temp, area", "[Aim]", "[Power: Ward]")
    output = await played("strikes", *lines, *mend, "[Targets: The whole party]", "[Use]")
    result = output.split("[Use]\n")[-1]
    assert "shields ana and bryn: 4 HP" in result
    assert "Party Crasher" not in result


@pytest.mark.parametrize(("answer", "owner"), [("[Goblin Boss]", "Goblin Boss"), ("[Remembered Goblin]", "Goblin")])
async def test_a_power_goes_to_the_foe_in_play_or_the_remembered_one_as_chosen(answer, owner):
    foes = ("/foe add name:Goblin hp:9", "/foe remove name:Goblin", "/foe add name:Goblin Boss hp:20")
    output = await played("strikes", *foes, "/power set name:Bite damage:d8 as:Goblin", answer)
    assert f"Saved for {owner}," in output


@pytest.mark.parametrize(
    ("typed", "traits", "bonus"),
    [
        ("extra +2 vs ac", {"extra 2", "vs ac"}, 0),
        ("fire Ongoing: + 5 against will", {"fire", "ongoing 5", "vs will"}, 0),
        ("[w] +2 vs ac", {"2[W]", "vs ac"}, 0),
        ("extra 2 +7 vs ac", {"extra 2", "vs ac"}, 7),
        ("2[W] +7 vs ac", {"2[W]", "vs ac"}, 7),
    ],
)
async def test_a_trait_keeps_its_signed_number(table, gm, typed, traits, bonus):
    await table.ana("power set", name="Zap", traits=typed)
    sheet = (await table.game()).party[0].sheet
    assert (
        set(traits_of(sheet.powers[0])),
        sheet.powers[0].bonus and sheet.powers[0].bonus + stat(sheet, "attack"),
    ) == (
        traits,
        bonus,
    )
