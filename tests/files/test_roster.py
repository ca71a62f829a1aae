from datetime import date
from zipfile import ZIP_BZIP2

import pytest

from bot.files.grid import WhichColumn
from bot.files.reading import read_file
from rules.core.damage import read_damage
from rules.core.sheet import Sheet
from rules.errors import RuleError
from rules.systems import ANY_SYSTEM
from tests.files.samples import ROWS, TEXT, as_csv, as_xlsx, repacked
from tests.powers import made

HEADINGS, *BODY = ROWS


def sheets(data):
    recruits = read_file(data.encode() if isinstance(data, str) else data).recruits
    return [(one.name, one.side, one.applied(Sheet(), ANY_SYSTEM)) for one in recruits]


def refusal(data):
    """Why the file is refused, or else why some of its rows are."""
    try:
        return "\n".join(read_file(data.encode() if isinstance(data, str) else data).bad_rows)
    except RuleError as refused:
        return str(refused)


def test_the_sample_reads_as_written():
    read = sheets(TEXT)
    assert [(name, side) for name, side, _ in read] == [
        *((name, "foes") for name in ("Imp", "Bog Wight", "Kobold", "Ogre Mère")),
        *((name, "party") for name in ("Elvae", "Ragnfríðr")),
    ]
    stats = {"ac": 19, "will": 18, "initiative": -1, "regen": 5}
    assert read[3][2] == Sheet(1250, read_damage("2d10+5"), 8, "brute", "solo", stats, ("leader",))


def test_a_role_may_be_written_as_in_a_stat_block():
    read = sheets("Name,Role\nOgre,Elite Brute (Leader)\nRat,Minion\nDov,Leader\n")
    assert [sheet for _, _, sheet in read] == [
        Sheet(role="brute", rank="elite", tags=("leader",)),
        Sheet(rank="minion"),
        Sheet(role="leader"),
    ]
    assert "two ranks" in refusal("Name,Role,Rank\nOgre,Elite Brute,solo\n")


