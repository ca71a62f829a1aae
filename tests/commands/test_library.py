"""What a game keeps: play never changes what was prepared, and undo never touches any of it."""

import csv
import gzip
import io

import pytest

from rules.core.library import KINDS, Foe, SavedRoll
from tests.files.samples import as_xlsx
from tests.table import GM_ONLY, STALE


async def remembered(table, name):
    return (await table.store.library.get(table.channel.id, Foe)).get(name.lower())


async def library(table):
    return [await table.store.library.get(table.channel.id, kind) for kind in KINDS]


PREPARING = {
    "an encounter": lambda gm: gm("encounter add", name="Lair", foe="Dragon", hp=300),
    "a saved foe": lambda gm: gm("foe save", name="Dragon", hp=300),
    "a roster": lambda gm: gm("game import", file=("foes.csv", b"Name,HP\nDragon,300\n")),
}


@pytest.mark.parametrize("prepare", PREPARING.values(), ids=PREPARING)
async def test_play_leaves_a_prepared_foe_alone_and_a_button_updates_it(table, prepare):
    await prepare(table.gm)
    before = await library(table)
    added = await table.gm("foe add", name="Dragon", hp=50)
    await table.gm("power set", name="Bite", damage="d12", as_="Dragon")
    await table.gm("foe edit", name="Dragon", level=9)
    assert (await table.combatant("Dragon")).sheet.hp == 50 and await library(table) == before

    updated = await table.gm.press("Update the prepared Dragon", on=added)
    assert await remembered(table, "Dragon") == Foe("Dragon", (await table.combatant("Dragon")).sheet)
    assert not updated.public
    await table.gm.press("Take back", on=updated)
    assert await library(table) == before


async def test_a_prepared_foe_stays_hidden_whatever_play_does(table):
    await table.gm("encounter add", name="Lair", foe="Spy", hp=9, stats="hidden")
    await table.gm("encounter start", name="Lair")
    assert "Update the prepared Spy" not in (await table.gm("foe edit", name="Spy", stats="no hidden")).buttons
    edited = await table.gm("foe edit", name="Spy", hp=20)
    await table.gm.press("Update the prepared Spy", on=edited)
    spy = (await remembered(table, "Spy")).sheet
    assert (spy.hp, spy.tags) == (20, ("hidden",))


async def test_the_update_button_goes_stale_when_its_foe_leaves_or_is_renamed(table):
    await table.gm("foe save", name="Dragon", hp=300)
    added = await table.gm("foe add", name="Dragon", hp=50)
    await table.gm("foe edit", name="Dragon", rename="Smaug")
    assert (await table.gm.press("Update the prepared Dragon", on=added)).refused(STALE)


async def test_a_foe_that_was_only_brought_in_follows_play_until_it_is_prepared(table):
    await table.gm("foe add", name="Imp", count=2, hp=10)
    await table.gm("power set", name="Sting", damage="d6", as_="Imp")
    assert [power.name for power in (await remembered(table, "Imp")).sheet.powers] == ["Sting"]
    await table.gm("encounter add", name="Pit", foe="Imp")
    await table.gm("foe edit", name="Imp", hp=99)
    assert (await remembered(table, "Imp")).sheet.hp == 10


async def test_a_rename_claims_no_change_that_it_does_not_make(table):
    await table.gm("encounter add", name="Cave", foe="Ogre", hp=90)
    await table.gm("encounter start", name="Cave")
    seen = await table.gm("foe edit", name="Ogre", rename="Grug", hp=200)
    assert "encounter" not in seen.private and "changes too" not in seen.private
    assert [(await remembered(table, name)).sheet.hp for name in ("Ogre", "Grug")] == [90, 200]


async def test_undo_leaves_what_is_remembered_and_offers_to_take_that_back(table):
    await table.gm("foe add", name="Imp", hp=10)
    await table.gm("foe edit", name="Imp", hp=1000)
    undone = await table.gm("undo")
    assert ((await table.combatant("Imp")).sheet.hp, (await remembered(table, "Imp")).sheet.hp) == (10, 1000)
    await table.gm.press("Take back", on=undone)
    assert (await remembered(table, "Imp")).sheet.hp == 10
    undone = await table.gm("undo")
    assert "Take back" not in undone.public
    await table.gm.press("Take back", on=undone)
    assert await remembered(table, "Imp") is None


