"""`games`, `check` and `forget`, as a host types them."""

import asyncio
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.store import deleting, erasing
from bot.store.aliases import Alias
from bot.store.inventory import places
from bot.terminal.speakers import Speakers
from bot.terminal.table import open_table
from tests.loopback.process import PROJECT

FILE = Path("data/strikechain.db")
DATABASE = f"sqlite:///{FILE}"
EVENING = """
gm: /game start
/foe add name:Imp hp:900
/foe add name:Shade of Zébulon hp:9
Zébulon: /char set hp:40
/attack target:Imp
/roll d20
/attack target:nobody
cass: /char set hp:30
/attack target:Imp
gm: /game gm who:Zébulon
/effect add who:zébulon name:dazed
/hp who:Zébulon change:-3
"""


def member(name):
    return str(Speakers().find(name).id)


def sql(statement):
    with closing(sqlite3.connect(FILE)) as database, database:
        return database.execute(statement).fetchall()


def on_disk():
    return b"".join(file.read_bytes() for file in FILE.parent.glob(f"{FILE.name}*") if file.is_file()).lower()


@pytest.fixture
def play(strikechain):
    return lambda typed: strikechain("play", "--database", DATABASE, "--seed", "1", typed=typed).stdout


@pytest.fixture
def evening(play):
    assert "37/40" in play(EVENING)


@pytest.mark.parametrize("command", [["games"], ["check"], ["forget", "--game", "1", "--yes"]])
def test_in_the_wrong_folder_no_database_is_made(strikechain, command):
    result = strikechain(*command)
    assert (result.exit_code, list(Path().iterdir())) == (1, [])
    assert "There is no database at" in result.stderr


def test_games_lists_each_with_its_place(strikechain, evening):
    sql("UPDATE games SET server = 77, in_sight = 0")
    today = time.strftime("%Y-%m-%d", time.gmtime())
    assert re.fullmatch(rf"1 +77 +\d+ kB +{today} +no", strikechain("games").stdout.splitlines()[1])


@pytest.mark.parametrize(
    ("table", "column", "told"),
    [
        ("games", "document", "press Restore"),
        ("games", "gms", "Manage Server"),
        ("journal", "entry", "Entry 2 of its log cannot be read"),
        ("snapshots", "document", "/undo cannot go back"),
        ("snapshots", "remembered", "/undo cannot go back"),
        ("remembered", "sheet", "foe 'Imp' cannot be read"),
    ],
)
def test_check_names_damage_and_forget_still_erases(strikechain, evening, table, column, told):
    assert strikechain("check").stdout == "Read 1 game, and found no damage.\n"
    sql(f"UPDATE {table} SET {column} = substr({column}, 2)")
    result = strikechain("check")
    assert (result.exit_code, result.stderr) == (1, "Found damage in 1 of 1 game. Nothing was changed.\n")
    assert told in result.stdout
    assert strikechain("forget", "--member", member("Zébulon"), "--yes").exit_code == 0
    assert b"bulon" not in on_disk()
    assert strikechain("forget", "--game", "1", "--yes").exit_code == 0
    assert strikechain("games").stdout == "There are no games.\n"


def test_check_applies_the_rules(strikechain, evening):
    sql("""UPDATE games SET document = replace(document, '"name":"cass"', '"name":" cass"')""")
    assert "It breaks a rule" in strikechain("check").stdout


def test_check_finds_a_ruined_page(strikechain, evening):
    [(page,)] = sql("SELECT rootpage FROM sqlite_master WHERE name = 'snapshots'")
    with FILE.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    result = strikechain("check")
    assert result.exit_code == 1
    assert "strikechain restore" in result.stdout


