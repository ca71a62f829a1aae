"""The panel behind the board's GM button."""

import pytest


@pytest.fixture
async def fight(cards):
    await cards.gm("foe add", name="Imp", count=3, hp=77)
    await cards.gm("foe add", name="Shade", hp=55, stats="hidden")
    await cards.ana("char set", name="Mira", hp=30)
    await cards.gm("fight start", rolled="1 20")
    return cards


async def fill(person, label, **typed):
    return await person.submit(await person.press(label), **typed)


async def lost(table):
    return [one.health.lost for one in (await table.game()).combatants.values()]


async def test_damage_and_healing_redraw_one_panel_which_outlives_a_restart(fight):
    gm = fight.gm
    (panel,) = (await gm.press("GM")).messages
    await gm.choose("Who", "Every Imp", "Shade")
    form = await gm.press("Damage")
    await fight.restart()
    seen = await gm.submit(form, amount="7 fire")
    assert await lost(fight) == [7, 7, 7, 7, 0]
    assert [message.id for message in seen.messages if message.flags.ephemeral] == [panel.id]
    assert "70/77" in seen.private
    assert not [secret for secret in ("70", "77", "Shade") if secret in seen.public]
    await fill(gm, "Heal", who="Imp 2", amount="3")
    assert await lost(fight) == [7, 4, 7, 7, 0]
    assert "opposite" in await fill(gm, "Damage", who="Mira", amount="+3")
    await fill(gm, "Back to the form", amount="−3")
    assert await lost(fight) == [7, 4, 7, 7, 3]


async def test_effects_are_added_saved_against_and_ended(fight):
    gm = fight.gm
    await gm.press("GM")
    await fill(gm, "Add an effect", who="Every Imp", effect="prone")
    await gm.choose("Who", "Imp 1")
    await gm.choose("End an effect", "prone")
    assert [len(one.effects) for one in (await fight.game()).foes] == [0, 1, 1, 0]
    await fill(gm, "Add an effect", who="Every Imp", effect="dazed", until="save")
    await gm("attack", as_="Imp", target="Mira")
    panel = await gm.press("GM")
    assert "A saving throw is due from Imp 1, Imp 2 and Imp 3" in panel
    seen = await gm.press("Roll foes' saves", on=panel)
    assert seen.public.count("against dazed") == 3
    assert "Roll foes' saves" not in seen.buttons


async def test_reinforcements_and_a_menu_of_200(fight):
    gm = fight.gm
    panel = await gm.press("GM")
    await gm.submit(await gm.press("Add foes", on=panel), name="Rat", count="195", hp="5")
    seen = await gm.choose("Who", "Mira")
    assert {"Every Rat", "Every Imp"} <= set(seen.menus["Who"])
    while "Rat 195" not in seen.menus["Who"]:
        seen = await gm.press("More", on=seen)
    assert seen.chosen["Who"] == ["Mira"]
    await gm.choose("Who", "Mira", "Rat 195")
    await fill(gm, "Damage", amount="2")
    assert (await lost(fight))[4:] == [2, *[0] * 194, 2]


async def test_only_a_gm_opens_it_and_a_former_gm_is_refused(fight):
    assert "Only the GM" in await fight.ana.press("GM")
    await fight.gm("game gm", who=fight.bryn)
    panel = await fight.bryn.press("GM")
    form = await fight.bryn.press("Damage")
    await fight.gm("game gm", who=fight.bryn, remove=True)
    assert "Only the GM" in await fight.bryn.choose("Who", "Shade", on=panel)
    assert "Only the GM" in await fight.bryn.submit(form, who="Mira", amount="5")
    assert not any(await lost(fight))
