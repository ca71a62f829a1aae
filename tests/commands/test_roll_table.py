"""A table's own roll table: pasted, previewed, adopted and played."""

import pytest

from rules.systems.strikes.house_rules import STRIKE_TABLE
from tests.table import GM_ONLY, STALE

D12 = "1 = Critical fail\n2 = Miss\n3-6 = 1 strike\n7-10 = 3 strikes\n11-12 = Critical hit / 4 strikes"
PUBLISHED = [
    *("1 = Miss/CriticalFail", "2 = 1 Strike", "3-4 = 2 Strikes"),
    *("5-6 = 3 Strikes", "7-9 = 4 Strikes", "10 = Critical Hit/ 5 Strikes"),
]


@pytest.fixture
async def fight(table):
    await table.gm("foe add", name="Ogre", hp=500)
    await table.ana("char set", hp=40)
    await table.bryn("char set", hp=40)
    return table


async def adopt(table, rows):
    return await table.gm.press("Adopt", on=await table.gm("rules table", rows=rows))


@pytest.mark.parametrize("joint", ["\n", "; ", " "], ids=["lines", "semicolons", "run together by Discord"])
async def test_the_published_table_previews_as_no_change(fight, joint):
    seen = await fight.gm("rules table", rows=joint.join(PUBLISHED))
    assert seen.private.startswith("No change")
    assert "11.83, no change" in seen
    assert "→" not in seen and "★" not in seen
    assert "Adopt" not in seen.buttons


async def test_the_form_holds_the_present_table_and_sent_as_it_is_changes_nothing(fight):
    await adopt(fight, D12)
    form = await fight.gm("rules table")
    assert form.form["strike_table"] == D12.lower()
    assert "No change" in await fight.gm.submit(form)


async def test_nothing_changes_until_adopt_which_tells_the_table_and_can_be_undone(fight):
    preview = await fight.gm("rules table", rows=D12)
    assert not preview.public
    assert preview.after.game == preview.before.game
    assert "a chain going on 50% → 58%" in preview
    for figure in ("11.83 → 10.71", "Miss: 10% → 16.67%", "Crit: 10% → 16.67%", "4% → 2.778%", "The party wins"):
        assert figure in preview.private
    assert (await preview.files())["rules.png"].startswith(b"\x89PNG")
    await fight.restart()
    adopted = await fight.gm.press("Adopt")
    assert "★ 11-12: four strikes" in adopted.public
    assert len(STRIKE_TABLE.of(adopted.after.game)) == 12
    assert (await fight.gm.press_late("Adopt", on=preview)).refused(STALE)
    assert (await fight.gm("undo")).after.game.settings == {}


async def test_the_worked_examples_on_a_d12(fight):
    await adopt(fight, D12)
    assert (await fight.ana("attack", rolled="11 2 6 3 5 1 4")).harm == {"Ogre": 25}
    miss = await fight.ana("attack", rolled="2")
    assert "miss" in miss and "Second" not in miss
    assert (await fight.ana("attack", rolled="2 3")).refused("too many")
    assert "Critical Miss" in await fight.ana("attack", rolled="1 4")
    assert "Second d12: 12" in await fight.ana("attack", rolled="1 12")
    assert (await fight.ana("attack", rolled="13")).refused("d12")


@pytest.mark.parametrize(
    ("rolled", "harm", "critical_miss"), [("1 2", 0, False), ("2 2", 0, False), ("1 1 4", 0, True), ("2 3 6", 6, False)]
)
async def test_a_combo_works_unless_all_miss_and_fumbles_only_if_all_do(fight, rolled, harm, critical_miss):
    await adopt(fight, D12)
    seen = await fight.gm("combo", with_="Ana, Bryn", target="Ogre", rolled=rolled)
    assert seen.acted == ["Ana", "Bryn"]
    assert (sum(seen.harm.values()), "Critical Miss" in seen) == (harm, critical_miss)
    assert "The bot rolled" not in seen


async def test_the_rules_and_the_help_teach_this_games_table(fight):
    assert "★" not in await fight.ana("rules show")
    await adopt(fight, D12)
    await fight.gm("rules word", name="bleeding", means="ongoing d4")
    await fight.gm("game settings", name="death_saves", value="on")
    card = (await fight.ana("rules show")).private
    marked = [line for line in card.splitlines() if line.startswith("★")]
    for rule in ("d12", "2: a miss", "bleeding means ongoing d4", "death saves is on"):
        assert any(rule in line for line in marked)
    assert not any("1: a critical fail" in line or "4 times" in line for line in marked)
    taught = await fight.ana("help", topic="strikes")
    assert "7-10: three strikes" in taught and "d10" not in taught
    assert "bleeding: ongoing d4" in await fight.ana("help", topic="conditions")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1 = miss; 2-6 = 1 strike; 8-10 = 2 strikes", "No row has 7"),
        ("1 = miss; 2-6 = 1 strike; 6-10 = 2 strikes", "6 is in two rows"),
        ("1 = miss; 2-101 = 1 strike", "2-101 = 1 strike"),
        ("1 = miss; 2-6 = 2 strikes and a kick", "“kick”"),
        ("1 = miss; 2-6 = critical hit", "2-6 = critical hit"),
        ("1 = miss; 2-6 = 21 strikes", "at most 20"),
    ],
)
async def test_a_bad_table_is_refused_by_its_row_and_comes_back_in_the_form(fight, rows, cause):
    seen = await fight.gm("rules table", rows=rows)
    assert seen.refused(cause)
    form = await fight.gm.press("Mend it in a form")
    assert form.form["strike_table"] == rows
    assert (await fight.gm.submit(form)).refused(cause)
    form = await fight.gm.press("Back to the form")
    assert form.form["strike_table"] == rows
    assert "Adopt" in (await fight.gm.submit(form, strike_table=D12)).buttons


