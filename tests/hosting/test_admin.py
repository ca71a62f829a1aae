"""`games`, `check` and `forget`, as a host types them."""

import re
import time
from pathlib import Path

import pytest

from tests.hosting.saved import DATABASE, FILE, member, on_disk, sql

EVENING = """
gm: /game start
/foe add name:Imp hp:900
Zébulon: /char set hp:40
/attack target:Imp
/roll d20 save:Zébulon's luck
/attack target:nobody
cass: /char set hp:30
/attack target:Imp
gm: /game gm who:Zébulon
/effect add who:zébulon name:dazed
/hp who:Zébulon change:-3
"""


@pytest.fixture
def evening(strikechain):
    assert "37/40" in strikechain("play", "--database", DATABASE, "--seed", "1", typed=EVENING).stdout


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
        ("library", "document", "foe 'Imp' in its library cannot be read"),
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


def test_the_commands_work_on_postgresql(strikechain, postgres_url):
    strikechain("play", "--database", postgres_url, typed=EVENING)
    for command in ("games", f"forget --yes --member {member('Zébulon')}", "check", "forget --yes --game 1"):
        assert strikechain(*command.split(), DATABASE_URL=postgres_url).exit_code == 0
    assert strikechain("games", DATABASE_URL=postgres_url).stdout == "There are no games.\n"
