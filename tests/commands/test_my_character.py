"""A sheet as a panel: /char show, and My character."""

import pytest

from rules.core.usage import at_will
from tests.table import NOT_YOURS, STALE


@pytest.fixture
async def party(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", name="Mira", hp=30, damage="d6")
    await table.ana("power set", name="Taunt", damage="d4")
    await table.ana("power set", name="Greataxe", damage="d12+3", effect="weakened", until="save")
    await table.ana("power set", name="Nova", damage="3d6", traits="daily")
    await table.bryn("char set", hp=40)
    return table


async def fill(person, label, **typed):
    return await person.submit(await person.press(label), **typed)


async def sheet(table, name="Mira"):
    return (await table.combatant(name)).sheet


def panel_of(seen):
    (panel,) = [message for message in seen.messages if message.flags.ephemeral]
    return panel.id


async def test_the_sheet_says_what_each_power_does(party):
    seen = await party.ana.press("My character")
    assert not seen.public
    for words in ("30/30", "Taunt (default)", "d12+3, weakened", "3d6, daily"):
        assert words in seen
    assert seen.menus["Powers"] == ["Taunt", "Greataxe", "Nova", "Basic attack"]


async def test_a_newcomer_is_offered_join(party):
    seen = await party.dov.press("My character")
    assert seen.buttons == ["Join"]
    await party.dov.submit(await party.dov.press("Join", on=seen), hp="22")
    assert "22/22" in await party.dov("char show")


async def test_a_power_is_changed_in_mid_fight_on_a_sheet_that_was_opened_before_it(party):
    ana = party.ana
    opened = await ana("char show")
    await ana.choose("Powers", "Greataxe")
    await party.gm("fight start", rolled="15 3")
    seen = await fill(ana, "Change it", damage="2d8")
    assert str((await sheet(party)).powers[1].damage) == "2d8"
    assert panel_of(seen) == panel_of(opened)
    assert "Edit" in seen.buttons


@pytest.mark.parametrize(("power", "rolled", "dealt"), [("Greataxe", "3 12 12", 30), ("Basic attack", "3 6 6", 12)])
async def test_the_chosen_default_is_what_attack_plays(party, power, rolled, dealt):
    await party.gm("foe add", name="Ogre", hp=80)
    await party.ana("char show")
    await party.ana.choose("Powers", power)
    assert "Make default" not in (await party.ana.press("Make default")).buttons
    await party.restart()
    assert (await party.ana("attack", target="Ogre", rolled=rolled)).harm == {"Ogre": dealt}


async def test_a_default_that_is_removed_or_made_a_daily_gives_way(party):
    ana = party.ana
    await ana("char show")
    assert "Make default" not in (await ana.choose("Powers", "Nova")).buttons
    await ana.choose("Powers", "Greataxe")
    await ana.press("Make default")
    await ana("power set", name="Greataxe", traits="daily")
    assert (await sheet(party)).default_power.name == "Taunt"
    await ana.press("Remove")
    assert (await sheet(party)).default is None


async def test_a_second_tap_on_remove_takes_no_other_power(party):
    await party.ana("power set", name="Greataxe Sweep", damage="d8")
    await party.ana("char show")
    page = await party.ana.choose("Powers", "Greataxe")
    await party.ana.press("Remove")
    assert (await party.ana.press_late("Remove", page)).refused("has been removed")
    assert [power.name for power in (await sheet(party)).powers] == ["Taunt", "Nova", "Greataxe Sweep"]


async def test_use_opens_the_turn_panel_on_that_power(party):
    await party.ana("power set", name="Mend", damage="2d6", traits="heal")
    await party.ana("char show")
    await party.ana.choose("Powers", "Mend")
    seen = await party.ana.press("Use")
    assert seen.chosen["Power"] == ["Mend"]


async def test_a_refused_form_comes_back_and_then_the_sheet(party):
    ana = party.ana
    opened = await ana("char show")
    refusal = await fill(ana, "Edit", hp="lots", level="2")
    assert refusal.refused("whole number")
    seen = await fill(ana, "Back to the form", hp="36")
    assert ((await sheet(party)).hp, (await sheet(party)).level) == (36, 2)
    assert panel_of(seen) == panel_of(opened)
    assert "36/36" in seen.private


async def test_counters_are_added_counted_changed_and_removed(party):
    ana = party.ana

    async def counters():
        return [(one.name, one.value, one.maximum) for one in (await party.combatant("Mira")).counters]

    await party.gm("counter", name="gold", change="=50", who="party")
    await ana("char show")
    await ana.press("More")
    await fill(ana, "Add a counter", name="arrows", change="20")
    await ana.choose("Counters", "arrows")
    await ana.press("-1")
    form = await ana.press("Change it")
    await party.gm("counter", name="arrows", change="-4", who="Mira")
    await ana.submit(form, max="30")
    assert await counters() == [("arrows", 15, 30)]
    await ana.choose("Counters", "The party's gold")
    await fill(ana, "Change it", change="-20")
    assert [one.value for one in (await party.game()).counters] == [30]
    await ana.choose("Counters", "arrows")
    assert "Edit" in (await ana.press("Remove")).buttons
    assert await counters() == []


async def test_health_a_check_a_portrait_and_stepping_away(party):
    ana = party.ana
    await ana("char show")
    for label, typed in (("Damage", {"amount": "7"}), ("Heal", {"amount": "2"})):
        await ana.press("More")
        await fill(ana, label, **typed)
    assert await party.lost("Mira") == [5]
    await ana.press("More")
    assert "Stealth" in (await fill(ana, "Check", skill="Stealth", dc="12")).public
    await fill(ana, "Portrait", link="https://example.com/mira.png")
    assert (await sheet(party)).portrait == "https://example.com/mira.png"
    await ana.press("More")
    await fill(ana, "Portrait", link="")
    assert (await sheet(party)).portrait is None
    await ana.press("More")
    await ana.press("Step away")
    assert (await party.combatant("Mira")).away


async def test_another_player_reads_a_sheet_and_cannot_change_it(party):
    seen = await party.bryn("char show", name="Mira")
    assert seen.buttons == ["More"]
    assert (await party.bryn.choose("Powers", "Greataxe")).buttons == ["Back"]
    await party.ana("char lend", to=party.bryn)
    await party.bryn("char show", name="Mira")
    await party.bryn.choose("Powers", "Greataxe")
    await party.ana("char lend")
    assert (await party.bryn.press("Remove")).refused(NOT_YOURS)


async def test_the_gm_goes_from_sheet_to_sheet(party):
    assert "Mira" in await party.gm.press("My character")
    assert "40/40" in await party.gm.choose("Another character", "Bryn")
    await fill(party.gm, "Edit", level="3")
    assert (await sheet(party, "Bryn")).level == 3


async def test_every_one_of_fifty_powers_is_in_reach(party):
    for number in range(47):
        await party.ana("power set", name=f"A Very Long Name for the Power Numbered {number}", damage="2d6+3 fire")
    seen = await party.ana("char show")
    found = set(seen.menus["Powers"])
    for _ in range(2):
        found |= set((await party.ana.press("Turn the menus' page")).menus["Powers"])
    assert len(seen.messages) == 1
    assert len(found) == 51


async def test_a_form_for_a_power_that_has_moved_changes_no_other(party):
    await party.ana("char show")
    page = await party.ana.choose("Powers", "Greataxe")
    await party.gm("power remove", name="Taunt", as_="Mira")
    assert (await party.ana.press_late("Change it", page)).refused(STALE)


async def test_a_second_tap_on_step_away_does_not_come_back(party):
    await party.ana("char show")
    page = await party.ana.press("More")
    await party.ana.press("Step away")
    assert (await party.ana.press_late("Step away", page)).refused(STALE)


async def test_use_outlasts_the_turn_in_which_the_sheet_was_opened(party):
    await party.ana("char show")
    await party.ana.choose("Powers", "Greataxe")
    await party.gm("foe add", name="Ogre", hp=80)
    await party.gm("fight start", rolled="15 3")
    assert (await party.ana.press("Use")).chosen["Power"] == ["Greataxe"]


async def test_a_full_sheet_is_offered_every_check_and_its_own(party):
    await party.ana("char set", stats="ac 17, fortitude 12, reflex 12, will 12, attack +5, resist 5 fire, luck +2")
    await party.ana("char show")
    await party.ana.press("More")
    form = await party.ana.press("Check")
    assert {"Thievery", "CHA"} <= set(form.form["skill"]) and "AC" not in form.form["skill"]
    assert "Luck" in (await party.ana.submit(form, own="luck")).public


@pytest.mark.parametrize(("power", "same"), [("Greataxe", "d12+3"), ("Basic attack", "d6")])
async def test_the_chosen_default_is_the_at_will_attack_everywhere(party, power, same):
    await party.ana("char show")
    await party.ana.choose("Powers", power)
    await party.ana.press("Make default")
    assert str(at_will(await party.combatant("Mira")).damage) == same
