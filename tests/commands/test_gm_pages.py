"""The GM's panel between fights, and its other pages."""

import pytest

from tests.table import GM_ONLY, STALE, labels, text_of


@pytest.fixture
async def gm(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", name="Mira", hp=30, damage="d8")
    await table.bryn("char set", hp=40, damage="d8")
    await table.gm.press("GM's panel")
    return table.gm


async def fill(person, label, **typed):
    return await person.submit(await person.press(label), **typed)


async def xp(table):
    return [[(one.name, one.value) for one in character.counters] for character in (await table.game()).characters]


async def test_only_the_gm_opens_it(table, gm):
    assert (await table.ana.press("GM's panel")).refused(GM_ONLY)


@pytest.mark.parametrize("amount", ["250", "+250", "250 XP", "250xp each"])
async def test_xp_goes_to_each(table, gm, amount):
    await fill(gm, "Award XP", amount=amount)
    assert await xp(table) == [[("XP", 250)]] * 2


async def test_an_award_goes_to_some_or_is_shared(table, gm):
    await fill(gm, "Award XP", amount="40", to="Bryn")
    await fill(gm, "Award XP", amount="1,000", name="gold", to="The party's common pool")
    assert await xp(table) == [[], [("XP", 40)]]
    assert [(one.name, one.value) for one in (await table.game()).counters] == [("gold", 1000)]
    assert (await fill(gm, "Award XP", amount="5", to=["The party's common pool", "Bryn"])).refused("just one")


async def test_a_rest_asks_which_and_can_be_cancelled(table, gm):
    await table.ana("hp", change="-9")
    await gm.press("Rest")
    assert "Rest" in (await gm.press("Cancel")).buttons
    await gm.press("Rest")
    seen = await gm.press("Extended rest")
    assert seen.harm == {"Mira": -9}
    assert "30/30" in seen.private


async def test_an_encounter_is_prepared_forecast_and_started(table, gm):
    await gm.choose("Go to", "Encounters")
    seen = await fill(gm, "New encounter", called="The Ford", name="Goblin", count="3", hp="12", stats="damage d4")
    assert not seen.public
    assert seen.chosen["Encounter"] == ["The Ford"]
    await fill(gm, "Add foes", name="Ogre", hp="77")
    await fill(gm, "Add foes", name="Rat", hp="2")
    await gm.choose("Take out a foe", "Rat")
    assert "4 foes" in (await gm.press("Forecast")).private
    await gm.choose("Go to", "Rules")
    await gm.choose("Go to", "Encounters")
    seen = await gm.press("Start", on=await gm.choose("Encounter", "The Ford"))
    assert [one.name for one in seen.after.game.foes] == ["Goblin 1", "Goblin 2", "Goblin 3", "Ogre"]
    assert "77" not in seen.public and "77/77" in seen.private
    assert (await gm.press("Start the fight")).round == 1


async def test_a_removed_encounter_is_taken_back(table, gm):
    await gm("encounter add", name="Crypt", foe="Skeleton", hp=9)
    await gm.choose("Go to", "Encounters")
    await gm.choose("Encounter", "Crypt")
    removed = await gm.press("Remove")
    assert "Encounter" not in removed.menus
    assert (await gm.press("Take back", on=removed)).menus["Encounter"] == ["Crypt"]


async def test_a_foes_sheet_changes_its_whole_kind(table, gm):
    await fill(gm, "Add foes", name="Imp", count="2", hp="12")
    await gm.choose("Who", "Imp 2")
    await gm.press("Sheet")
    edited = await fill(gm, "Edit", hp="77")
    added = await fill(gm, "Add a power", name="Sting", damage="d6")
    assert not (edited.public or added.public)
    assert [(one.sheet.hp, len(one.sheet.powers)) for one in added.after.game.foes] == [(77, 1)] * 2
    await gm.press("More")
    seen = await gm.press("Remove")
    assert [one.name for one in seen.after.game.foes] == ["Imp 1"]
    assert "Go to" in seen.menus


async def test_a_foes_sheet_is_closed_to_a_gm_who_is_one_no_more(table, gm):
    await gm("foe add", name="Imp", hp=77)
    await gm.press("GM's panel")
    await gm.choose("Who", "Imp")
    await gm.press("Sheet")
    await gm("game gm", who=table.dov)
    await table.dov("game gm", who=gm, remove=True)
    assert "77" not in await gm.press("More")


async def test_settings_are_changed(table, gm):
    seen = await gm.choose("Go to", "Rules")
    assert not [name for name in seen.menus["Change a setting"] if "_" in name or "box" in name]
    await gm.choose("Change a setting", "foe health")
    assert "words" in (await gm.press("numbers")).buttons
    await gm.choose("Change a setting", "turn timeout")
    assert (await fill(gm, "Type a value", value="soon")).refused("soon")
    await fill(gm, "Back to the form", value="36 hours")
    await gm.choose("Change a setting", "crit multiplier")
    seen = await fill(gm, "Type a value", value="3")
    assert seen.after.game.settings == {"foe_health": "numbers", "turn_timeout": "1d 12h", "crit_multiplier": "3"}
    assert "What that changes" in seen


async def test_a_roll_table_and_a_condition(table, gm):
    await gm.choose("Go to", "Rules")
    await fill(gm, "Add a condition", name="bleeding", means="ongoing d4, -1 strike")
    await gm.choose("Change a condition", "bleeding")
    form = await gm.press("Change it")
    assert form.form == {"name": "bleeding", "means": "ongoing d4, -1 strike"}
    assert not (await gm.submit(form, means="")).after.game.words
    await fill(gm, "Roll table", strike_table="1 = miss\n2-5 = 1 strike\n6 = crit / 3 strikes")
    assert "strike_table" in (await gm.press("Adopt")).after.game.settings


async def test_a_random_table_is_written_rolled_and_removed(table, gm):
    await gm("table set", name="Loot hoard", rows="A crown")
    await gm.choose("Go to", "Random tables")
    await fill(gm, "New table", name="Loot", rows="A bent spoon")
    assert "A bent spoon" in (await gm.press("Roll")).public
    await gm.choose("Table", "Loot hoard")
    page = await gm.choose("Table", "Loot")
    assert (await gm.press("Remove")).menus["Table"] == ["Loot hoard"]
    assert "has been removed" in await gm.press_late("Remove", page)


async def test_a_scene_is_opened_played_in_and_closed(table, gm):
    await gm.choose("Go to", "Scenes")
    seen = await fill(gm, "New scene", name="The ruined mill")
    (thread,) = table.channel.threads
    assert [(scene.channel, scene.name) for scene in seen.after.game.scenes.values()] == [
        (thread.id, "The ruined mill")
    ]
    assert "Join the scene" in labels(table.history(thread)[-1])
    there = gm.at(thread)
    await table.ana.at(thread).press("Join the scene")
    assert "Mira" in await there.press("GM's panel")
    await there.choose("Go to", "Scenes")
    assert "closed" in (await there.press("End this scene")).public
    assert "closed" in text_of(table.history(thread)[-1])


async def test_a_gm_who_may_not_make_threads_gets_none_from_the_bot(table, gm):
    await table.env.bot.get_channel(table.channel.id).set_permissions(
        table.env.bot.get_guild(table.guild.id).default_role, create_public_threads=False
    )
    await table.env.settle()
    await gm.choose("Go to", "Scenes")
    assert (await fill(gm, "New scene", name="The mill")).refused("cannot make a public thread")
    assert not table.channel.threads


async def test_the_last_page(table, gm):
    await gm.choose("Go to", "More")
    await fill(gm, "Add a character", name="Old Tam", hp="9")
    assert (await table.combatant("Old Tam")).player is None
    assert "Perception" in (await fill(gm, "Ask for a check", skill="Perception")).public
    assert await (await gm.press("Export")).files()
    assert await (await gm.press("Log")).files()


async def test_a_foe_that_is_out_already_takes_no_other_with_it(table, gm):
    await gm.choose("Go to", "Encounters")
    await fill(gm, "New encounter", called="Ford", name="Goblin", hp="5")
    for name in ("Goblin Boss", "Rat"):
        await fill(gm, "Add foes", name=name, hp="5")
    await gm("encounter remove", name="Ford", foe="Goblin")
    seen = await gm.choose("Take out a foe", "Goblin")
    assert seen.menus["Take out a foe"] == ["Goblin Boss", "Rat"]


async def test_what_was_typed_for_an_encounter_that_is_gone_comes_back(table, gm):
    await gm.choose("Go to", "Encounters")
    await fill(gm, "New encounter", called="Ford", name="Goblin", hp="5")
    form = await gm.press("Add foes")
    await gm("encounter remove", name="Ford")
    await gm.submit(form, name="Ogre", stats="resist 5 fire")
    assert "resist 5 fire" in await gm.press("Back to the form")


async def test_a_second_tap_rolls_neither_surprise_nor_morale_again(table, gm):
    await fill(gm, "Add foes", name="Imp", hp="5")
    asked = await gm.press("Surprise")
    await gm.press("Roll", on=asked)
    assert (await gm.press_late("Roll", asked)).refused(STALE)
    await gm("fight start")
    await gm.press("GM")
    await gm.choose("Go to", "More")
    asked = await gm.press("Morale")
    await gm.press("Roll morale")
    assert (await gm.press_late("Roll morale", asked)).refused(STALE)


async def test_a_condition_is_not_copied_by_a_new_name(table, gm):
    await gm.choose("Go to", "Rules")
    await fill(gm, "Add a condition", name="bleding", means="ongoing d4")
    await gm.choose("Change a condition", "bleding")
    assert (await fill(gm, "Change it", name="bleeding")).refused("keeps its name")


async def test_a_table_is_rolled_in_secret(table, gm):
    await gm.choose("Go to", "Random tables")
    await fill(gm, "New table", name="Twists", rows="The duke is the traitor")
    seen = await gm.press("Roll in secret")
    assert "rolls on Twists" in seen.private and not seen.public


async def test_a_change_of_system_says_who_lacks_hit_points(table, gm):
    await gm.choose("Go to", "More")
    await gm.press("Play Hit boxes")
    await table.elvae("char set", level=2)
    await gm("foe add", name="Shade", stats="hidden")
    seen = await gm.press("Play Strikes")
    assert "Elvae cannot go down" in seen.public and "Shade" not in seen.public
    assert "Shade cannot go down" in seen.private


async def test_an_earlier_fights_secret_rolls_leave_the_panel(table, gm):
    await gm("foe add", name="Imp", hp=5)
    await gm("fight start")
    await gm("morale")
    await gm("fight end")
    assert "Reveal" in (await gm.press("GM's panel")).buttons
    await gm("fight start")
    assert "Reveal" not in (await gm.press("GM")).buttons
