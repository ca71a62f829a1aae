"""The forms for a character, a power, foes and a declaration."""

import pytest

from rules.systems.skill.state import state
from tests.powers import made
from tests.table import NOT_YOURS


@pytest.fixture
async def game(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", name="Mira", hp=30, damage="d8+2", stats="will 14, stealth +5, resist 5 fire, luck +1")
    await table.ana("help")  # which has Add a power
    return table


async def fill(person, label, on=None, **typed):
    return await person.submit(await person.press(label, on=on), **typed)


async def edit(person, **typed):
    return await person.submit(await person("char edit"), **typed)


async def revision(table):
    return (await table.store.load(table.channel.id)).revision


async def test_a_character_form_is_prefilled_and_saved_unchanged_changes_nothing(game):
    form, before = await game.ana("char edit"), await revision(game)
    assert (form.form["name"], form.form["hp"], form.form["damage"]) == ("Mira", "30", "d8+2")
    assert "Nothing was changed" in (await game.ana.submit(form)).private
    assert await revision(game) == before


async def test_an_edit_renames_and_takes_away_what_was_deleted(game):
    await edit(game.ana, name="Mirabel", hp=" 1,000 HP", level="Level 3", stats="stealth 7\nstriker; Will 14")
    sheet = (await game.combatant("Mirabel")).sheet
    assert (sheet.hp, sheet.level, sheet.role, sheet.stats) == (1000, 3, "striker", {"will": 14, "stealth": 7})
    await edit(game.ana, level="", stats="")
    sheet = (await game.combatant("Mirabel")).sheet
    assert (sheet.level, sheet.stats, sheet.hp) == (1, {}, 1000)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"hp": ""}, "not taken off"),
        ({"hp": "lots"}, "whole number"),
        ({"hp": "0"}, "Hit points"),
        ({"damage": "d"}, "d"),
        ({"hp": "20", "stats": "hp 25"}, "given twice"),
        ({"stats": "hidden"}, "Only foes"),
    ],
)
async def test_a_refused_form_comes_back_as_it_was_typed_even_after_a_restart(game, typed, why):
    before = await game.game()
    refusal = await edit(game.ana, name="Mirabel", **typed)
    assert why in refusal.private and not refusal.public
    assert await game.game() == before
    await game.restart()
    again = await game.ana.press("Back to the form", on=refusal)
    assert again.form.items() >= {"name": "Mirabel", **typed}.items()
    await game.ana.submit(again, hp="31", damage="d6", stats="")
    assert (await game.combatant("Mirabel")).sheet.hp == 31


async def test_someone_elses_sheet_and_powers_are_refused(game):
    assert (await game.bryn("char edit", name="Mira")).refused(NOT_YOURS)
    assert (await fill(game.bryn, "Join", name="Mira", hp="1")).refused(NOT_YOURS)
    assert (await game.bryn.press("Add a power", on=await edit(game.ana, hp="31"))).refused(NOT_YOURS)
    assert (await game.gm("char edit", name="mira")).form["hp"] == "31"


async def test_a_power_is_made_from_menus_and_changed_in_the_same_form(game):
    form = await game.ana.press("Add a power")
    assert "Against Reflex" not in form.form["traits"]
    await game.restart()
    saved = await game.ana.submit(
        form, name="Mend", kind="Heal several", damage="2D6 + 2", traits=["Once a day"], effect="regen 2 (save ends)"
    )
    (power,) = (await game.combatant("Mira")).sheet.powers
    assert (power.deed, power.reach, power.usage, power.effect.name) == ("heal", "close", "daily", "regen 2")
    assert "Nothing was changed" in await fill(game.ana, "Change it", saved)
    saved = await fill(game.ana, "Change it", saved, effect="regen 3 until save")
    assert (await game.combatant("Mira")).sheet.powers[0].effect.name == "regen 3"
    saved = await fill(game.ana, "Change it", saved, kind="Ranged attack", damage="", traits=[], effect="")
    assert (await game.combatant("Mira")).sheet.powers == (made("Mend", traits=("ranged",)),)
    form = await game.ana.press("Change it", on=saved)
    await game.ana("power remove", name="Mend")
    assert "Back to the form" in (await game.ana.submit(form, damage="d4")).buttons


