"""Reading a roll table as people write it."""

from hypothesis import given
from hypothesis import strategies as st
from pytest import mark, raises

from rules import RuleError
from rules.systems.strikes.roll_table import Entry, read_roll_table, write_roll_table
from tests.fuzz.fuzzing import attempt, runs, soup

PUBLISHED = "0 1 2 2 3 3 4 4 4 5"
ENTRIES = st.one_of(
    st.just(Entry()), st.just(Entry(fumble=True)), st.builds(Entry, st.integers(1, 20), critical=st.booleans())
)


@mark.parametrize(
    "text",
    [
        "1 = Miss/CriticalFail\n2 = 1 Strike\n3-4 = 2 Strikes\n5-6 = 3 Strikes\n"
        "7-9 = 4 Strikes\n10 = Critical Hit/ 5 Strikes",
        "**The new table**\n\n- **1**: FUMBLE\n- **2**: one strike\n• 3–4: Two Strikes\n* 5 — 6 = 3\n"
        "7 to 9: 4 hits\n10: crit, 5",
        "1: a critical fail; 2: hit; 3-4: 2 strikes; 5-6: 3x; 7-9: 4 strikes; "
        "10: five strikes, and the first is critical;",
        "Roll\tResult\n10\tCRIT! (5 strikes)\n7-9\t4\n5-6\t3\n3-4\t2\n2\t1\n1\tcritical miss 💥",
        "d10\r\n1 - critical failure\r\n2 - 1 strike\r\n3-4 - 2 strikes\r\n5-6 - 3 strikes\r\n"
        "7-9 - 4 strikes\r\n10 - crit - 5 strikes",
        "🎲 1 = fumble\n2 = 1 strike\n3-4 = ~~1~~ 2 strikes\n5-6 = 3\nRoll 7-9: 4\nOn a 10: crit / 5 strikes",
        "Nat 1 fumbles\n2 one strike\n3-4 two\n5-6 three\n7-9 four\n10 crit for five strikes",
        "0,1,2,2,3,3,4,4,4,5",
    ],
)
def test_the_published_table_as_people_write_it(text):
    assert write_roll_table(read_roll_table(text)[0]) == PUBLISHED


@mark.parametrize(
    ("text", "cause"),
    [
        ("d12\n1 = miss\n2-10 = 1 strike", "no row has 11"),
        ("2d6\n2-6 = miss\n7-12 = 1 strike", "one die"),
        ("2-6 = 1 strike", "No row has 1"),
        ("1 = miss", "No row has 2"),
        ("1 = miss; 2 = miss / 2 strikes", "Cannot tell"),
        ("1 = miss; 2 = 2-3 strikes", "Cannot read"),
        ("1 = miss; 2 = +1 strike", "Cannot read"),
        ("1 = miss; 2 = 1d4 strikes", "Cannot read"),
        ("1 = miss; 2 = 5 critical strikes", "Cannot read"),
        ("1 = miss; 2 = no crit, 2 strikes", "Cannot read"),
        ("1 = miss; 2 = crit x3", "multiplier"),
        ("1-14 = miss; 15+ = 2 strikes", "how far the die goes"),
        ("1 = miss\n2-9 = 1 strike\nRoll a 10 to crit for 4 strikes", "looks like the last row"),
        ("1 = miss; 2 = 1.5 strikes", "Cannot tell"),
        ("miss\nhit", "rows such as"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with raises(RuleError, match=cause):
        read_roll_table(text)


@given(st.lists(ENTRIES, min_size=2, max_size=100))
def test_any_table_reads_back_as_it_is_stored(entries):
    assert read_roll_table(write_roll_table(tuple(entries))) == (tuple(entries), ())


@runs(300)
@given(soup("1 = miss;", "2-6 = ", "strikes", "crit", "fail", "\n", ";", "=", "-", "d6", "/", "**", "00", most=24))
def test_any_text_is_read_whole_or_refused(text):
    if read := attempt(read_roll_table, text):
        assert 2 <= len(read[0]) <= 100
        assert read_roll_table(write_roll_table(read[0]))[0] == read[0]
