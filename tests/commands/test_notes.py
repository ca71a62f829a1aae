"""A sheet's notes: typing them, reading them, a foe's on its turn, and keeping them."""

import json

import pytest

from rules.core.game import Game
from rules.core.limits import MAX_NOTE, MAX_NOTES
from rules.core.notes import with_typed_note
from rules.core.sheet import Sheet, SheetNote
from rules.errors import RuleError
from rules.validation import check_part
from tests.commands.systems import every_system, is_sound, seat, with_turns
from tests.table import NOT_YOURS, fits, markup_of

STENCH = "Stench: -2 to attacks nearby"
ONLY_THE_SHEET = "Only on the sheet"


async def notes_of(table, name):
    return list((await table.combatant(name)).sheet.notes)


async def ghasts(table, system, first="foes", count=2):
    await seat(table, system, table.ana)
    await table.gm("foe add", name="Ghast", count=count, hp=900, stats="boxes 90, hits 90", note=STENCH)
    await table.gm("power set", name="Spit", damage="1", traits="ranged", as_="Ghast")
    await table.ana("char set", stats="boxes 90, hits 90")
    bonus = {} if system == "skill" else {"foe_bonus" if first == "foes" else "party_bonus": 50}
    return await table.gm("fight start", **bonus)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        (STENCH, SheetNote("-2 to attacks nearby", "Stench")),
        ("  Aura 1 :cold: 5  ", SheetNote("cold: 5", "Aura 1")),
        ("Speed:6", SheetNote("6", "Speed")),
        ("Wakes at 10:30", SheetNote("Wakes at 10:30")),
        ("See https://example.com", SheetNote("See https://example.com")),
        ("It flees. Why: fire", SheetNote("It flees. Why: fire")),
    ],
)
def test_the_words_before_a_colon_are_the_title(typed, note):
    assert with_typed_note(Sheet(), typed).notes == (note,)


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ([SheetNote("x" * (MAX_NOTE + 1))], "at most 4,000"),
        ([SheetNote(str(n)) for n in range(MAX_NOTES + 1)], "at most 100 notes"),
        ([SheetNote("x" * MAX_NOTE, str(n)) for n in range(13)], "50,000 characters"),
        ([SheetNote("x", "t" * 65)], "in its title"),
        ([SheetNote(" ")], "needs some text"),
    ],
)
def test_an_import_checks_notes(notes, cause):
    with pytest.raises(RuleError, match=cause):
        check_part(Sheet(notes=tuple(notes)), Game(), "sheet")


async def test_the_option_adds_changes_and_removes(table):
    assert "• Oath: never flees" in await table.ana("char set", note="Oath: never flees")
    await table.ana("char set", note="Owes the guild")
    assert "“Oath” is changed" in await table.ana("char set", note="oath: flees at once")
    assert await notes_of(table, "Ana") == [SheetNote("flees at once", "Oath"), SheetNote("Owes the guild")]
    assert (await table.ana("char set", note="Oats: none")).refused("Choose from Oath or Owes the guild, or tap Notes")
    assert (await table.ana("char set", note="Oath:")).refused("needs some words")
    assert (await table.ana("char set", note="x" * (MAX_NOTE + 1))).refused("at most 4,000")
    assert "“Oath” is removed" in await table.ana("char set", note="Oath: none")
    await table.ana("char set", note="none")
    assert await notes_of(table, "Ana") == []
    await table.ana("undo")
    assert await notes_of(table, "Ana") == [SheetNote("Owes the guild")]


async def test_the_form_adds_changes_and_removes_for_the_whole_group(table):
    await table.gm("foe add", name="Ghast", count=2, hp=9)
    form = await table.gm.press("Add a note", await table.gm("foe show", name="Ghast 2"))
    saved = await table.gm.submit(form, title="Lore", text="Old.\n\n Very  old.", when=ONLY_THE_SHEET)
    assert not saved.public
    assert await notes_of(table, "Ghast 1") == [SheetNote("Old.\nVery old.", "Lore", matters=False)]
    listing = await table.gm.press("Notes: Ghast", saved)
    assert "• Lore: Old.\nVery old." in listing.private

    form = await table.gm.press("Edit: Lore")
    await table.gm("foe edit", name="Ghast", note="Lore: Young")
    await table.gm.submit(form, title="Age")
    assert await notes_of(table, "Ghast 2") == [SheetNote("Young", "Age", matters=False)]
    await table.gm.submit(await table.gm.press("Edit: Lore", listing), text="")
    assert await notes_of(table, "Ghast 1") == await notes_of(table, "Ghast 2") == []