async def test_undo_offers_nothing_over_what_was_prepared_since(table):
    await table.gm("foe add", name="Imp", hp=10)
    await table.gm("foe save", name="Imp", hp=12)
    assert "Take back" not in (await table.gm("undo")).buttons


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("foe edit", {"name": "Ghoul", "hp": 77}),
        ("foe remove", {"name": "Ghoul"}),
        ("power set", {"name": "Claw", "damage": "d6", "as_": "Ghoul"}),
        ("game import", {"file": ("foes.csv", b"Name,HP\nRat,3\n")}),
        ("roll", {"expression": "1d20+5", "save": "Sword"}),
        ("roll", {"expression": "1d20+5", "save": "Sword", "secret": True}),
    ],
)
async def test_a_change_to_the_library_alone_is_no_step_and_has_take_back(table, command, options):
    await table.gm("foe save", name="Ghoul", hp=30)
    before = await library(table)
    seen = await table.gm(command, **options)
    assert await library(table) != before and seen.after.depth == 0 and "Undo" not in seen.buttons
    await table.gm.press("Take back", on=seen)
    assert await library(table) == before


async def test_a_saved_roll_stands_in_the_way_of_no_fix(table):
    await table.gm("foe add", name="Imp", count=2, hp=50)
    await table.ana("attack", target="Imp 1", damage="5", rolled="2")
    await table.bryn("roll", expression="1d20+5", save="Sword", secret=True)
    assert (await table.gm("fix", target="Imp 2")).harm == {"Imp 1": -5, "Imp 2": 5}
    await table.gm("undo")
    assert await table.store.library.names(table.channel.id, SavedRoll) == ["Sword"]


async def test_take_back_is_only_for_whoever_made_the_change_and_still_may(table):
    saved = await table.ana("roll", expression="d20", save="Luck")
    assert (await table.bryn.press("Take back", on=saved)).refused("someone else")
    prepared = await table.gm("foe save", name="Imp", hp=5)
    await table.gm("game gm", who=table.bryn)
    await table.bryn("game gm", who=table.gm, remove=True)
    assert (await table.gm.press("Take back", on=prepared)).refused(GM_ONLY)


@pytest.mark.slow
async def test_a_workbook_of_ten_thousand_foes_is_imported_browsed_and_moved(table):
    headings, rows = ["Name", "Level", "HP"], [[f"Beast {n}", 1 + n % 30, 10 + n] for n in range(10_000)]

    def second_sheet(first):
        sheet = first.parent.create_sheet("More")
        for row in (headings, *rows[803:]):
            sheet.append(row)

    book = as_xlsx([headings, *rows[:803]], second_sheet)
    table.env.settle_timeout = 120  # the import outlasts the usual wait
    await table.gm("game import", file=("bestiary.xlsx", book))
    assert (await remembered(table, "Beast 9999")).sheet.hp == 10_009
    assert "10000 remembered foes" in (await table.gm("foe show")).private.replace(",", "")
    assert "Beast 4321: level 2" in await table.gm("foe show", search="beast 4321")
    assert await table.gm.suggest("foe add", "name", "t 999") == ["Beast 999", *(f"Beast 999{n}" for n in range(10))]
    assert (await table.gm("foe save", name="One more", hp=1)).refused("at most 10,000 remembered foes")


async def test_unanswered_questions_about_large_files_do_not_pile_up(table):
    text = io.StringIO()
    csv.writer(text).writerows([["Nr", "Wer", "Notiz"], *([n, f"Imp {n}", "x" * 4000] for n in range(900))])
    asked = [await table.gm("game import", file=("foes.csv", text.getvalue().encode())) for _ in range(3)]
    kept = [await table.store.question(table.channel.id, seen.after.revision) for seen in asked]
    assert [bool(question) for question in kept] == [False, False, True]


async def campaign(table):
    await table.gm("foe add", name="Imp", hp=900)
    await table.ana("char set", hp=30)
    for name in ("The ford", "The crypt"):
        await table.gm("fight start", name=name)
        await table.ana("attack", target="Imp")
        await table.gm("fight end")
        await table.gm("foe add", name="Imp")
    await table.ana("attack", target="Imp")
    await table.gm("undo")
    await table.ana("roll", expression="d20", save="Luck")


async def history(table, who):
    logs = [await (await who("log", fight=fight)).files() for fight in (1, 2)]
    return logs, (await who("luck")).public, (await who("log", campaign=True)).private


@pytest.mark.parametrize("delete", [True, False], ids=["after a deletion", "over the game itself"])
async def test_an_export_brings_back_the_log_the_past_fights_and_the_luck(table, delete):
    await campaign(table)
    before = [await history(table, who) for who in (table.gm, table.ana)], await library(table)
    ((name, data),) = (await (await table.gm("game export")).files()).items()
    await table.ana("roll", expression="20d6")
    if delete:
        await table.gm.press("Delete", on=await table.gm("game delete"))
    imported = await table.gm("game import", file=(name, gzip.compress(data) if delete else data))
    if not delete:
        assert "The log is replaced too" in imported.private
        await table.gm.press("Replace", on=imported)
    await table.restart()
    assert ([await history(table, who) for who in (table.gm, table.ana)], await library(table)) == before
    assert "The crypt" in before[0][0][2]


