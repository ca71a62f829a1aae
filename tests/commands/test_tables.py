"""Random tables, through the real commands."""

import json

import pytest
from sqlalchemy import update

from bot.store import erasing
from bot.store.checking import game_damage
from bot.store.database import Write
from bot.store.tables import library
from rules.core.random_table import RandomTable
from tests.table import GM_ONLY, fits, markup_of

LOOT = "2d6; 2-6 = Cobwebs; 7-11 = [2d6] gold; 12 = A box of [Gems]"


@pytest.fixture
async def game(table):
    await table.gm("game start")
    await table.gm("table set", name="Gems", rows="rubies; opals; [d4] pearls")
    await table.gm("table set", name="Loot", rows=LOOT)
    return table


async def kept(table):
    tables = await table.store.library.get(table.channel.id, RandomTable)
    return {one.name: [str(row.written) for row in one.rows] for one in tables.values()}


async def log(person):
    return b"".join((await (await person("log")).files()).values()).decode()


async def newest(table):
    return (await table.store.journal.row(table.channel.id, (await table.stored()).revision)).entry


async def test_a_roll_shows_every_die_and_is_logged_and_counted(game):
    seen = await game.ana("table roll", name="lo", rolled="6 6 3 2")
    assert "A box of 2 pearls\nLoot (2d6): [6, 6] = 12; Gems (d3): 3; d4: 2" in seen.public
    assert seen.after.steps == seen.before.steps
    assert [(die.sides, die.face) for die in (await newest(game)).dice] == [(6, 6), (6, 6), (3, 3), (4, 2)]
    assert "A box of 2 pearls" in await log(game.bryn)
    await game.ana("table roll", name="Gems", count=20)
    assert "rolls on Gems 20 times" in await game.ana.press("Roll again")
    assert (await game.bryn.press("Roll again")).refused("someone else's")
    assert "d3" in await game.ana("luck")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "Lot"}, "Did you mean Loot?"),
        ({"name": "Loot", "count": 21}, "count must be from 1 to 20"),
        ({"name": "Loot", "rolled": "7"}, "does not fit a d6"),
        ({"name": "Loot", "rolled": "1 1", "show": "blind"}, "not blind"),
    ],
)
async def test_a_roll_is_refused(game, options, cause):
    assert (await game.ana("table roll", **options)).refused(cause)


async def test_show_is_as_in_roll(game):
    await game.gm("table set", name="Omen", rows="1-2 = Doom")
    mine = await game.ana("table roll", name="Omen", show="me")
    assert "Doom" in mine.private and not mine.public and "Doom" not in await log(game.bryn)
    blind = await game.ana("table roll", name="Omen", show="blind")
    assert "Doom" not in blind and (await game.ana.press("Open")).refused(GM_ONLY)
    assert "Doom" in (await game.gm.press("Open")).private
    assert "Doom" in (await game.gm.press("Reveal")).public


async def test_players_learn_only_the_names(game):
    await game.gm("table show", name="Loot")
    await game.gm("table set", name="Bad", rows="1 = Cobwebs; 3 = opals")
    for command, options in [("show", {}), ("set", {}), ("set", {"rows": "a; b"}), ("remove", {})]:
        seen = await game.ana(f"table {command}", name="Loot", **options)
        assert seen.refused(GM_ONLY) and not seen.form
    assert "Gems\nLoot" in (await game.ana("table show")).private
    assert await game.ana.suggest("table roll", "name") == ["Gems", "Loot"]
    await game.ana("table roll", name="Loot", rolled="4 4")
    read = await log(game.ana) + "".join(map(markup_of, game.ana.history()))
    assert "gold" in read and not any(secret in read for secret in ("Cobwebs", "opals", "A box"))


async def test_the_first_to_save_a_table_is_the_gm_and_its_options_stay_private(table):
    seen = await table.gm("table set", name="Loot", rows=LOOT)
    assert seen.gms == ["Gwen"] and seen.result.response.ephemeral and "Cobwebs" not in seen.public