VARIANTS = {
    "semicolons": as_csv(ROWS, delimiter=";"),
    "tabs": as_csv(ROWS, delimiter="\t"),
    "Excel's separator line": "sep=;\n" + as_csv(ROWS, delimiter=";"),
    "a BOM": TEXT.encode("utf-8-sig"),
    "Windows-1252": TEXT.encode("cp1252"),
    "UTF-16": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "a title": as_csv([["Monster"], ["Bog; part 2", "by the GM"], [], *ROWS], delimiter=";"),
    "a code fence": f"```csv\n{TEXT}```\n",
    "blank rows": as_csv([[], HEADINGS, [""] * 11, *BODY[:2], [" "], *BODY[2:], []]),
    "repeated headings": as_csv([*ROWS[:5], *ROWS[:1], *ROWS[5:]]),
    "other headings": TEXT.replace("Name,Side,HP,Damage,Level", " MONSTER ,side,Hit Points (max),Dmg.,lvl"),
    "other order": as_csv(row[::-1] for row in ROWS),
    "a margin": as_csv(["", *row, ""] for row in ROWS),
    "spaces": as_csv([f" {cell}\u00a0" for cell in row] for row in ROWS),
    "remarks": TEXT.replace(",54,", ",54 (12d8),").replace(",,16,", ",,16 (hide),"),
    "an average after its dice": TEXT.replace(",54,", ",12d8 (54),"),
    "scientific notation": TEXT.replace(",12,", ",1.2E+01,").replace("1250", "1.250E+03"),
    "a comma in a name": TEXT.replace("Bog Wight", '"Bog, Wight"'),
    "a PC/NPC column": TEXT.replace("Side", "PC/NPC").replace("foes", "npc").replace("party", "pc"),
    "spaces before quotes": TEXT.replace(',"', ', "'),
    "grouped digits": TEXT.replace("1250", '"1,250"'),
    "European digits": as_csv(ROWS, delimiter=";").replace("1250", "1.250,00").replace(";54;", ";54,0;"),
    "typed loosely": TEXT.replace("-1", "−1").replace(",12,", ",12 HP,").replace(",,", ",—,").replace("party", "PC"),
    "stats on several lines": TEXT.replace("leader, regen", "leader\nregen"),
    "xlsx": as_xlsx(ROWS),
    "xlsx with a title": as_xlsx([["The bog"], [], *ROWS], lambda sheet: sheet.merge_cells("A1:K1")),
    "xlsx with merged sides": as_xlsx(ROWS, lambda sheet: (sheet.merge_cells("B2:B5"), sheet.merge_cells("B6:B7"))),
    "xlsx of a wrong stated size": repacked(as_xlsx(ROWS), lambda xml: xml.replace(b"A1:K7", b"A1:B2")),
    "xlsx with a formula": repacked(as_xlsx(ROWS), lambda xml: xml.replace(b"<v>54</v>", b"<f>6*9</f><v>54</v>")),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_as_the_clean_file(variant):
    assert VARIANTS[variant] not in (TEXT, TEXT.encode())
    assert sheets(VARIANTS[variant]) == sheets(TEXT)
    assert (
        read_file(VARIANTS[variant].encode() if isinstance(VARIANTS[variant], str) else VARIANTS[variant]).warnings
        == ()
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Œil", "Ælfric™", "ÉÉÉ", "Ñ", "½ orc", "Kel “Red” D’Arc", "None", "007"])
def test_unlikely_names_survive_any_encoding(name, encoding):
    assert sheets(f"Name,HP\n{name},9\n".encode(encoding)) == [(name, "foes", Sheet(9))]


def test_a_stat_without_a_number_takes_yes_or_no():
    assert [sheet.tags for *_, sheet in sheets("Name,Leader\nA,TRUE\nB,no\nC,")] == [("leader",), (), ()]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (",54,", ",lots,", "Row 3, column C (HP): It takes a whole number, not “lots”"),
        (",54,", ",5.5,", "Row 3, column C (HP): It takes a whole number"),
        (",54,", ",1.000,", "Row 3, column C (HP): “1.000” could be 1 or 1000"),
        (",54,", ",5.4E+03,", "Row 3, column C (HP): “5.4E+03” may have been rounded"),
        (",54,", ",0,", "Row 3, column C (HP): Hit points must be from 1 to 1,000,000"),
        ("2d10+5", "2d10+", "Row 5, column D (Damage): Cannot read the roll"),
        (",8,", ",41,", "Row 5, column E (Level): Level must be from 1 to 40"),
        ("lurker", "lurkr", "Row 2, column F (Role): “lurkr” is not a role. Did you mean lurker?"),
        ("Elvae,party", "Elvae,ally", "Row 6, column B (Side): “ally” is not a side"),
        ("perception +7", "ac 12", "Row 6, column K (Stats): Stats gives ac twice"),
        ("Kobold", "", "Row 4, column A (Name): The name is missing"),
        ("2d10+5", "2-12", "Row 5, column D (Damage): 2-12 is a subtraction"),
        (",40,", ",3d8,", "Row 6, column C (HP): Only a foe's hit points are rolled"),
        ("Kobold", "#REF!", "Row 4, column A (Name): Its formula gives “#REF!”"),
        ("Kobold", "Total", "Row 4, column A (Name): “Total” looks like a row of sums"),
        ("Kobold", "IMP", "Row 4: IMP is there twice (Row 2 too)"),
        ('"leader, regen 5"', "leader, regen 5", "Row 5, column L: “regen 5” is under no heading"),
        ('regen 5"', "regen 5", "Row 5: A cell there"),
        ("Level", "Hit Points", "Row 1: The columns C (HP) and E (Hit Points) both give hp"),
        ("Name", "Who", "has no column headed Name"),
    ],
)
def test_one_bad_cell_is_named(old, new, told):
    assert told in refusal(TEXT.replace(old, new))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Players,Health\nOda,9", ("Oda", "party")),
        ("PC,HP\nOda,9", ("Oda", "party")),
        ("Player,Character,HP\nSam,Oda,9", ("Oda", "party")),
        ("Player,Hero,HP\nSam,Oda,9", ("Oda", "party")),
        ("Character,Side,HP\nOda,,9", ("Oda", "foes")),
        ("Name,Player,HP\nOda,Sam,9", ("Oda", "party")),
        ("Players\nName,HP\nOda,9", ("Oda", "foes")),
        ("Monsters,HP\nOda,9", ("Oda", "foes")),
    ],
)
def test_the_heading_says_whose_names_they_are(text, expected):
    assert sheets(text) == [(*expected, Sheet(9))]


@pytest.mark.parametrize(
    ("text", "strength", "converted"),
    [
        ("Name,Str,Dex\nA,16,3", 3, True),
        ("Name,Str,Int,Dex\nA,9,1,14", -1, True),
        ("Name,Str\nA,16 (+3)", 3, True),
        ("Name,Str score\nA,5", -3, True),
        ("Name,Strength (score)\nA,5", -3, True),
        ("Name,Str,Str mod\nA,16,+3", 3, True),
        ("Name,Str mod\nA,12", 12, False),
        ("Name,Str,Dex\nA,12,+9", 12, False),
        ("Name,Str,Dex,Con\nA,9,0,2", 9, False),
        ("Name,Str,Dex\nA,4,3", 4, False),
    ],
)
def test_scores_become_modifiers_and_it_is_said(text, strength, converted):
    assert sheets(text)[0][2].stats["str"] == strength
    assert any("scores were turned" in note for note in read_file(text.encode()).notes) == converted


