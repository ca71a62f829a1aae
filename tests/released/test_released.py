"""What each release stored and offered, as freeze.py kept it, against today's code."""

import json
import shutil

import pytest

from bot.files.export import read_export
from bot.terminal.speakers import CHANNEL, call_by
from bot.terminal.table import open_table
from rules.core.library import KINDS
from tests.released.freeze import HERE, character_facts, facts, freeze, linked, surface, undo_all
from tests.released.places import say

DATABASES = sorted(HERE.glob("*/*.db"))
SERVERS = sorted(HERE.glob("*/server.db"))
SURFACES = sorted(HERE.glob("*/surface.json"))


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def text(reply):
    return "\n".join(line.text for line in reply.public.lines + reply.private.lines)


@pytest.fixture(params=DATABASES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def database(request):
    return request.param


@pytest.fixture
def evening(database):
    return read(database.with_name(f"{database.stem}-evening.json"))


@pytest.fixture
async def old(database, tmp_path):
    async with open_table(f"sqlite:///{shutil.copy(database, tmp_path)}", seed=1) as table:
        yield table


async def plays_on(table, evening):
    assert await facts(table) == evening["past"][0]
    for line in evening["rest"]:
        await say(table, line)
    assert await facts(table) == evening["end"]


def test_every_system_was_kept():
    assert {path.stem for path in DATABASES} >= {"strikes", "boxes", "skill"}
    assert SURFACES


async def test_a_database_plays_on(old, evening):
    await plays_on(old, evening)


async def test_a_database_keeps_its_undo(old, evening):
    assert len(evening["past"]) > 10
    library = {name: kept for name, kept in evening["past"][0].items() if name == "saved rolls"}  # undo leaves it
    assert await undo_all(old) == [facts | library for facts in evening["past"]]


async def test_a_database_keeps_its_log(old, evening):
    await say(old, evening.get("button's place", ""))
    (log,) = (await old.say("gm: /log")).private.files
    assert "Round 1" in log.data.decode()


async def test_a_button_that_was_sent_still_works(old, evening):
    await say(old, evening.get("button's place", ""))
    before = (await old.service.store.load(CHANNEL)).game
    reply = await old.service.press(call_by(old.speakers.named("gm")), evening["button"])
    assert (await old.service.store.load(CHANNEL)).game != before, text(reply)


@pytest.mark.parametrize("database", SERVERS, ids=lambda path: path.parent.name)
async def test_a_database_and_its_export_open_as_the_same_game(old, database):
    export, store = read_export(database.with_suffix(".json").read_text(encoding="utf-8")), old.service.store
    assert export.game == (await store.load(CHANNEL)).game
    assert all([export.library.shelf(kind) == await store.library.get(CHANNEL, kind) for kind in KINDS])


async def test_an_export_plays_on(database, evening):
    async with open_table("sqlite://", seed=1) as table:
        assert "Imported" in text(await table.say(f'gm: /game import file:"{database.with_suffix(".json")}"'))
        await plays_on(table, evening)


@pytest.mark.parametrize("database", SERVERS, ids=lambda path: path.parent.name)
async def test_links_still_lead_to_the_game_and_its_scenes(old, evening):
    assert await linked(old) == evening["linked"]
    for place in evening["linked"]:
        await say(old, f"@{place}")
        assert "A box of garnets" in text(await old.say("ana: /table roll name:Loot rolled:4 2"))
    await say(old, "@tavern")
    await old.say("gm: /attack as:Thug target:bryn rolled:7 1 2 3")
    assert (await facts(old))["bryn"].startswith("6 of 44")


@pytest.mark.parametrize("database", SERVERS, ids=lambda path: path.parent.name)
async def test_a_character_file_imports_whole(database, evening):
    async with open_table("sqlite://", seed=1) as table:
        await table.say(f'cato: /char import file:"{database.with_name("character.json")}"')
        (one,) = (await table.service.store.load(CHANNEL)).game.party
        assert character_facts(one) == evening["character"]


@pytest.mark.slow
async def test_this_version_can_be_frozen_with_all_that_it_stores(tmp_path):
    await freeze(tmp_path / "next")
    evening = read(tmp_path / "next" / "server-evening.json")
    kept = evening["past"][0]
    assert {name: scene["fighters"] for name, scene in kept["scenes"].items()} == {
        "ford": None,
        "tavern": ["bryn"],
        "vault": ["dov"],
        "crypt": ["ana", "fen"],
    }
    assert (evening["linked"]["prep"], evening["linked"]["tavern"]) == ("link", "scene")
    assert kept["settings"].keys() >= {"strike_table", "to_hit", "turn_reminder"}
    assert kept["words"].keys() == {"bleeding", "enraged"}
    assert kept["tables"].keys() == {"Gems", "Loot", "Critical Miss"}
    assert kept["remembered notes"] == {"Ghast": ["Stench: -2 to attacks nearby"]}
    assert evening["character"]["notes"] == ["Longbow: ignores cover"]
    # A 6 with +1 is three strikes, and enraged one more, each less armor. Smite adds Strength, and is holy.
    assert evening["end"]["scenes"]["crypt"]["foes"]["Troll"][2].startswith(
        f"{(1 + 2 + 3 + 4) + (7 + 3 - 2 + 5)} of 80"
    )


@pytest.mark.parametrize("path", SURFACES, ids=lambda path: path.parent.name)
async def test_no_name_has_gone_and_no_command_asks_for_more(path):
    then, now = read(path), surface()
    for gone in then.keys() - now.keys():  # it may be a choice of an option that now takes any text
        option, _, choice = gone.partition(":")
        assert choice and f"{option}:" in now, gone
        async with open_table("sqlite://", seed=1) as table:
            await table.say(f"ana: {gone}")
            assert (await table.service.store.load(CHANNEL)).revision, gone
    newly_required = [name for name, required in now.items() if required and not then.get(name)]
    assert [name for name in newly_required if name.rpartition(" ")[0] in then] == []
