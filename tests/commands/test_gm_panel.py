"""The panel behind the board's GM button."""

import pytest

from tests.table import GM_ONLY, labels, menus, text_of


@pytest.fixture
async def fight(table):
    await table.gm("foe add", name="Imp", count=3, hp=77)
    await table.gm("foe add", name="Shade", hp=55, stats="hidden")
    await table.ana("char set", name="Mira", hp=30)
    await table.gm("fight start", rolled="1 20")
    return table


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
    assert (await fight.ana.press("GM")).refused(GM_ONLY)
    await fight.gm("game gm", who=fight.bryn)
    panel = await fight.bryn.press("GM")
    form = await fight.bryn.press("Damage")
    await fight.gm("game gm", who=fight.bryn, remove=True)
    assert (await fight.bryn.choose("Who", "Shade", on=panel)).refused(GM_ONLY)
    assert (await fight.bryn.submit(form, who="Mira", amount="5")).refused(GM_ONLY)
    assert not any(await lost(fight))


def panels(gm):
    return [message for message in gm.history() if "Who" in menus(message)]


async def is_true(gm):
    """Whether the GM has one panel, and it says all that a new one does."""
    (panel,) = panels(gm)
    fresh = await gm.press("GM")
    return text_of(panel).endswith(fresh.private) and set(fresh.buttons) <= set(labels(panel))


async def test_undo_redraws_the_panel(fight):
    await fight.gm.press("GM")
    seen = await fill(fight.gm, "Damage", who="Shade", amount="7")
    assert "48/55" in seen.private
    (panel,) = panels(fight.gm)
    await fight.gm.press("Undo", on=panel)
    assert not any(await lost(fight)) and await is_true(fight.gm)


async def test_morale_and_reveal_redraw_the_panel(fight):
    await fight.gm("hp", who="Imp 1, Imp 2", change="-77")
    while not (await fight.game()).fight.morale.due:
        await fight.gm("next")
    seen = await fight.gm.press("Morale", on=await fight.gm.press("GM"))
    assert "Morale" not in seen.buttons and seen.buttons.count("Reveal") == 1
    (panel,) = panels(fight.gm)
    assert "Morale" in (await fight.gm.press("Reveal", on=panel)).public
    assert "Reveal" not in labels(panels(fight.gm)[0]) and await is_true(fight.gm)


@pytest.mark.parametrize("already", [False, True])
async def test_end_fight_redraws_the_panel_even_if_it_comes_too_late(fight, already):
    panel = await fight.gm.press("GM")
    if already:
        await fight.gm("fight end")
    await fight.gm.press("End fight", on=panel)
    (now,) = panels(fight.gm)
    assert (await fight.game()).fight is None
    assert "Imp" not in text_of(now) and "End fight" not in labels(now)


async def test_acting_with_a_hidden_foe_takes_the_panels_place(fight):
    panel = await fight.gm.press("GM")
    aim = await fight.gm.press("Act: Shade", on=panel)
    assert [message.id for message in aim.messages] == [panel.messages[0].id] and "Targets" in aim.menus
    assert "Shade" in (await fight.gm.press("Attack", on=aim)).public
    assert not panels(fight.gm)


async def test_a_refused_form_and_a_question_leave_one_true_panel(fight):
    await fight.gm.press("GM")
    await fill(fight.gm, "Damage", who="Imp 1", amount="lots")
    await fill(fight.gm, "Back to the form", amount="7")
    asked = await fight.gm.submit(await fight.gm.press("Add foes"), name="Rat", stats="stelth +2")
    await fight.gm.press("Stealth", on=asked)
    assert "Rat" in text_of(panels(fight.gm)[0]) and await is_true(fight.gm)


async def test_who_can_be_cleared(fight):
    await fight.gm("effect add", who="Imp 1, Imp 2", name="prone")
    await fight.gm.press("GM")
    await fight.gm.choose("Who", "Mira")
    await fight.gm.choose("Who")
    who = menus(panels(fight.gm)[0])["Who"]
    assert not any(option.default for option in who.options) and who.min_values == 0
    await fight.gm.choose("End an effect", "prone")
    assert not any(one.effects for one in (await fight.game()).foes)


async def test_an_effect_that_has_already_ended_leaves_the_menu(fight):
    await fight.gm("effect add", who="Imp 1", name="prone")
    await fight.gm.press("GM")
    await fight.gm("effect remove", who="Imp 1", name="prone")
    seen = await fight.gm.choose("End an effect", "prone")
    assert "already ended" in seen.private and "End an effect" not in seen.menus


async def test_a_foe_and_those_added_later_are_one_group(table):
    gm = table.gm
    await gm("foe add", name="Goblin", hp=20)
    await gm("fight start")
    await gm.press("GM")
    await fill(gm, "Add foes", name="Goblin", count="2")
    await fill(gm, "Add a power", name="Stab", damage="d4")
    assert [len(one.sheet.powers) for one in (await table.game()).foes] == [1, 1, 1]
    await fill(gm, "Damage", who="Every Goblin", amount="3")
    assert await lost(table) == [3, 3, 3]
    await fill(gm, "Damage", who=["Goblin", "Goblin 3"], amount="1")
    assert await lost(table) == [4, 3, 4]
    assert "every Goblin" in await gm.suggest("hp", "who")
    await gm("hp", who="every Goblin", change="-1")
    await gm("hp", who="Goblin", change="-1")
    assert await lost(table) == [6, 4, 5]


async def test_cancelling_a_question_brings_the_panel_back(fight):
    await fight.gm.press("GM")
    await fight.gm.press("Cancel", on=await fill(fight.gm, "Damage", who="Imp 1", amount="lots"))
    assert await is_true(fight.gm)