@pytest.mark.parametrize(
    ("text", "sheet"),
    [
        ("Name,HP\nA,2d8+2", Sheet(hp_dice="2d8+2")),
        ("Name,HP,Hit Dice\nA,,2d8 + 2", Sheet(hp_dice="2d8+2")),
        ("Name,HP,hpDice\nA,11,2d8+2", Sheet(11)),
    ],
)
def test_hit_point_dice_are_taken_where_there_is_no_number(text, sheet):
    assert sheets(text)[0][2] == sheet


@pytest.mark.parametrize(
    ("cell", "power"),
    [
        ("Gore 1d6+2", made("Gore", "1d6+2")),
        ("Gore: 5 (1d6+2) fire damage", made("Gore", "1d6+2 fire")),
        ("Gore 5", made("Gore", "5")),
        ("1d6+2", made("Attack 1", "1d6+2")),
        ("Gore +7 vs. Reflex, 1d6+2", made("Gore", "1d6+2", ("vs reflex",), bonus=2)),
        ("Gust (recharge 5): 3d6 cold", made("Gust", "3d6 cold", ("recharge 5",))),
        ("Gust recharge 5", made("Gust", None, ("recharge 5",))),
        ("Gust 3d6 cold daily", made("Gust", "3d6 cold", ("daily",))),
    ],
)
def test_a_power_is_read_from_its_cell(cell, power):
    assert sheets(as_csv([["Name", "Attack", "Powers"], ["A", "+5", cell]]))[0][2].powers == (power,)


def test_a_power_may_have_a_column_for_each_part():
    ((*_, sheet),) = sheets("Name,Attack 1 name,Attack 1 to hit,Attack 1 damage,Attack 2 Damage\nA,Gore,6,d8+1,2d4")
    assert sheet == Sheet(
        damage=read_damage("d8+1"), stats={"attack": 6}, powers=(made("Gore", "d8+1"), made("Attack 2", "2d4"))
    )


@pytest.mark.parametrize(
    ("heading", "cell", "told"),
    [
        ("Powers", "Zap 2-12", "2-12 is a subtraction"),
        ("Attack 1 damage", "2-12", "2-12 is a subtraction"),
        ("Attack 1 damage", "varies", "“varies” is not dice or a number"),
        ("Powers", "Multiattack", "gives no damage"),
        ("Attacks", "2", "“2” is no power"),
        ("Powers", "x;" * 51, "at most 50 entries"),
        ("Count", "1d4", "It takes a whole number"),
    ],
)
def test_an_entry_that_cannot_be_read_spoils_no_row(heading, cell, told):
    text = f"Name,HP,{heading}\nA,9,{cell}"
    read = read_file(text.encode())
    assert (sheets(text), read.encounters) == ([("A", "foes", Sheet(9))], ())
    assert read.left_out[0].startswith(f"Row 2, column C ({heading})") and told in read.left_out[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,Qty\nImp,x3\nRat,0\nBat,", {"old mill": [("Imp", 3)]}),
        ("Name,Encounter\nImp,Ford; Mill\nRat,", {"Ford": [("Imp", 1)], "Mill": [("Imp", 1)]}),
        (
            "Encounter,Name,Count,HP\nFord,,,\n,Imp,2,9\n,Rat,3,1\nMill,Imp,4,",
            {"Ford": [("Imp", 2), ("Rat", 3)], "Mill": [("Imp", 4)]},
        ),
        ("Name,At-will,Encounter\nImp,Jab,Big jab", {}),
    ],
)
def test_counts_and_encounters(text, expected):
    read = read_file(text.encode(), "old_mill.csv")
    assert {one.name: [(band.name, band.count) for band in one.foes] for one in read.encounters} == expected
    assert not read.bad_rows


def test_a_foe_has_the_same_numbers_in_every_encounter():
    assert "with other numbers" in refusal("Encounter,Name,HP\nFord,Imp,9\nMill,Imp,10")


@pytest.mark.parametrize("text", ["Monster\nName;Kind\nOda;elf\nHero;Leader", "Name,Kind\nOda,elf\nHero,Leader"])
def test_neither_a_title_nor_a_row_is_taken_for_the_headings(text):
    assert [name for name, *_ in sheets(text)] == ["Oda", "Hero"]


def test_without_a_known_heading_the_columns_of_words_are_offered():
    data = b"Bestiary\nNr;Wer;Art;HP\n1;Imp;devil;9\n"
    with pytest.raises(WhichColumn) as doubt:
        read_file(data)
    assert (doubt.value.row, doubt.value.columns) == (2, {1: "Wer: Imp", 2: "Art: devil"})
    assert [(one.name, one.edit.hp) for one in read_file(data, name_column=1).recruits] == [("Imp", 9)]