async def test_a_refused_form_comes_back(table):
    await table.ana("char set", note="Oath: never flees")
    await table.ana.press("Notes")
    refusal = await table.ana.submit(await table.ana.press("Edit: Oath"), title="t" * 65, text="flees")
    assert refusal.refused("at most 64")
    await table.ana.submit(await table.ana.press("Back to the form"), title="Vow")
    assert await notes_of(table, "Ana") == [SheetNote("flees", "Vow")]


async def two_forms(table):
    await table.gm("game start")
    shown = await table.ana("char set", note="Loot: a ring")
    return [await one.press("Edit: Loot", await one.press("Notes", shown)) for one in (table.ana, table.gm)]


@pytest.mark.parametrize(
    ("first", "told", "left"),
    [
        ({"text": "a ring, 50 gp"}, "now reads “Loot: a ring, 50 gp”", [SheetNote("a potion", "Loot")]),
        ({"text": "gp " * 1333}, "now reads “Loot: gp gp", [SheetNote("a potion", "Loot")]),
        ({"title": "Bag"}, "now reads “Bag: a ring”", [SheetNote("a potion", "Bag")]),
        ({"title": "Bag", "text": "gp"}, "will be new", [SheetNote("gp", "Bag"), SheetNote("a potion", "Loot")]),
        ({"text": ""}, "will be new", [SheetNote("a potion", "Loot")]),
    ],
)
async def test_the_second_of_two_edits_is_handed_back(table, first, told, left):
    anas, gms = await two_forms(table)
    await table.ana.submit(anas, **first)
    before = await notes_of(table, "Ana")
    assert told in (await table.gm.submit(gms, text="a potion")).private
    assert await notes_of(table, "Ana") == before
    again = await table.gm.press("Back to the form")
    assert again.form["text"] == "a potion"
    await table.gm.submit(again)
    assert await notes_of(table, "Ana") == left


async def test_a_form_that_was_handed_back_overwrites_only_what_its_sender_was_told(table):
    _, gms = await two_forms(table)
    await table.ana("char set", note="Loot: 50 gp")
    refusal = await table.gm.submit(gms, text="")
    await table.ana("char set", note="Loot: 90 gp")
    assert "“Loot: 90 gp”" in await table.gm.submit(await table.gm.press("Back to the form", refusal))
    assert await notes_of(table, "Ana") == [SheetNote("90 gp", "Loot")]


async def test_the_form_refuses_a_title_that_is_taken(table):
    for note in ("Quest: first", "Oath: never flees"):
        await table.ana("char set", note=note)
    listing = await table.ana.press("Notes")
    for button in ("Add a note", "Edit: Oath"):
        sent = await table.ana.submit(await table.ana.press(button, listing), title="quest", text="second")
        assert sent.refused("already has the title “Quest”") and "Back to the form" in sent.buttons


OWES, QUESTS = SheetNote("Owes the guild. Badly"), (SheetNote("first", "Quest"), SheetNote("second", "Quest"))


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        *((typed, (OWES,)) for typed in ("Quest: none", "quest: Remove", "Quest:delete.", "remove Quest")),
        *((typed, QUESTS) for typed in ("Owes: none", "Owes the guild. Badly: remove", "delete: owes the guild…")),
        ("Remove the curse", (OWES, *QUESTS, SheetNote("Remove the curse"))),
        ("Cure: remove it", (OWES, *QUESTS, SheetNote("remove it", "Cure"))),
    ],
)
def test_removing_by_typing(typed, left):
    assert with_typed_note(Sheet(notes=(OWES, *QUESTS)), typed).notes == left


