"""A form changes only what was edited in it, whatever happened while it was open, and never loses its text."""

import pytest

from rules.systems.skill.state import state

BACK = "Back to the form"


@pytest.fixture
async def game(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", name="Mira", hp=30, damage="d8+2", stats="will 14, stealth +5, luck +1")
    await table.ana("help")  # which has Add a power
    return table


@pytest.fixture
async def round_one(game):
    await game.gm("game start", system="skill")
    await game.ana("power set", name="Mend", damage="d6", traits="heal")
    await game.bryn("char set", name="Tor")
    await game.gm("foe add", name="Goblin", count=2)
    await game.gm("fight start")
    return game


async def sheet(table, name="Mira"):
    return (await table.combatant(name)).sheet


async def declared(table):
    return state(await table.game()).declared.get((await table.combatant("Mira")).id)


async def targets(table):
    return [(await table.game()).combatants[key].name for key in (await declared(table)).targets]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_character_form_leaves_the_gms_change(game, restart):
    form = await game.ana("char edit")
    await game.gm("char set", name="Mira", hp=44, stats="resist 5 fire")
    theirs = await sheet(game)
    if restart:
        await game.restart()
    await game.ana.submit(form, damage="d12")
    now = await sheet(game)
    assert (now.hp, str(now.damage), now.stats) == (44, "d12", theirs.stats)


async def test_stats_change_one_by_one(game):
    form = await game.ana("char edit")
    await game.gm("char set", name="Mira", stats="will 18, reflex 12, no luck")
    await game.ana.submit(form, stats="WILL: 14 athletics +2")
    assert (await sheet(game)).stats == {"will": 18, "reflex": 12, "athletics": 2}


async def test_stats_that_are_only_rearranged_change_nothing(game):
    form = await game.ana("char edit")
    await game.gm("char set", name="Mira", stats="will 18")
    before = await game.game()
    assert not (await game.ana.submit(form, stats="luck 1\nstealth 5; will 14")).public
    assert await game.game() == before


async def test_a_form_follows_a_renamed_character_and_not_the_name(game):
    form = await game.ana("char edit")
    await game.gm("char set", name="Mira", rename="Mirabel")
    await game.ana("char set", name="Mira", hp=5, stats="companion")
    await game.ana.submit(form, level="3")
    assert ((await sheet(game, "Mirabel")).level, (await sheet(game)).level) == (3, 1)


async def test_a_form_that_comes_back_still_knows_what_it_showed(game):
    form = await game.ana("char edit")
    await game.gm("char set", name="Mira", hp=44)
    refusal = await game.ana.submit(form, damage="d")
    await game.restart()
    await game.ana.press(BACK, on=refusal)  # and cancels
    again = await game.ana.press(BACK, on=refusal)
    await game.gm("char set", name="Mira", level=4)
    await game.ana.submit(again, damage="d12")
    now = await sheet(game)
    assert (now.hp, now.level, str(now.damage)) == (44, 4, "d12")


async def test_a_question_about_a_form_also_offers_it_back(game):
    asked = await game.ana.submit(await game.ana("char edit"), stats="will 14, stealth +5, luck +1, athletcs +2")
    assert asked.buttons == ["Athletics", "Keep athletcs", BACK]
    await game.gm("char set", name="Mira", stats="will 18")
    await game.ana.press("Athletics", on=asked)
    assert (await sheet(game)).stats == {"will": 18, "stealth": 5, "luck": 1, "athletics": 2}


async def test_every_opening_has_its_own_id(round_one):
    gm = round_one.gm
    await gm.press("GM")
    forms = [await round_one.ana("char edit") for _ in range(2)]
    forms += [await gm("foe paste") for _ in range(2)]
    forms += [await gm.press(label) for label in ("Damage", "Add foes", "Join") * 2]
    forms += [await round_one.ana.press(label) for label in ("Declare", "Add a power") * 2]
    assert len({seen.result.modal["custom_id"] for seen in forms}) == len(forms)


async def test_a_form_comes_back_though_its_character_has_left(game):
    form = await game.ana("char edit")
    await game.gm("char remove", name="Mira")
    again = await game.ana.press(BACK, on=await game.ana.submit(form, stats="stealth +9"))
    assert again.form["stats"] == "stealth +9"
    await game.gm("undo")
    await game.ana.submit(again)
    assert (await sheet(game)).stats == {"stealth": 9}


async def test_a_form_keeps_its_fields_through_a_change_of_system(game):
    form = await game.ana("char edit")
    await game.gm("game start", system="boxes")
    again = await game.ana.press(BACK, on=await game.ana.submit(form, hp="lots"))
    assert again.form == form.form | {"hp": "lots"}


async def test_a_form_that_was_opened_before_the_game_began_comes_back(table):
    form = await table.ana("char edit")
    await table.bryn("char set")
    refusal = await table.ana.submit(form, name="Mira", hp="31")
    await table.ana.submit(await table.ana.press(BACK, on=refusal))
    assert (await sheet(table)).hp == 31


async def test_a_form_whose_record_has_lapsed_comes_back(game, monkeypatch):
    form = await game.ana("char edit")
    await game.gm("char set", name="Mira", hp=44)
    with monkeypatch.context() as patched:
        patched.setattr("bot.store.saving.QUESTION_LIFE", 0)
        await game.gm("char edit", name="Mira")
    refusal = await game.ana.submit(form, damage="d12")
    assert (await sheet(game)).hp == 44
    assert (await game.ana.press(BACK, on=refusal)).form["damage"] == "d12"


async def test_foes_come_back_to_someone_who_was_beaten_to_being_gm(table):
    await table.ana("char set")
    form = await table.bryn("foe paste")
    await table.gm("game start")
    refusal = await table.bryn.submit(form, text="Goblin Level 1")
    await table.gm("game gm", who=table.bryn)
    assert (await table.bryn.press(BACK, on=refusal)).form["text"] == "Goblin Level 1"


async def test_a_declaration_sent_after_its_round_comes_back(round_one):
    ana, gm = round_one.ana, round_one.gm
    form = await ana.press("Declare")
    await gm("attack", as_="Goblin 1", target="Tor")
    await gm("round roll")
    refusal = await ana.submit(form, text="I vault the table", targets="Goblin 2")
    assert not refusal.public and await declared(round_one) is None
    assert (await ana.press(BACK, on=refusal)).form["text"] == "I vault the table"
    await gm("round resolve")
    await gm("next")
    assert (await round_one.game()).round == 2
    await ana.submit(await ana.press(BACK, on=refusal))
    assert ((await declared(round_one)).text, await targets(round_one)) == ("I vault the table", ["Goblin 2"])


async def test_a_declaration_sent_after_its_fight_comes_back_and_spends_nothing(round_one):
    form = await round_one.ana.press("Declare")
    await round_one.gm("fight end")
    before = await round_one.game()
    refusal = await round_one.ana.submit(form, text="I pray", action="Mend", targets="Tor")
    again = await round_one.ana.press(BACK, on=refusal)
    assert again.form["text"] == "I pray"
    assert BACK in (await round_one.ana.submit(again)).buttons
    assert await round_one.game() == before


async def test_a_declaration_form_leaves_the_gms_change(round_one):
    await round_one.ana("declare", text="I swing", kind="attack", target="Goblin 1")
    form = await round_one.ana.press("Declare")
    await round_one.gm("declare", as_="Mira", text="I swing", kind="attack", target="Goblin 2", bonus=2, trigger="hit")
    await round_one.ana.submit(form, text="I swing hard")
    now = await declared(round_one)
    assert (now.text, now.bonus, now.triggers) == ("I swing hard", 2, ("hit",))
    assert await targets(round_one) == ["Goblin 2"]


async def test_an_attack_changed_to_a_heal_does_not_heal_its_target(round_one):
    ana = round_one.ana
    await ana.submit(await ana.press("Declare"), targets="Goblin 1")
    asked = await ana.submit(await ana.press("Declare"), action="Mend")
    assert asked.buttons == ["Mira", "Tor", BACK]
    await ana.press("Tor", on=asked)
    assert ((await declared(round_one)).kind, await targets(round_one)) == ("help", ["Tor"])

    asked = await ana.submit(await ana.press("Declare"), action="Attack")
    assert asked.buttons == ["Goblin 1", "Goblin 2", BACK]


async def test_a_new_action_keeps_the_targets_that_suit_it(round_one):
    await round_one.ana("power set", name="Jab", damage="d4")
    await round_one.ana("declare", text="I jeer", kind="affect", target="Goblin 2")
    await round_one.ana.submit(await round_one.ana.press("Declare"), action="Jab")
    assert ((await declared(round_one)).power.name, await targets(round_one)) == ("Jab", ["Goblin 2"])


async def test_the_gm_can_open_the_same_ones_declaration_twice(round_one):
    whom = await round_one.gm.press("Declare")
    assert not whom.menus and whom.buttons == ["Every Goblin", "Goblin 1", "Goblin 2"]
    assert (await round_one.gm.press("Goblin 2", on=whom)).form
    assert (await round_one.gm.press("Goblin 2", on=whom)).form


async def test_an_area_changed_to_a_single_attack_asks_which_target(round_one):
    await round_one.ana("power set", name="Jab", damage="d4")
    await round_one.ana("power set", name="Sweep", damage="d4", traits="area")
    await round_one.ana.submit(await round_one.ana.press("Declare"), action="Sweep", targets="Every Goblin")
    asked = await round_one.ana.submit(await round_one.ana.press("Declare"), action="Jab")
    assert asked.buttons == ["Goblin 1", "Goblin 2", BACK]


async def test_a_heal_on_a_foe_asks_even_from_a_form_that_came_back(round_one):
    ana, gm = round_one.ana, round_one.gm
    await ana.submit(await ana.press("Declare"), targets="Goblin 1")
    form = await ana.press("Declare")
    for command in ("round roll", "round resolve", "next"):
        await gm(command)
    again = await ana.press(BACK, on=await ana.submit(form, action="Mend"))
    assert not (await ana.submit(again)).public and await declared(round_one) is None


async def test_a_typed_declaration_offers_a_foe_and_those_added_later_as_one_group(round_one):
    await round_one.gm("foe add", name="Wolf")
    await round_one.gm("foe add", name="Wolf", count=2)
    await round_one.gm.press("Every Wolf", on=await round_one.gm("declare", text="They circle"))
    assert len(state(await round_one.game()).declared) == 3
