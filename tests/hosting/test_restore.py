import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

FILE = Path("games/table.db")
URL = f"sqlite:///{FILE}"


@pytest.fixture
def play(strikechain):
    """Bryn has 40 in copy.db, and 30 in the database."""

    def play(line, file=FILE):
        return strikechain("play", "--database", f"sqlite:///{file}", typed=f"bryn: {line}").stdout

    play("/char set hp:40")
    strikechain("backup", "copy.db", DATABASE_URL=URL)
    play("/hp -10")
    return play


def test_the_backup_plays_on_and_what_it_replaced_is_kept(strikechain, play):
    result = strikechain("restore", "copy.db", DATABASE_URL=URL)
    [kept] = FILE.parent.glob("replaced-*/table.db")
    assert (result.exit_code, str(kept) in result.stdout) == (0, True)
    assert "39/40" in play("/hp -1")
    assert "29/40" in play("/hp -1", kept)


def test_on_a_new_machine_the_folder_is_made(strikechain, play):
    assert strikechain("restore", "copy.db").stdout.startswith("Restored data/strikechain.db;")
    assert "39/40" in play("/hp -1", "data/strikechain.db")


def test_a_damaged_database_is_replaced(strikechain, play):
    FILE.write_text("not a database " * 100)
    assert strikechain("restore", "copy.db", DATABASE_URL=URL).exit_code == 0
    assert "39/40" in play("/hp -1")


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.9])
def test_a_backup_that_was_cut_short_changes_nothing(strikechain, play, share):
    whole = Path("copy.db").read_bytes()
    Path("copy.db").write_bytes(whole[: int(len(whole) * share)])
    before = {file.name for file in FILE.parent.iterdir()}
    result = strikechain("restore", "copy.db", DATABASE_URL=URL)
    assert (result.exit_code, {file.name for file in FILE.parent.iterdir()}) == (1, before)
    assert "cannot be read as a Strikechain backup" in result.stderr
    assert "29/40" in play("/hp -1")


@pytest.mark.parametrize(
    ("name", "url", "told"),
    [
        ("other.db", URL, "cannot be read as a Strikechain backup"),
        ("gone.db", URL, "There is no file gone.db"),
        ("games", URL, "There is no file games"),
        ("copy.db", "postgres://a:b@c/d", "pg_restore"),
    ],
)
def test_the_wrong_file_or_database_is_named(strikechain, play, name, url, told):
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    result = strikechain("restore", name, DATABASE_URL=url)
    assert (result.exit_code, told in result.stderr) == (1, True)
    assert "29/40" in play("/hp -1")


def test_a_file_that_was_cut_short_is_neither_backed_up_nor_restored(strikechain, play):
    Path("cut.db").write_bytes(Path("copy.db").read_bytes())
    with closing(sqlite3.connect("cut.db")) as database:
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'journal_by_fight'")
        ((size,),) = database.execute("PRAGMA page_size")
    with Path("cut.db").open("r+b") as file:  # as SQLite reads a page whose end is missing
        file.seek(page * size - 100)
        file.write(bytes(100))
    assert "nothing has changed" in strikechain("restore", "cut.db", DATABASE_URL=URL).output
    assert "strikechain check" in strikechain("backup", "bad.db", DATABASE_URL="sqlite:///cut.db").output
    assert not Path("bad.db").exists()
    assert "29/40" in play("/hp -1")