@pytest.mark.parametrize("typed", ["remove", "Owe: none", "It flees. Why: delete", "Quest: third"])
def test_what_names_no_one_note_points_to_the_button(typed):
    with pytest.raises(RuleError, match="ap Notes on the sheet"):
        with_typed_note(Sheet(notes=(OWES, *QUESTS)), typed)


async def test_a_change_to_a_note_alone_is_one_line_and_so_is_its_undoing(table):
    await table.ana("char set", hp=30)
    assert (await table.ana("char set", note="Loot: a ring")).public == "Ana: The note “Loot” is added."
    assert (await table.ana("undo")).public == "Undone: Ana: The note “Loot” is added"
    await table.gm("foe save", name="Ghast", hp=9)
    for command in ("foe save", "foe edit"):
        seen = await table.gm(command, name="Ghast", note=f"Key: {command}")
        assert "Ghast: The note “Key” is" in seen.private and "9/9" not in seen and not seen.public


async def test_one_of_a_group_with_a_note_of_its_own_is_named(table):
    await seat(table, "strikes", table.ana)
    await table.gm("foe add", name="Ghast", count=3, hp=9, note=STENCH)
    await table.gm("foe edit", name="Ghast 1", note="Key: has it")
    assert "Notes for Ghast 1: Stench and Key" in await table.gm("fight start", party_bonus=50)
    shown = await table.gm("foe show", name="Ghast")
    assert shown.buttons == ["Notes: Ghast 1", "Notes: Ghast 2 and Ghast 3"]
    listing = await table.gm.press("Notes: Ghast 1", shown)
    await table.gm.submit(await table.gm.press("Edit: Stench", listing), text="reeks")
    await table.gm.submit(await table.gm.press("Add a note", listing), text="Limps")
    assert "Ghast 1: The note “Key” is removed" in await table.gm("foe edit", name="Ghast", note="Key: none")
    assert await notes_of(table, "Ghast 1") == [SheetNote("reeks", "Stench"), SheetNote("Limps")]
    assert await notes_of(table, "Ghast 3") == [SheetNote("reeks", "Stench")]


async def test_a_reminder_gives_a_note_whole_or_only_names_it(table):
    await seat(table, "skill")
    await table.gm("foe add", name="Ghast", hp=9)
    for name in "ABCDE":
        await table.gm("foe edit", name="Ghast", note=f"Glare {name}: {'words ' * 28}and {name} dazes")
    heard = (await table.gm("fight start")).private
    assert all(f"{name} dazes" in heard for name in "ABCD") and "More notes: Glare E" in heard and "…" not in heard


async def test_the_gm_hears_of_notes_when_a_foe_is_first_bloodied_and_when_it_falls(table):
    await seat(table, "strikes", table.ana)
    await table.gm("foe add", name="Ghast", hp=100, note="Burst: explodes")
    await table.gm("fight start", party_bonus=50)
    bloodied = "Ghast is bloodied. Notes: Burst"
    assert bloodied in (await table.gm("hp", who="Ghast", change="-50")).private
    await table.gm("undo")
    assert bloodied in (await table.gm("hp", who="Ghast", change="-50")).private
    for change in ("-1", "+30", "-30"):
        assert bloodied not in await table.gm("hp", who="Ghast", change=change)
    while not (await table.combatant("Ghast")).health.down:
        assert "Burst" not in await table.ana("attack", damage="100")
    ended = await table.gm("fight end")
    assert "Ghast is down. Notes: Burst" in ended.private and "Burst" not in ended.public


async def test_in_skill_combat_the_attack_button_offers_only_attacks(table):
    await seat(table, "skill", table.ana)
    for name, traits in (("Jab", "melee"), ("Hook", "melee"), ("Mend", "heal")):
        await table.ana("power set", name=name, damage="d6", traits=traits)
    await table.gm("foe add", name="Imp")
    await table.gm("fight start")
    assert (await table.ana.press("Attack")).buttons == ["Jab", "Hook"]


