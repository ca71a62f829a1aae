"""Random tables as they are typed, and as spreadsheets save them."""

from datetime import date
from io import BytesIO

import pytest
from openpyxl import Workbook

from bot.files.random_table import read_table, read_table_file, written
from rules.core.random_table import Part
from rules.errors import RuleError

LOOT = ["1-3 = Épée, rusty", "4-5 = [2d6] gold", "6 = [Gems]"]
LIST = ["1 = Épée, rusty", "2 = 3 goblins", "3 = Rope"]


def rows(read):
    assert read_table("Loot", written(read.table)).table == read.table
    return [str(row.written) for row in read.table.rows]


def workbook(**sheets):
    book, file = Workbook(), BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "dice", "read", "title"),
    [
        ("3 goblins\n2 orcs\n1 ogre", "d3", ["1 = 3 goblins", "2 = 2 orcs", "3 = 1 ogre"], ""),
        ("2 orcs; 3 goblins", "d2", ["1 = 2 orcs", "2 = 3 goblins"], ""),
        ("1 goblin; 3 orcs", "d2", ["1 = 1 goblin", "2 = 3 orcs"], ""),
        ("Rope\n10-foot pole\n1,000 gp", "d3", ["1 = Rope", "2 = 10-foot pole", "3 = 1,000 gp"], ""),
        ("Rope; Room 3: trap; 2 - way door", "d3", ["1 = Rope", "2 = Room 3: trap", "3 = 2 - way door"], ""),
        ("2d6 goblins\nRain", "d2", ["1 = 2d6 goblins", "2 = Rain"], ""),
        ("Rain\n1 goblin\n2 orcs\nSun", "d4", ["1 = Rain", "2 = 1 goblin", "3 = 2 orcs", "4 = Sun"], ""),
        ("2d2\na\nb\nc", "2d2", ["2 = a", "3 = b", "4 = c"], ""),
        ("d2\n3 orcs\n1 elf", "d2", ["1 = 3 orcs", "2 = 1 elf"], ""),
        ("2d2 2 Rain 3-4 Sun", "2d2", ["2 = Rain", "3-4 = Sun"], ""),
        ("Lose 1 gold or 2 silver", "d1", ["1 = Lose 1 gold or 2 silver"], ""),
        ("1-May\nRain", "d2", ["1 = 1-May", "2 = Rain"], ""),
        ("1 Sword\n2 Shield", "d2", ["1 = Sword", "2 = Shield"], ""),
        ("01-50 Rain\n51-00 Sun", "d100", ["1-50 = Rain", "51-100 = Sun"], ""),
        ("d100; 01-99 = a; 00 = b", "d100", ["1-99 = a", "100 = b"], ""),
        ("Weather\n2d6\n2-7 = a\n8-12 = b", "2d6", ["2-7 = a", "8-12 = b"], "Weather"),
        ("100 Trinkets\n1 = a\n2 = b", "d2", ["1 = a", "2 = b"], "100 Trinkets"),
        ("# Names\n- a\n- b", "d2", ["1 = a", "2 = b"], "Names"),
        ("**Names**\na\nb", "d2", ["1 = a", "2 = b"], "Names"),
        ("**1** Sword\n2 Shield", "d2", ["1 = Sword", "2 = Shield"], ""),
        ("Names:\na\nb", "d2", ["1 = a", "2 = b"], "Names:"),
        ("LOOT\na\nb", "d2", ["1 = a", "2 = b"], "LOOT"),
        ("d2 Names\na\nb", "d2", ["1 = a", "2 = b"], "d2 Names"),
        ("Names (d2)\na\nb", "d2", ["1 = a", "2 = b"], "Names (d2)"),
        ("Wolves (2d4)\nBats (1d6)\nRain", "d3", ["1 = Wolves (2d4)", "2 = Bats (1d6)", "3 = Rain"], ""),
    ],
)
def test_typed(text, dice, read, title):
    found = read_table("Loot", text)
    assert (found.table.dice, rows(found)) == (dice, read)
    assert [note.partition(": ")[2] for note in found.notes if "title" in note] == [f"“{title}”."] * bool(title)


