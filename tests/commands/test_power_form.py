"""The power form changes only what was edited, and what it leaves unsaid stays as it was."""

import pytest

from tests.table import labels

BACK = "Back to the form"


@pytest.fixture
async def game(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", name="Mira", hp=30)
    await table.ana("help")  # which has Add a power
    return table


async def fill(person, label, on=None, **typed):
    return await person.submit(await person.press(label, on=on), **typed)


async def powers(table, name="Mira"):
    return {power.name: power for power in (await table.combatant(name)).sheet.powers}


@pytest.mark.parametrize("restart", [False, True])
async def test_two_gms_change_one_power(game, restart):
    gwen, bryn = game.gm, game.bryn
    await gwen("game gm", who=bryn)
    added = await fill(gwen, "Add foes", name="Imp", count="2")
    saved = await fill(gwen, "Add a power", added, name="Sting", damage="d4", traits=["Once a day", "Two attacks"])
    form = await gwen.press("Change it", on=saved)
    await bryn("power set", as_="Imp", name="Sting", traits="ranged, minor, encounter", effect="dazed")
    if restart:
        await game.restart()
    await gwen.submit(form, damage="d12", traits=["Once a day", "Recharges on a 5 or 6"])
    for name in ("Imp 1", "Imp 2"):
        sting = (await powers(game, name))["Sting"]
        assert (str(sting.damage), sting.effect.name) == ("d12", "dazed")
        assert sting.traits == {"ranged": 0, "minor": 0, "encounter": 0, "recharge": 5}


async def test_a_form_follows_its_power_when_an_earlier_one_is_removed(game):
    await game.ana("power set", name="Jab", damage="d4")
    form = await game.ana.press("Change it", on=await fill(game.ana, "Add a power", name="Swing", damage="d6"))
    await game.ana("power set", name="Kick", damage="d8")
    await game.ana("power remove", name="Jab")
    refusal = await game.ana.submit(form, name="Kick", damage="d12")
    await fill(game.ana, BACK, refusal, name="Swing")
    assert {name: str(one.damage) for name, one in (await powers(game)).items()} == {"Swing": "d12", "Kick": "d8"}


async def test_a_removed_power_comes_back_whole_if_its_form_is_sent_again(game):
    saved = await fill(game.ana, "Add a power", name="Mend", kind="Heal", damage="d6", traits=["Once a day"])
    form = await game.ana.press("Change it", on=saved)
    await game.gm("power remove", as_="Mira", name="Mend")
    refusal = await game.ana.submit(form, damage="d8")
    assert not await powers(game)
    await fill(game.ana, BACK, refusal)
    mend = (await powers(game))["Mend"]
    assert (mend.deed, mend.usage, str(mend.damage)) == ("heal", "daily", "d8")


async def test_a_form_comes_back_though_its_foe_has_left(game):
    form = await game.gm.press("Add a power", on=await fill(game.gm, "Add foes", name="Imp"))
    await game.gm("foe remove", name="Imp")
    again = await game.gm.press(BACK, on=await game.gm.submit(form, name="Sting", effect="dazed (save ends)"))
    assert (again.form["name"], again.form["effect"]) == ("Sting", "dazed (save ends)")


@pytest.mark.parametrize("saved", [{"damage": "2d6", "traits": "heal, daily"}, {"damage": "2d6 healing"}])
async def test_new_dice_leave_a_heal_a_heal(game, saved):
    await game.ana("power set", name="Touch", **saved)
    traits = (await powers(game))["Touch"].traits
    added = await fill(game.ana, "Add a power", name="touch", damage="3d6")
    touch = (await powers(game))["Touch"]
    assert (touch.deed, touch.traits, str(touch.damage)) == ("heal", traits, "3d6")
    await fill(game.ana, "Change it", added, damage="4d6")
    touch = (await powers(game))["Touch"]
    assert (touch.deed, touch.traits, str(touch.damage)) == ("heal", traits, "4d6")


async def test_a_chosen_kind_replaces_a_saved_one(game):
    await game.ana("power set", name="Touch", damage="2d6", traits="surge, close")
    await fill(game.ana, "Add a power", name="Touch", kind="Melee attack")
    touch = (await powers(game))["Touch"]
    assert (touch.deed, touch.reach) == ("attack", "melee")


async def test_a_name_like_a_heals_is_asked_about_unless_a_kind_was_chosen(game):
    asked = await fill(game.ana, "Add a power", name="Heal", damage="2d8")
    assert asked.buttons == ["It heals", "It attacks", BACK]
    await game.ana.press("It heals", on=asked)
    await fill(game.ana, "Add a power", name="Cure-all", damage="2d8", kind="Melee attack")
    assert {name: one.deed for name, one in (await powers(game)).items()} == {"Heal": "heal", "Cure-all": "attack"}


@pytest.mark.parametrize(
    "chosen",
    [{"traits": ["Once a day", "Once an encounter"]}, {"kind": "Melee attack", "traits": ["Spends a healing surge"]}],
)
async def test_choices_that_contradict_each_other_are_refused(game, chosen):
    await game.ana("char set", stats="surges 6")
    assert (await fill(game.ana, "Add a power", name="Jab", **chosen)).buttons == [BACK]
    assert not await powers(game)


async def test_whose_power_is_asked_a_page_at_a_time(game):
    for number in range(21):
        await game.gm("foe add", name=f"Imp {chr(65 + number)}", hp=5)
    asked = await game.gm.press("Add a power", on=await game.gm("help"))
    await game.gm.press("More", on=asked)
    more = game.gm.history()[-1]
    assert labels(more) == ["Imp T", "Imp U", "More"]
    await fill(game.gm, "Imp U", more, name="Sting")
    assert list(await powers(game, "Imp U")) == ["Sting"]