async def test_anyone_reads_a_characters_and_only_their_player_changes_them(table):
    await table.gm("game start")
    shown = await table.ana("char set", note="Oath: never flees")
    await table.bryn("char set", hp=9)
    read = await table.bryn.press("Notes", shown)
    assert "never flees" in read.private and read.buttons == []
    assert (await table.bryn("char set", name="Ana", note="Oath: none")).refused(NOT_YOURS)


async def test_a_powers_note_goes_with_the_power(table):
    await seat(table, "boxes side", table.ana)
    for name in ("Jab", "Hook"):
        await table.ana("power set", name=name)
    assert "slides" not in await table.ana("char set", note="Hook: slides the target 1")
    assert "Hook: a basic attack\nslides the target 1" in await table.ana("power list")
    await table.gm("foe add", name="Imp")
    await table.gm("fight start", party_bonus=50)
    assert "slides" not in await table.ana.press("Aim")
    assert "• Hook: slides the target 1" in await table.ana.choose("Power", "Hook")
    assert "Hook and its note" in await table.ana("power remove", name="Hook")
    assert await notes_of(table, "Ana") == []


@every_system
async def test_the_gm_hears_once_a_round_in_words_and_then_by_title(table, system):
    started = await ghasts(table, system)
    assert started.private.count(STENCH) == 1 and "Stench" not in started.public
    heard = []
    for _ in range(2):
        steps = [await table.gm("attack", as_="Ghast", target="Ana")]
        now = steps[0].round
        while steps[-1].round == now:
            if system == "skill":
                steps += [await table.gm("round roll"), await table.gm("round resolve")]
            steps.append(await table.gm("next"))
        heard += [line for seen in steps for line in seen.private.splitlines() if "Stench" in line]
        assert not any("Stench" in seen.public for seen in steps)
    assert heard == ["Notes for Ghast: Stench"] * 2


@with_turns
async def test_after_a_players_turn_they_come_with_the_gms_first_tap(table, system):
    started = await ghasts(table, system, first="party", count=1)
    assert "Notes for Ghast: Stench" in started.private and "nearby" not in started
    assert "Stench" not in await table.ana("next")
    tapped = await table.gm.press("Attack")
    assert tapped.acted == ["Ghast"] and STENCH in tapped.private and "Stench" not in tapped.public
    if system != "strikes":
        assert "Stench" not in await table.gm("next")
    await table.ana("next")
    assert "Notes for Ghast: Stench" in (await table.gm.press("End turn")).private


@every_system
async def test_the_turn_panel_shows_those_that_matter(table, system):
    await ghasts(table, system)
    await table.gm.press("Notes: Ghast")
    await table.gm.submit(await table.gm.press("Add a note"), title="Lore", text="Old", when=ONLY_THE_SHEET)
    panel = await table.gm.press("Aim")
    assert STENCH in panel.private and "Lore" not in panel
    await table.gm.choose("Targets", "Ana")
    assert "Stench" not in await table.gm.press("Attack")
    sheets = (await table.gm("foe show", name="Ghast")).private
    assert (sheets.count(STENCH), sheets.count("Lore: Old"), sheets.count("Notes: as above")) == (1, 1, 1)


async def test_a_hidden_foes_come_when_it_acts(table):
    await seat(table, "strikes")
    await table.gm("fight start")
    await table.gm("encounter add", name="Trap", foe="Shade", hp=9, stats="hidden", note="Chill: slows")
    assert "slows" not in await table.gm("encounter start", name="Trap")
    assert "Chill: slows" in (await table.gm("attack", as_="Shade", target="Ana")).private


@every_system
async def test_no_player_finds_a_foes(table, system):
    await ghasts(table, system)
    await table.gm.press("Notes: Ghast")
    edited = await table.gm.submit(await table.gm.press("Edit: Stench"), text="reeks")
    assert not edited.public
    for command, options in (("log", {}), ("board", {}), ("odds", {"target": "Ghast 1"}), ("undo", {})):
        seen = await table.ana(command, **options)
        assert "Stench" not in repr(seen) and not any(b"Stench" in data for data in (await seen.files()).values())
    assert not any("Stench" in markup_of(message) for message in table.ana.history())