def test_what_is_not_read_is_reported():
    read = read_file(b"Name,Hit Pionts,Level,Size,Unused\nImp,9,2,shy,\nChapter two,,,,\n")
    assert "Not read: columns B (Hit Pionts) and D (Size)." in read.warnings[0]
    assert "Only a name was given for Chapter two" in read.warnings[1]


def test_every_shown_sheet_of_a_workbook_is_read_or_reported():
    def more(sheet, hp=30):
        for title, rows in {"Notes": [["Plot"]], "Party": [["Name", "Side", "HP"], ["Ana", "party", hp]]}.items():
            added = sheet.parent.create_sheet(title)
            for row in rows:
                added.append(row)
        sheet.parent.copy_worksheet(sheet).sheet_state = "hidden"

    assert sheets(as_xlsx(ROWS, more)) == [*sheets(TEXT), ("Ana", "party", Sheet(30))]
    assert "“Notes” was not read" in read_file(as_xlsx(ROWS, more)).warnings[0]
    assert "Sheet “Party”, row 2, column C (HP)" in refusal(as_xlsx(ROWS, lambda sheet: more(sheet, "x")))


def _with_row(number):
    return repacked(as_xlsx(ROWS), lambda xml: xml.replace(b"</sheetData>", b'<row r="%d"/></sheetData>' % number))


REFUSED = {
    "It is empty": b" \n",
    "is empty": b"",
    "/char import reads it": b'<?xml version="1.0"?>\n<D20Character game-system="D&amp;D4E"></D20Character>',
    "at most 30,000 powers": "Name,Powers\n" + "".join(f"Imp {n},{'x;' * 50}\n" for n in range(601)),
    "no rows under them": as_csv(ROWS[:1]),
    "not an export, a CSV file or an .xlsx": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "old .xls file, or has a password": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "damaged": as_xlsx(ROWS)[:-40],
    "is not an .xlsx": repacked(as_xlsx(ROWS), bytes, ZIP_BZIP2),
    "Save it again": repacked(as_xlsx(ROWS), lambda xml: b'<!DOCTYPE x [<!ENTITY a "b">]>' + xml),
    "column B (HP): The spreadsheet has made it a date": as_xlsx([["Name", "HP"], ["Imp", date(2020, 1, 2)]]),
    "column B (HP): Its formula has no saved result": as_xlsx([["Name", "HP"], ["Imp", "=6*9"]]),
    "unpacks to over 25 MB": repacked(as_xlsx(ROWS), lambda xml: xml + b" " * 26 * 2**20),
    "far more than a game can take": repacked(
        as_xlsx(ROWS), lambda xml: xml.replace(b"</row>", b"<c/>" * 300_000 + b"</row>")
    ),
    "spans over 2,000,000 cells": _with_row(10**12),
    "at most 10,000 foes and 200 characters": "Name\n" + "".join(f"Imp {n}\n" for n in range(10_201)),
    "over 12,000 rows": "Name\n" + "Imp\n" * 12_000,
}


@pytest.mark.parametrize("told", REFUSED)
def test_a_file_that_is_no_roster_is_refused_with_the_cause(told):
    assert told in refusal(REFUSED[told])


def test_a_stray_format_in_the_last_row_does_no_harm():
    assert sheets(_with_row(2**20)) == sheets(TEXT)


def test_one_table_may_stand_below_another():
    text = "PARTY\nHero,HP,AC\nMira,22,13\n\nMONSTERS\nEncounter,Monster,No.,HP,Damage\nFord,Imp,4,7,5 (1d6+2)\n"
    assert sheets(text) == [
        ("Mira", "party", Sheet(22, stats={"ac": 13})),
        ("Imp", "foes", Sheet(7, read_damage("1d6+2"))),
    ]
    assert read_file(text.encode()).encounters[0].foes[0].count == 4


def test_a_first_column_of_numbers_is_no_count():
    assert read_file(b"No.,Encounter,Name\n7,Ford,Imp\n").encounters[0].foes[0].count == 1


def test_sides_are_known_by_their_cells():
    assert [side for _, side, _ in sheets("Name,Type\nAna,PC\nImp,Monster\n")] == ["party", "foes"]
    assert [side for _, side, _ in sheets("Name,Type\nAna,Hero\nImp,Fiend\n")] == ["foes", "foes"]


@pytest.mark.parametrize("damage", ["1d6+2 x2", "1d6+2/1d8"])
def test_several_attacks_are_not_taken_for_arithmetic(damage):
    assert "several attacks" in refusal(f"Name,Damage\nImp,{damage}\n")


def test_a_count_in_a_name_is_remarked_on():
    assert "is one foe" in " ".join(read_file(b"Name,HP\nSkeleton x3,9\n").notes)