async def test_text_that_no_form_holds_comes_back_as_a_file(fight):
    rows = ";".join(f"{face}=1" for face in range(1, 1001))
    seen = await fight.gm("rules table", rows=rows)
    assert seen.refused("201=1")
    assert (await seen.files())["typed.txt"].decode() == rows


async def test_a_line_that_is_no_row_is_named_as_text(fight):
    seen = await fight.gm("rules table", rows=f"Update @everyone <@1>\n{D12}\nCrits knock prone")
    assert "“Update @everyone <@1>” and “Crits knock prone”" in seen


async def test_the_form_tries_the_numbers_with_the_table_and_adopts_them_as_one_step(fight):
    preview = await fight.gm.submit(await fight.gm("rules table"), strike_table=D12, sweet_spot="9+")
    form = await fight.gm.press("Change it", on=preview)
    assert (form.form["strike_table"], form.form["sweet_spot"]) == (D12.lower(), "9+")
    adopted = await fight.gm.press("Adopt", on=await fight.gm.submit(form, crit_multiplier="2"))
    assert adopted.after.game.settings.keys() == {"strike_table", "sweet_spot", "crit_multiplier"}
    assert (await fight.gm("undo")).after.game.settings == {}


async def test_a_preview_that_the_rules_have_outrun_is_made_anew(fight):
    preview = await fight.gm("rules table", rows=D12)
    await fight.gm("game settings", name="crit_multiplier", value="2")
    again = await fight.gm.press("Adopt", on=preview)
    assert again.refused("changed since")
    assert (await fight.gm.press("Adopt", on=again)).after.game.settings.keys() == {"strike_table", "crit_multiplier"}


async def test_the_gm_picks_an_encounter_to_forecast(table):
    await table.gm("game start")
    await table.ana("char set", hp=40)
    await table.gm("encounter add", name="Ford", foe="Imp", count=2, hp=10)
    assert "wins" not in await table.gm("rules table", rows=D12)
    assert "Against Ford" in await table.gm.choose("Forecast an encounter", "Ford")
    assert "Against Ford" in await table.gm("rules table", rows=D12, encounter="for")
    assert "Against Ford" in await table.gm.submit(await table.gm("rules table", encounter="for"), sweet_spot="2")


async def test_a_fight_that_cannot_be_forecast_still_has_its_odds(table):
    await table.gm("foe add", name="Ogre")
    await table.ana("char set")
    seen = await table.gm("rules table", rows=D12)
    assert "11.83 → 10.71" in seen and "without hit points" in seen and "Adopt" in seen.buttons


async def test_a_changed_number_reports_before_and_after_to_the_gm_alone(fight):
    seen = await fight.gm("game settings", name="crit_multiplier", value="2")
    assert seen.after.game.settings == {"crit_multiplier": "2"}
    assert "11.83 → 10.48" in seen.private and "wins" in seen.private
    assert "wins" not in seen.public
    assert not (await fight.gm("game settings", name="to_hit", value="on")).private
    await fight.gm("power set", name="Club", bonus=3, as_="Ogre")
    assert "Rounds" in (await fight.gm("game settings", name="to_hit", value="off")).private
    assert not (await fight.gm("game settings", name="turn_pings", value="off")).private


async def test_only_the_gm_of_a_strikes_game_changes_the_table(fight):
    assert (await fight.ana("rules table", rows=D12)).refused(GM_ONLY)
    assert (await fight.ana("rules table")).refused(GM_ONLY)
    preview = await fight.gm("rules table", rows=D12)
    await fight.gm("game start", system="boxes")
    assert (await fight.gm("rules table", rows=D12)).refused("Only Strikes")
    assert (await fight.gm.press("Adopt", on=preview)).refused("Only Strikes")
    assert "damage dice" in await fight.ana("rules show")


async def test_rules_adopted_in_a_scene_hold_in_the_whole_game_and_are_undone_there(fight):
    aside = await fight.thread()
    gm = fight.gm.at(aside)
    await gm("foe add", name="Wolf", hp=9)
    await gm.press("A scene of its own")
    await gm.press("Adopt", on=await gm("rules table", rows=D12))
    await gm("rules word", name="bleeding", means="ongoing d4")
    assert (await fight.ana("attack", rolled="11 2 6 3 5 1 4")).harm == {"Ogre": 25}
    assert "Read as ongoing d4" in await fight.ana("effect add", who="Ogre", name="bleeding")
    await gm("undo")
    await gm("undo")
    game = await fight.game()
    assert (game.settings, game.words) == ({}, {})


async def test_luck_counts_the_new_die(fight):
    await adopt(fight, D12)
    for _ in range(30):
        await fight.ana("attack")
    assert "d12" in await fight.ana("luck")