@pytest.mark.parametrize("look", ["cards", "plain"])
async def test_long_notes_are_brief_until_they_are_asked_for(table, look):
    await ghasts(table, "strikes")
    await table.gm("game settings", name="look", value=look)
    texts = [" ".join(f"w{n}x{word}" for word in range(size)) for n, size in enumerate([550, 3, 200, *[40] * 9])]
    for number, text in enumerate(texts):
        await table.gm("foe edit", name="Ghast", note=f"Note {number}: {text}")
    for seen in (await table.gm("foe edit", name="Ghast", level=2), await table.gm.press("Aim")):
        assert len(seen.messages) == 1 and len(seen.private) < 1000 and STENCH in seen and texts[1] in seen
    pages = [await table.gm.press("Notes: Ghast")]
    while "13 of 13" not in pages[-1]:
        pages.append(await table.gm.press("More"))
    assert all(fits(message) for page in pages for message in page.messages)
    read = " ".join(" ".join(page.private for page in pages).split())
    assert all(text in read for text in texts)


async def test_a_reminder_of_many_kinds_stays_short(table):
    await seat(table, "skill")
    for kind in "ABCDEFGHIJKL":
        await table.gm("foe add", name=f"Wisp {kind}", hp=9, note=f"Glow {kind}: {'burns ' * 600}")
    started = await table.gm("fight start")
    assert len(started.private) < 1500 and "Glow I" in started and "/foe show has those for Wisp J" in started


async def test_a_note_stays_text(table):
    seen = await table.ana("char set", note="# Big: **bold** @everyone <@1>")
    assert "• # Big: \\*\\*bold\\*\\* @\u200beveryone \\<\u200b@1>" in markup_of(seen.messages[0])


async def test_a_remembered_foe_keeps_them_and_has_the_form_too(table):
    await table.gm("foe add", name="Ghast", hp=9, note=STENCH)
    await table.gm("foe remove", name="Ghast")
    assert "Notes: Stench" in await table.gm("encounter add", name="Crypt", foe="Ghast", note="Flees")
    await table.gm.press("Notes: Ghast", await table.gm("foe show", name="Ghast"))
    saved = await table.gm.submit(await table.gm.press("Edit: Stench"), text="reeks")
    assert "Take back" in saved.buttons and not saved.public
    await table.gm("encounter start", name="Crypt")
    assert await notes_of(table, "Ghast") == [SheetNote("reeks", "Stench"), SheetNote("Flees")]
    assert await is_sound(table)


async def test_an_export_and_a_characters_file_keep_them(table):
    await table.gm("foe add", name="Ghast", hp=9, note=STENCH)
    await table.ana("char set", note="Oath: never flees")
    files = await (await table.gm("game export")).files()
    (export,) = (data for name, data in files.items() if name.endswith(".json"))
    await table.ana.press("More", await table.ana("char show"))
    (own,) = (await (await table.ana.press("As a file")).files()).values()
    assert json.loads(own)["character"]["sheet"]["notes"] == [{"text": "never flees", "title": "Oath"}]
    await table.gm("foe edit", name="Ghast", note="none")
    await table.gm("game import", file=("game.json", export))
    await table.gm.press("Replace")
    assert await notes_of(table, "Ghast") == [SheetNote("-2 to attacks nearby", "Stench")]
    await table.bryn("char import", file=("ana.json", own), name="Mira")
    assert await notes_of(table, "Mira") == [SheetNote("never flees", "Oath")]


@pytest.mark.parametrize("health", [{"hp": 9}, {"hp_dice": "d8"}])
async def test_a_group_counts_toward_the_games_size(table, health):
    await table.gm("foe save", name="Ghast", note="a" * MAX_NOTE, **health)
    await table.gm("foe add", name="Ghast", count=200)
    assert len((await table.game()).foes) == 200
    await table.gm("undo")
    await table.gm("foe save", name="Ghast", note="b" * MAX_NOTE)
    assert (await table.gm("foe add", name="Ghast", count=200)).refused("at most 1 MB")