async def test_a_powers_duration_is_written_with_its_effect_and_can_be_deleted(game):
    saved = await fill(game.ana, "Add a power", name="Hex", effect="dazed for 3 rounds")
    form = await game.ana.press("Change it", on=saved)
    assert form.form["effect"] == "dazed (for 3 rounds)"
    await game.ana.submit(form, effect="dazed")
    (power,) = (await game.combatant("Mira")).sheet.powers
    assert (power.effect.name, power.effect.duration.until) == ("dazed", "fight")


async def test_foes_and_their_powers_stay_secret(game):
    added = await fill(game.gm, "Add foes", name="Imp", count="x3", hp="77", damage="d4", stats="level 4, elite")
    assert "Imp 3" in added.public and "77" in added.private
    saved = await fill(game.gm, "Add a power", added, name="Sting", damage="d12")
    assert not saved.public
    assert [(len(one.sheet.powers), one.sheet.rank) for one in (await game.game()).foes] == [(1, "elite")] * 3
    assert not (await fill(game.gm, "Add more", added, name="Shade", stats="hidden")).public
    whose = await game.gm.press("Add a power", on=await game.gm("help"))
    assert whose.buttons == ["Mira", "Every Imp", "Shade"]
    assert not (await fill(game.gm, "Shade", whose, name="Chill")).public
    assert (await game.combatant("Shade")).sheet.powers[0].name == "Chill"
    seen = str([(message.content, [part.to_dict() for part in message.components]) for message in game.ana.history()])
    assert not [secret for secret in ("77 HP", "/77", "Sting", "Shade", "elite") if secret in seen]


async def test_a_form_asks_for_what_the_system_needs(table):
    await table.gm("game start", system="boxes")
    form = await table.gm.press("Add foes")
    assert list(form.form) == ["name", "count", "level", "role", "stats"]
    assert "given twice" in await table.gm.submit(form, name="Ogre", role=["Brute", "Lurker"])
    await fill(table.gm, "Back to the form", role=["Brute", "Elite"])
    sheet = (await table.combatant("Ogre")).sheet
    assert (sheet.role, sheet.rank) == ("brute", "elite")


async def test_declaring_in_a_form(game):
    gm, ana = game.gm, game.ana
    await gm("game start", system="skill")
    await gm("foe add", name="Imp", count=2)
    await gm("foe add", name="Shade", stats="hidden")
    await gm("fight start")
    mira, imp = await game.combatant("Mira"), await game.combatant("Imp 2")
    form = await ana.press("Declare")
    assert form.form["targets"] == ["Every Imp", "Imp 1", "Imp 2", "Mira"]
    await ana.submit(
        form, text="I roar", action="Affect someone", targets="Imp 2", using=["Intimidate", "STR"], trigger="it runs"
    )
    said = state(await game.game()).declared[mira.id]
    assert (said.kind, said.skill, said.stat, said.targets) == ("affect", "intimidate", "str", (imp.id,))
    assert said.triggers == ("it runs",)
    assert "Nothing was changed" in await fill(ana, "Declare")
    await fill(ana, "Declare", trigger="")
    assert state(await game.game()).declared[mira.id].triggers == ()
    await fill(ana, "Declare", action="Second Wind", targets=[], using=[])
    assert state(await game.game()).declared[mira.id].kind == "help"

    await gm.press("Declare")
    await fill(gm, "Every Imp", targets="Mira")
    assert len(state(await game.game()).declared) == 3


async def test_a_number_before_a_foes_name_is_asked_about(table):
    await table.gm("game start")
    assert "Are there 3 of them?" in await table.gm.submit(await table.gm.press("Add foes"), name="3 Goblins")
    await table.gm.submit(await table.gm.press("Back to the form"), name="Goblin", count="3", hp="12 each")
    assert [foe.health.maximum for foe in (await table.game()).foes] == [12] * 3


async def test_a_declaration_left_on_attack_does_not_hit_an_ally(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30)
    await table.gm("fight start")
    form = await table.ana.press("Declare")
    asked = await table.ana.submit(form, text="I cast Cure", targets="Bryn")
    assert asked.buttons == ["Attack Bryn", "Back to the form"] and not state(await table.game()).declared
