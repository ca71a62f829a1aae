"""Tables as people post them."""

import pytest

from rules.core.rows import Row, check_faces, lines_of, reach, read_rows
from rules.errors import RuleError


def rows(text):
    return [str(row) for row in read_rows(text, 100).rows]


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("1 = Miss/CriticalFail", ["1 = Miss/CriticalFail"]),
        ("10 = Critical Hit/ 5 Strikes", ["10 = Critical Hit/ 5 Strikes"]),
        ("3-4: 2 strikes", ["3-4 = 2 strikes"]),
        ("3:2", ["3 = 2"]),
        ("3:10", ["3 = 10"]),
        ("3–4 — 2 Strikes", ["3-4 = 2 Strikes"]),
        ("3–4—2 Strikes", ["3-4 = 2 Strikes"]),
        ("2 - 1 strike", ["2 = 1 strike"]),
        ("3 - 4 - 2 strikes", ["3-4 = 2 strikes"]),
        ("1-Miss", ["1 = Miss"]),
        ("3 to 4 = 2", ["3-4 = 2"]),
        ("3-4 2 strikes", ["3-4 = 2 strikes"]),
        ("1, 2 = miss", ["1 = miss", "2 = miss"]),
        ("Nat 20 = crit / 5", ["20 = crit / 5"]),
        ("10+ = crit", ["10 = crit"]),
        ("**7-9** = 4 strikes", ["7-9 = 4 strikes"]),
        ("- *7* = __four__ `strikes`", ["7 = four strikes"]),
        ("•5) x", ["5 = x"]),
        ("5\t\t3 strikes", ["5 = 3 strikes"]),
        ("| 5 | 3 strikes |", ["5 = 3 strikes"]),
        ("96-00 = x", ["96-100 = x"]),
        ("1 = 2*3 and 4*5, snake_case_name, -2 to hit", ["1 = 2*3 and 4*5, snake_case_name, -2 to hit"]),
        ("1 = **[2d6*10]** gold or [1d4]*[1d6]*2", ["1 = [2d6*10] gold or [1d4]*[1d6]*2"]),
        ("1-6 = Trip; fall prone at 10:30", ["1-6 = Trip; fall prone at 10:30"]),
    ],
)
def test_a_row(line, read):
    assert rows(line) == read
    assert rows(f"Title\n{line}") == read


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Roll table\n1 = Miss\n2 = 1 Strike\n3-4 = 2 Strikes", ["Roll table"]),
        ("```text\n1 = Miss\r\n\r\n2 = 1 Strike\n---\n3-4 = 2 Strikes\n```", []),
        ("| Roll | Does |\n|:--|--:|\n| 1 | Miss |\n| 2 | 1 Strike |\n| 3-4 | 2 Strikes |", ["Roll | Does"]),
        ("# Hits\n* 1: Miss\n* 2: 1 Strike\n* 3-4: 2 Strikes\nHave fun", ["Hits", "Have fun"]),
        ("Hits\n1 = Miss; 2 = 1 Strike\n3-4 = 2 Strikes", ["Hits"]),
        ("1 = Miss; 2: 1 Strike;3-4 - 2 Strikes;", []),
        ("1 Miss; 2 1 Strike; 3-4 2 Strikes", []),
        ("1 Miss 2 1 Strike 3-4 2 Strikes", []),
        ("1 = Miss, 2 = 1 Strike, 3-4 = 2 Strikes", []),
        ("Roll table 1 = Miss 2 = 1 Strike 3-4 = 2 Strikes", ["Roll table"]),
        ("Table 3: Hits 1: Miss 2: 1 Strike 3-4: 2 Strikes", ["Table 3: Hits"]),
        ("**Hits** - **1** = Miss - **2** = 1 Strike - **3-4** = 2 Strikes", ["Hits"]),
        ("• 1 — Miss • 2 — 1 Strike • 3–4 — 2 Strikes", []),
        ("1 - Miss 2 - 1 Strike 3-4 - 2 Strikes", []),
        ("1. Miss 2. 1 Strike 3-4. 2 Strikes", []),
        ("```1 = Miss 2 = 1 Strike 3-4 = 2 Strikes```", []),
        ("| Roll | Does | |---|---| | 1 | Miss | | 2 | 1 Strike | | 3-4 | 2 Strikes |", ["Roll | Does"]),
    ],
)
def test_a_whole_table(text, rest):
    assert read_rows(text, 100) == ((Row(1, 1, "Miss"), Row(2, 2, "1 Strike"), Row(3, 4, "2 Strikes")), "", (*rest,))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("1 = 0, 2 = 1, 3 to 4 = 2, 5, 6 = 3", ["1 = 0", "2 = 1", "3-4 = 2", "5 = 3", "6 = 3"]),
        ("- 1 = 0 - 2 = 1 - 3 = 2", ["1 = 0", "2 = 1", "3 = 2"]),
        ("1 = crit / 5 Nat 2 = DC 15: save", ["1 = crit / 5", "2 = DC 15: save"]),
        ("1 = Again: 1 = orc; 2 = elf\n2 = Rain", ["1 = Again: 1 = orc; 2 = elf", "2 = Rain"]),
        ("2d6\n4 or less = a\n5-9 = b\n10+ = c", ["2-4 = a", "5-9 = b", "10-12 = c"]),
        ("1-9 = a\n0 = b", ["1-9 = a", "10 = b"]),
    ],
)
def test_numbers_in_the_text_begin_no_row(text, read):
    assert rows(text) == read


@pytest.mark.parametrize(
    ("line", "dice", "ends"),
    [("2D6", "2d6", (2, 12)), ("d%", "d100", (1, 100)), ("d8 + d12", "d8+d12", (2, 20)), ("2d4-1", "2d4-1", (1, 7))],
)
def test_the_dice(line, dice, ends):
    assert read_rows(f"{line}\n1 = a", 9)[1:] == (dice, ())
    assert read_rows(f"Loot ({line}) 1 = a 2 = b", 9)[1:] == (dice, (f"Loot ({line})",))
    assert reach(dice) == ends


@pytest.mark.parametrize("text", ["a; b; c", "- a - b - c", "• a • b • c", "a\n\n- b\n**c**"])
def test_plain_lines(text):
    assert lines_of(text, 3) == ["a", "b", "c"]
    with pytest.raises(RuleError, match=r"at most 2 rows, and “.*c.*” is past"):
        lines_of(text, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 = a; 3-4 = b", "No row has 2, after “1 = a”"),
        ("2-4 = a", "No row has 1, before “2-4 = a”"),
        ("1-3 = a; 3-4 = b", "3 is in two rows: “1-3 = a” and “3-4 = b”"),
        ("1-5 = a", "“1-5 = a” cannot come up"),
        ("4-1 = a", "runs backwards"),
        ("1-2\ta\n3-Apr\tb", "“3-Apr | b” begins with a date"),
        ("words", "no rows"),
    ],
)
def test_refusals_name_the_row(text, cause):
    with pytest.raises(RuleError) as refusal:
        check_faces(read_rows(text, 9).rows, 1, 4)
    assert cause in str(refusal.value)