@pytest.mark.parametrize("look", ["cards", "plain"])
async def test_a_rows_text_stays_text(game, look):
    await game.gm("game settings", name="look", value=look)
    await game.gm("table set", name="Odd", rows="1-2 = # @everyone <@1> ||2*3|| snake_case https://a.co")
    (message,) = (await game.ana("table roll", name="Odd")).messages
    assert "\\# @\u200beveryone \\<\u200b@1> \\|\\|2\\*3\\|\\| snake\\_case https:\u200b//a.co" in markup_of(message)


async def test_the_form_makes_a_table_and_then_holds_it(game):
    await game.gm.submit(await game.gm("table set", name="Sky"), rows="Rain\nHail Sun")
    form = await game.gm("table set", name="sky")
    assert form.form == {"name": "Sky", "rows": "Rain\nHail Sun"}
    assert "Nothing was changed" in await game.gm.submit(form)
    await game.gm.submit(await game.gm.press("Edit"), rows="Rain\nHail\nSun")
    assert (await kept(game))["Sky"] == ["1 = Rain", "2 = Hail", "3 = Sun"]
    await game.gm.press("Take back")
    assert (await kept(game))["Sky"] == ["1 = Rain", "2 = Hail Sun"]
    assert (await game.gm("table set", name='"' * 64)).form


async def test_refused_text_comes_back(game):
    before, rows = await kept(game), "1-3 = a; 3-4 = b"
    assert (await game.gm("table set", name="Sky", rows=rows)).refused("3 is in two rows")
    form = await game.gm.press("Mend it in a form")
    assert form.form == {"name": "Sky", "rows": rows}
    assert (await game.gm.submit(form, rows="1 = [Sky]")).refused("makes a loop")
    assert (await game.gm.press("Back to the form")).form == {"name": "Sky", "rows": "1 = [Sky]"}
    long = await game.gm("table set", name="Sky", rows="a; " * 1900)
    assert long.refused("at most 1,000 rows") and (await long.files())["typed.txt"].count(b"a") == 1900
    assert await kept(game) == before


async def test_a_long_table_goes_in_and_out_as_a_file(game):
    data = "d1000,Result\n" + "".join(f"{n},Trinket {n}\n" for n in range(1, 1001))
    saved = await game.gm("table set", name="Junk", file=("junk.csv", data.encode()))
    assert "“d1000, Result”" in saved.private and all(map(fits, saved.messages)) and not saved.public
    assert "Trinket 777" in await game.ana("table roll", name="Junk", rolled="777")
    for command in ("table show", "table set"):
        (file,) = (await (await game.gm(command, name="Junk")).files()).items()
        await game.gm("table set", name="Copy", file=file)
        assert (await kept(game))["Copy"] == (await kept(game))["Junk"]
    assert (await game.gm("table set", name="Junk", file=("a.csv", b"1-2,a\n3-Apr,b"))).refused("Row 2")


async def test_a_loop_is_refused_even_by_take_back(game):
    assert (await game.gm("table set", name="Gems", rows="a; [loot]")).refused(
        "The row “2 = [loot]” of Gems makes a loop: Gems → Loot → Gems"
    )
    unlinked = await game.gm("table set", name="Loot", rows="a; b")
    await game.gm("table set", name="Gems", rows="a; [Loot]")
    assert (await game.gm.press("Take back", on=unlinked)).refused("makes a loop")


async def test_fan_out_is_refused_in_whichever_table_it_shows(game):
    await game.gm("table set", name="Hoard", rows="[Loot]" * 8)
    assert (await game.gm("table set", name="Gems", rows="[d4] [d4]; b")).refused("of Hoard may roll 32 brackets")


async def test_a_table_that_is_not_there_is_never_passed_over_in_silence(game):
    removed = await game.gm("table remove", name="Gems")
    assert "[Gems] is still in Loot" in removed
    assert "No table is called “Gems”" in await game.gm("table show", name="Loot")
    seen = await game.ana("table roll", name="Loot", rolled="6 6")
    assert "A box of [Gems]" in seen.public and "Not rolled: [Gems]" in seen.public
    await game.gm.press("Take back", on=removed)
    assert "opals" in await game.ana("table roll", name="Loot", rolled="6 6 2")