@pytest.mark.parametrize("released", sorted(PROJECT.glob("tests/released/*/*.db")), ids=lambda file: file.stem)
def test_every_member_of_a_released_game_can_be_forgotten(strikechain, released):
    FILE.parent.mkdir()
    shutil.copy(released, FILE)
    assert strikechain("check").exit_code == 0
    callers = sql("SELECT DISTINCT json_extract(entry, '$.entry.caller.id') FROM journal")
    for (caller,) in callers:
        told = strikechain("forget", "--member", str(caller), "--yes").stdout
        assert ("backup may hold it" in told) == any(FILE.parent.glob("*.backup"))  # an upgrade leaves one
        assert str(caller).encode() not in FILE.read_bytes()
    assert len(callers) > 1
    assert strikechain("check").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "typed", "told"),
    [
        (["--game", "1"], "n\n", "Nothing was erased"),
        (["--game", "1"], "", "add --yes"),
        (["--member", member("cass")], "\n", "Nothing was erased"),
        (["--yes"], "", "Name one thing"),
        (["--game", "2", "--game", "1", "--yes"], "", "Name one thing"),
        (["--game", "1", "--server", "1", "--yes"], "", "Name one thing"),
        (["--server", "1", "--yes"], "", "no game in server 1"),
        (["--server", "0", "--yes"], "", "no game in server 0"),
        (["--member", "40", "--yes"], "", "No game holds member 40"),
        (["--member", member("cass")[:-1], "--yes"], "", "No game holds"),
    ],
)
def test_forget_erases_nothing_unless_it_is_sure(strikechain, evening, arguments, typed, told):
    before = sql("SELECT * FROM games")
    result = strikechain("forget", *arguments, typed=typed)
    assert (result.exit_code, sql("SELECT * FROM games")) == (1, before)
    assert told in result.stderr


def test_a_forgotten_member_leaves_the_file_and_the_game_plays_on(strikechain, play, evening):
    assert "Erased the member" in strikechain("forget", "--member", member("Zébulon"), typed="y\n").stdout
    assert [trace for trace in (b"bulon", member("Zébulon").encode()) if trace in on_disk()] == []
    assert member("cass").encode() in on_disk()
    assert strikechain("check").exit_code == 0
    assert re.search(r"Anon\d+.*40/40", play("gm: /undo"))


def test_forgetting_the_only_gm_gives_nobody_their_secrets(strikechain, play):
    play("zed: /foe add name:Imp hp:917")
    assert strikechain("forget", "--member", member("zed"), "--yes").exit_code == 0
    assert "917" not in play("cass: /game start\n/foe show name:Imp")
    assert "917" in play("gm: /game gm who:cass\ncass: /foe show name:Imp")


@pytest.mark.parametrize("name", ["party", "headline", "step", "strikes", "rolled", "5", "d6", 'a "b" \\c', "竜"])
def test_no_name_spoils_a_document(strikechain, play, name):
    async def attack():
        async with open_table(DATABASE, 1) as table:
            await table.say("gm: /foe add name:Imp hp:50")
            table.speakers.current = table.speakers.named(name)
            await table.say("/attack target:Imp damage:d6")

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(attack())
    assert strikechain("forget", "--member", member(name), "--yes").exit_code == 0
    assert strikechain("check").exit_code == 0
    assert re.search(r'"name":"Anon\d+"', sql("SELECT document FROM games")[0][0])


async def test_an_action_during_erasure_is_kept_and_erased_too(url, opened, monkeypatch):
    async with open_table(url, 1) as table:
        await table.say("zed: /char set hp:40")
        store, zed, lines = await opened(url), int(member("zed")), ["/hp -3"]
        write = store.database.write

        async def after_an_action(writes):
            while lines:
                await table.say(lines.pop())
            await write(writes)

        monkeypatch.setattr(store.database, "write", after_an_action)
        assert await erasing.find_member(store, zed) == ([1], {"zed"})
        await erasing.erase_member(store, 1, Alias(zed, ["zed"]))
        await table.say("cass: /char set hp:9")  # from a cache that is now stale
        assert await erasing.find_member(store, zed) == ([], set())
        assert [one.health.lost for one in (await store.load(1)).game.party] == [3, 0]


async def test_erasing_a_member_does_not_revive_a_game_that_is_being_deleted(sqlite_url, opened):
    async with open_table(sqlite_url, 1) as table:
        await table.say("zed: /char set hp:40")
    store = await opened(sqlite_url)
    await store.database.write([deleting.marking(await store.load(1))])
    await erasing.erase_member(store, 1, Alias(int(member("zed")), ["zed"]))
    assert (await places(store), (await store.load(1)).revision) == ([], 0)


def test_the_commands_work_on_postgresql(strikechain, postgres_url):
    strikechain("play", "--database", postgres_url, typed=EVENING)
    for command in ("games", f"forget --yes --member {member('Zébulon')}", "check", "forget --yes --game 1"):
        assert strikechain(*command.split(), DATABASE_URL=postgres_url).exit_code == 0
    assert strikechain("games", DATABASE_URL=postgres_url).stdout == "There are no games.\n"
