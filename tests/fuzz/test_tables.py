"""Any text is read as a sound table or refused, and none hangs the reader."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.files.random_table import read_table, read_table_file, written
from bot.store import codec
from rules.core.library import Library
from rules.core.random_table import RandomTable
from rules.core.rows import read_rows
from rules.core.table_rolls import draw
from rules.dice import Dice
from tests.fuzz.fuzzing import attempt, runs, soup

WORDS = ["1", "2", "3", "00", "-", " - ", " = ", ": ", ". ", "; ", ",", "\t", "\n", "|", "**", "*", "_", "```", "+"]
WORDS += ["d4", "2d6", "[", "]", "[d6!]", "[Loot]", "nat ", " to ", " or less", "Orc", "Result", "3-Apr", '"', "# "]
NUMBERED = st.lists(soup(*WORDS), max_size=4).map(lambda rows: "\n".join(f"{n} = {r}" for n, r in enumerate(rows, 1)))
TEXTS = NUMBERED | soup(*WORDS, most=30)


def check(read):
    if read:
        table = read.table
        assert codec.decode("table", RandomTable, codec.encode("table", RandomTable, table)) == table
        attempt(draw, table, Library.of([table]), Dice(Random(0)))
        attempt(read_table, "Loot", written(table))


@runs(200)
@given(TEXTS)
def test_any_text(text):
    if posted := attempt(read_rows, text, 100):
        assert all(row.low <= row.high for row in posted.rows)
    check(attempt(read_table, "Loot", text))
    check(attempt(read_table_file, "Loot", text.encode(errors="replace"), "a.csv"))


@pytest.mark.parametrize("start", ["", "1 = ", "a\n1 = "])
@pytest.mark.parametrize(
    "piece", ["1", "1,", "1 , ", "1-1 / ", "1 = ", "-", "- ", "*a ", " _a", "[", "[1d", "(d1+", ";"]
)
def test_one_piece_repeated_to_the_limit(start, piece):
    text = (start + piece * 10_000)[:9_990]
    attempt(read_rows, text, 100)
    check(attempt(read_table, "Loot", text))
    check(attempt(read_table_file, "Loot", text.encode(), "a.csv"))