async def test_an_export_holds_the_gms_secret_rolls_and_no_players(table):
    await table.gm("game start")
    await table.gm("roll", expression="424242", secret=True)
    await table.ana("roll", expression="737373", secret=True)
    await table.bryn.press("Reveal", on=await table.bryn("roll", expression="515151", secret=True))
    (data,) = (await (await table.gm("game export")).files()).values()
    assert [number in data for number in (b"424242", b"737373", b"515151")] == [True, False, True]


async def test_an_import_asks_before_it_replaces_a_log_of_nothing_but_rolls(table):
    await table.gm("game start")
    ((name, data),) = (await (await table.gm("game export")).files()).items()
    await table.ana("roll", expression="d20")
    assert "Replace" in (await table.gm("game import", file=(name, data))).buttons


async def test_an_export_says_at_once_when_the_log_does_not_fit(table, monkeypatch):
    await campaign(table)
    monkeypatch.setattr("bot.cogs.game.data.MAX_UNPACKED", 2000)
    seen = await table.gm("game export")
    assert "only its newest" in seen.private and "strikechain copy" in seen.private


async def test_the_update_button_asks_before_it_replaces_a_later_change(table):
    await table.gm("foe save", name="Dragon", hp=300)
    added = await table.gm("foe add", name="Dragon", hp=50)
    saved = await table.gm("foe save", name="Dragon", hp=400)
    assert "not in play" not in saved and "in every encounter" in saved
    asked = await table.gm.press("Update the prepared Dragon", on=added)
    assert (await remembered(table, "Dragon")).sheet.hp == 400
    await table.gm.press("Replace it", on=asked)
    assert (await remembered(table, "Dragon")).sheet.hp == 50


async def test_undo_says_when_a_foe_prepared_since_keeps_the_undone_number(table):
    await table.gm("foe add", name="Orc", hp=20)
    await table.gm("foe edit", name="Orc", hp=25)
    await table.gm("encounter add", name="Camp", foe="Orc")
    undone = await table.gm("undo")
    assert "20/20" in undone and not undone.public and (await remembered(table, "Orc")).sheet.hp == 25
    await table.gm.press("Update the prepared Orc", on=undone)
    assert (await remembered(table, "Orc")).sheet.hp == 20


async def test_hiding_a_foe_in_one_encounter_leaves_them_in_sight_in_another(table):
    await table.gm("encounter add", name="Road", foe="Wolf", hp=9)
    for _ in range(2):
        assert "every encounter" not in await table.gm("encounter add", name="Ambush", foe="Wolf", stats="hidden")
    await table.gm("encounter add", name="Ambush", foe="Wolf", count=2)
    for name in ("Road", "Ambush"):
        await table.gm("encounter start", name=name)
    assert [foe.hidden for foe in (await table.game()).foes] == [False, True, True]


async def test_forgetting_a_foe_names_the_encounters_that_need_them(table):
    await table.gm("encounter add", name="Lair", foe="Dragon", hp=300)
    await table.gm("encounter add", name="Road", foe="Wolf", hp=9)
    forgotten = await table.gm("foe remove", name="Dragon")
    assert "Lair cannot start" in forgotten and "Road" not in forgotten
    shown = await table.gm("encounter show")
    assert "Lair cannot start" in shown and "Road cannot" not in shown
    assert "Dragon" in await table.gm.press("Take back", on=forgotten)
    assert "cannot start" not in await table.gm("encounter show")


async def test_the_update_button_shows_the_sheet_that_it_replaced(table):
    await table.gm("foe add", name="Orc", hp=20)
    await table.gm("foe save", name="Orc", hp=45)
    updated = await table.gm.press("Update the prepared Orc", on=await table.gm("foe edit", name="Orc", damage="d10"))
    assert "Before: level 1, 45 HP" in updated and "Now: level 1, 20 HP" in updated


async def test_bringing_a_remembered_foe_into_sight_names_the_encounters_that_still_hide_them(table):
    await table.gm("encounter add", name="Street", foe="Spy", hp=9, stats="hidden")
    assert "still hidden in Street" in await table.gm("foe save", name="Spy", stats="no hidden")
    await table.gm("encounter add", name="Street", foe="Spy", stats="no hidden")
    assert "Spy appears" in (await table.gm("encounter start", name="Street")).public