async def test_tables_go_with_an_export(game):
    before = await kept(game)
    (file,) = (await (await game.gm("game export")).files()).items()
    assert "2 random tables" in await game.gm("game delete")
    await game.gm.press("Delete")
    assert await kept(game) == {}
    await game.gm("game import", file=file)
    assert await kept(game) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dice": "d4"}, "tables.0: No row has 4"),
        ({"dice": "d3!"}, "cannot be rolled with"),
        ({"name": "loot"}, "Two tables are named"),
        ({"name": "[x]"}, "square brackets"),
        ({"rows": []}, "no rows"),
        ({"rows": [{"low": 1, "high": 3, "parts": [{"table": "Loot"}]}]}, "makes a loop"),
        ({"rows": [{"low": 1, "high": 3, "parts": [{"dice": "d"}]}]}, "Cannot read"),
        ({"rows": [{"low": 1, "high": 3, "parts": [{"txt": "a"}]}]}, "no field “txt”"),
    ],
)
async def test_an_edited_export_is_checked(game, change, cause):
    (data,) = (await (await game.gm("game export")).files()).values()
    document = json.loads(data)
    document["export"]["tables"][0] |= change
    assert (await game.gm("game import", file=("game.json", json.dumps(document).encode()))).refused(cause)


@pytest.mark.parametrize("document", ["{", '{"format":4,"table":{"name":"Gems","dice":"d3","rows":[]}}'])
async def test_a_damaged_table_spoils_only_itself(game, document):
    await game.store.database.write(Write(update(library).where(library.c.key == "gems").values(document=document)))
    (damage,) = [one async for one in game_damage(game.store, game.channel.id)]
    assert "table 'Gems'" in damage
    assert "A box of [Gems]" in (await game.ana("table roll", name="Loot", rolled="6 6")).public
    assert (await game.ana("table roll", name="Gems")).refused("damaged")
    assert (await game.gm("table show", name="Gems")).refused("damaged")
    await game.gm("table remove", name="Gems")
    assert [one async for one in game_damage(game.store, game.channel.id)] == []


async def test_a_forgotten_member_leaves_the_rows_too(game):
    await game.gm("table set", name="Blame", rows="1-2 = Elvae drops [d4] [Gems]")
    await game.elvae("table roll", name="Blame")
    await erasing.erase_member(game.store, game.channel.id, game.elvae.actor.id, ["Elvae"])
    assert "Elvae" not in str(await kept(game)) and "Elvae" not in await log(game.gm)
    assert [one async for one in game_damage(game.store, game.channel.id)] == []


async def test_a_player_cannot_choose_a_row_unseen(table):
    await table.gm("table set", name="Plot", rows="The duke did it; The cook did it")
    assert (await table.ana("table roll", name="Plot", rolled="2", show="me")).refused("GM has to see")
    assert "cook" in (await table.ana("table roll", name="Plot", rolled="2", show="gm")).private


async def test_a_form_does_not_overwrite_what_another_gm_has_saved_since(table):
    await table.gm("table set", name="Loot", rows="Rope; Gold")
    await table.gm("game gm", who=table.dov)
    form = await table.gm("table set", name="Loot")
    await table.dov.submit(await table.dov("table set", name="Loot"), rows="Rope\nGold\nGems")
    assert (await table.gm.submit(form, rows="Chain\nGold")).refused("changed since")
    assert "Gems" in await table.gm("table show", name="Loot")
    again = await table.gm.press("Back to the form")
    assert again.form["rows"] == "Chain\nGold"
    assert "1 = Chain" in await table.gm.submit(again)


@pytest.mark.parametrize(
    ("rows", "reply"),
    [
        ("2 Dragon\n3-6 Wolves\n7 Nothing\n8-11 Bandits\n12 Angel", "name the dice"),
        ("1-2 Rain\n3-5 Sun\n🎯 6 Storm", "3 rows on d6"),
        ("50% nothing\n30% goblins\n20% dragon", "gives a chance"),
        ("2-5 goblins\nA dragon\nNothing", "are only text"),
        ("1 = A chest ||it is a mimic||\n2 = ||trap|| door", "1 = A chest ||it is a mimic||\n2 = ||trap|| door"),
    ],
)
async def test_rows_are_not_quietly_given_other_chances_or_other_text(table, rows, reply):
    assert reply in await table.gm.submit(await table.gm("table set", name="Wild"), rows=rows)