def test_brackets_are_stored_as_what_they_are():
    (row,) = read_table("Loot", "[ 2D6 * 10 ] gp, [[d4]] [d100 Trinkets] [] [Odd").table.rows
    assert row.parts == (
        Part("", dice="2d6x10"),
        Part(" gp, ", dice="d4"),
        Part(" ", table="d100 Trinkets"),
        Part(" [] [Odd"),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 = a\nstray\n2 = b", "“stray” has no face"),
        ("1-3 Rain\n5-6 Sun", "No row has 4, after “1-3 = Rain”"),
        ("2-7 = a\n8-12 = b", "name the dice on a first line"),
        ("d6\na\nb", "d6 has 6 results, and this has 2 lines"),
        ("d8\n1-6 = a", "No row has 7-8"),
        ("1-Mar\ta\n4-Jun\tb", "begins with a date"),
        ("1 = a\n2 =", "The row for 2 has no text"),
        ("1 = [2d6+]\n2 = b", "In the row “1 = [2d6+]”: Cannot read"),
        ("1 = [41d6]", "at most 40 dice"),
        ("a\n" + "b" * 501, "“2 = bbb"),
        ("[d4]" * 27, "over 25 brackets"),
        ("d0\n1 = a", "sides"),
        ("```", "no rows"),
        ("\n".join(f"r{n}" for n in range(1, 1002)), "“1001 = r1001” is past"),
        ("\n".join(f"r{n}" for n in range(1, 2001)), "at most 1,000 rows"),
    ],
    ids=lambda text: text[:20],
)
def test_typed_refusals(text, cause):
    with pytest.raises(RuleError) as refusal:
        read_table("Loot", text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("a.csv", 'd6,Result\r\n1-3,"Épée, rusty"\r\n4-5,[2d6] gold\r\n6,[Gems]\r\n', LOOT),
        ("a.csv", "sep=;\nHoard, small;\n;\nRoll;Result\n1-3;Épée, rusty\n;\n4-5;[2d6] gold\n6;[Gems]", LOOT),
        ("a.txt", '1-3\t"Épée, rusty"\n4-5\t[2d6] gold\n6\t[Gems]', LOOT),
        ("a.csv", ",From,To,Result\n,1,3,Épée,rusty\n,4,5,[2d6] gold\n,6,,[Gems]", LOOT),
        ("a.csv", "1,3,Épée,rusty\n4,5,[2d6] gold\n6,6,[Gems]", LOOT),
        ("a.csv", "From;Result;To\n1.0;Épée, rusty;3.0\n4.0;[2d6] gold;5.0\n6.0;[Gems];6.0", LOOT),
        ("a.csv", "Result;Roll\nÉpée, rusty;1-3\n[2d6] gold;4-5\n[Gems];6", LOOT),
        ("a.csv", "\n".join(LOOT), LOOT),
        ("a.txt", "\n".join(LOOT), LOOT),
        ("a.csv", 'Item\n"Épée, rusty"\n3 goblins\n\nRope', LIST),
        ("a.csv", "Épée, rusty\n3 goblins\nRope", LIST),
        ("a.txt", "Épée, rusty\n3 goblins\nRope", LIST),
        ("a.txt", "1,000 gp\n2,500 gp\n3,500 gp", ["1 = 1,000 gp", "2 = 2,500 gp", "3 = 3,500 gp"]),
        ("a.csv", "Roll,Number,Foe\n1,3,orcs\n2,2,elves", ["1 = 3, orcs", "2 = 2, elves"]),
        ("a.csv", "Name,Price\nSword,10\nRope,1", ["1 = Sword, 10", "2 = Rope, 1"]),
        ("a.csv", "d100,Result\n1-99,a\n0,b", ["1-99 = a", "100 = b"]),
    ],
)
def test_files(name, text, read, encoding):
    assert rows(read_table_file("Loot", text.encode(encoding), name)) == read


def test_a_workbook_gives_the_sheet_of_the_tables_name():
    loot = [["Hoard"], [], ["Min", "Max", "Result"], [1, 3, "Épée, rusty"], [4, 5.0, "[2d6] gold"], [6, 6, "[Gems]"]]
    read = read_table_file("Loot", workbook(Gems=[["Ruby"], ["Opal"]], loot=loot), "a.xlsx")
    assert rows(read) == LOOT
    assert "“Hoard” and “Min, Max, Result”" in read.notes[0] and "Only the sheet “loot”" in read.notes[1]


@pytest.mark.parametrize("cell", ["3-Apr", "Apr-03", "03. Apr", "4/3/2026", "03.04.2026", "2026-04-03", "46115", None])
@pytest.mark.parametrize("place", [1, 2, 3])
def test_a_range_that_became_a_date_is_refused(cell, place):
    cells = [["Roll", "Result"], ["1", "a"], ["2", "b"], ["3", "c"]]
    cells[place][0] = cell or date(2026, 4, 3)
    data = "\n".join(map(",".join, cells)).encode() if cell else workbook(Loot=cells)
    with pytest.raises(RuleError, match=f"Row {place + 1}: .* a date"):
        read_table_file("Loot", data, "a.csv")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no rows"),
        pytest.param(b"1 , " * 300_000, "far more than a table can", id="huge"),
        (b"Roll,Result", "no rows"),
        (b"From,To,Result\nN/A,3,a\n4,6,b", "Row 2: .* has no faces"),
        (b"\x89PNG\0\0\x81", "not text"),
        (b"Roll,Result\n1,a\n,b\n2,c", "Row 3: “b” has no faces"),
        (b"Roll,Result\n1,\n2,b\n3,c", "for 1 has no text"),
        (b"Roll,Result\n1,a\n2,#REF!\n3,c", "Row 3"),
    ],
)
def test_file_refusals(data, cause):
    with pytest.raises(RuleError, match=cause):
        read_table_file("Loot", data, "a.csv")
