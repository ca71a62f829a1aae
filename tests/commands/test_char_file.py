"""Taking a character to another game as a file."""

import gzip
import json

import pytest

from bot.store.codec import FORMAT
from tests.table import NOT_YOURS

LINK = "https://example.com/mira.png"


@pytest.fixture
async def file(table):
    await table.gm("game start", system="boxes")
    await table.ana(
        "char set", name="Míra", hp=30, role="striker", stats="ac 17, luck +2, resist 5 fire", portrait=LINK
    )
    await table.ana("power set", name="Hex", damage="2d6 fire", traits="daily, ranged, vs will", effect="dazed")
    await table.ana("counter", name="gold", change="+50")
    await table.ana("char lend", to=table.bryn)
    await table.gm("hp", who="Míra", change="-1")
    await table.dov("char show", name="Míra")
    await table.dov.press("More")
    ((name, data),) = (await (await table.dov.press("As a file")).files()).items()
    assert name == "mira.json"
    return name, data


def edited(file, **sheet):
    document = json.loads(file[1])
    document["character"]["sheet"] |= sheet
    return json.dumps(document).encode()


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_she_arrives_whole_and_unhurt(table, file, system):
    there = table.guild.create_text_channel("there")
    await table.gm("game start", channel=there, system=system)
    assert "Míra is imported" in (await table.elvae("char import", channel=there, file=file)).public
    old, (new,) = await table.combatant("Míra"), (await table.store.load(there.id)).game.party
    assert (new.name, new.sheet, new.counters) == (old.name, old.sheet, old.counters)
    assert (new.sheet.portrait, new.counters[0].value, new.sheet.powers[0].name) == (LINK, 50, "Hex")
    assert old.health.lost
    assert (new.health.lost, new.player, new.borrower) == (0, table.elvae.actor.id, None)
    assert not any(str(member).encode() in file[1] for member in (old.player, old.borrower))


async def test_importing_over_someone_asks_and_is_for_their_player(table, file):
    await table.ana("char set", hp=44)
    assert (await table.dov("char import", file=file)).refused(NOT_YOURS)
    assert (await table.ana("char import", file=file)).refused("Replace their sheet")
    assert (await table.ana.press("Replace them")).after.game.party[0].sheet.hp == 30
    assert (await table.ana("undo")).after.game.party[0].sheet.hp == 44
    seen = await table.dov("char import", file=file, name="Twin")
    assert [one.name for one in seen.after.game.party] == ["Míra", "Twin"]


async def test_a_bad_or_foreign_file_is_refused(table, file):
    for data, cause in [
        (file[1][:90], "JSON breaks"),
        (b'{"name": "Mira"}', "not a Strikechain character"),
        (b"[1]", "not a Strikechain character"),
        (b"Mira, 30", "or a file from /char show"),
        (b'{"format": "x", "character": {}}', "in that format"),
        (b'{"format": %d, "character": {}}' % (FORMAT + 1), "newer Strikechain"),
        (b'{"format": %d, "character": {"name": "a,b"}}' % FORMAT, "comma"),
        (b'{"format": %d, "character": {"name": "A", "player": 5}}' % FORMAT, "no field"),
        (b'{"format": %d, "character": {"name": "A", "counters": [{"name": "x", "value": -1}]}}' % FORMAT, "value"),
        (edited(file, hp="lots"), "character.sheet.hp"),
        (edited(file, level=99), "Level must be"),
        (edited(file, tags=["hidden"]), "Only foes can be hidden"),
        (edited(file, hp_dice="2d8"), "Only foes roll"),
        (edited(file, portrait="http://example.com/a.png"), "https://"),
        (edited(file, powers=[{"name": "A", "traits": {"nonsense": 0}}]), "character.sheet.powers.0"),
    ]:
        assert (await table.dov("char import", file=("a.json", data), name="New")).refused(cause), data


async def test_each_import_names_the_other(table, file):
    assert (await table.gm("game import", file=file)).refused("/char import takes it")
    (data,) = (await (await table.gm("game export")).files()).values()
    for export in (data, gzip.compress(data)):
        assert (await table.ana("char import", file=("game.json", export))).refused("/game import takes that")


async def test_only_char_show_offers_it_and_only_while_she_is_there(table):
    assert "As a file" not in (await table.ana("char set", hp=30)).buttons
    await table.ana("char show")
    await table.ana.press("More")
    await table.ana("char remove", name="Ana")
    assert (await table.ana.press("As a file")).refused("has left the game")
