from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.dnd4e.attacks import damage_types_of, defence_of
from rules.dnd4e.stats import ABILITIES, stat
from rules.errors import RuleError
from rules.systems import ANY_SYSTEM


@pytest.mark.parametrize(
    "text",
    [
        "ac 17, fortitude 12, attack +6, dex -1, class_hp 6, resist fire, leader",
        "LEADER,Resist Fire , AC:17;fort=12,, attack 6, Dexterity −1, class hp 6,",
        "ac17 fort 12 attack+6 dex-1 class-hp 6 resist: fire leader",
        "17 AC, 12 fort, +6 attack, -1 dex, class_hp: 6, resists fire, leader",
    ],
)
def test_stats_as_people_type_them(text):
    stats = {"ac": 17, "fortitude": 12, "attack": 6, "dex": -1, "class_hp": 6}
    assert ANY_SYSTEM.with_stats(Sheet(), text) == Sheet(stats=stats, tags=("leader", "resist fire"))


def test_no_removes_a_stat():
    assert ANY_SYSTEM.with_stats(ANY_SYSTEM.with_stats(Sheet(), "hidden, ac 20"), "no hidden, no AC") == Sheet()


def test_missing_numbers_default_by_level():
    assert [stat(Sheet(level=3), name) for name in ("ac", "will", "attack", "stealth")] == [17, 15, 8, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ac", "needs a whole number"),
        ("ac 1.5", "needs a whole number"),
        ("ac 17, ac 18", "twice"),
        ("leader 5", "takes no number"),
        ("resist fier", "Did you mean fire?"),
        ("boxes 0", "from 1"),
        ("17", "does not know"),
    ],
)
def test_unclear_stats_name_the_cause(text, cause):
    with pytest.raises(RuleError) as refusal:
        ANY_SYSTEM.with_stats(Sheet(), text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["daily, ranged, vs reflex, wis, 2[W], ongoing 5, fire", "FIRE ongoing:5 2w Wisdom vs. Ref ranged Daily"]
)
def test_traits_as_people_type_them(text):
    power = Power(traits=ANY_SYSTEM.with_traits({}, text))
    assert (power.usage, power.reach, defence_of(power), power.one_of(ABILITIES)) == (
        "daily",
        "ranged",
        "reflex",
        "wis",
    )
    assert (power.number("[w]"), power.number("ongoing"), damage_types_of(power)) == (2, 5, [("fire",)])


def test_typed_traits_displace_their_rivals():
    assert tuple(
        ANY_SYSTEM.written(
            ANY_SYSTEM.with_traits({"at-will": 0, "ongoing": 5, "fire": 0}, "daily, ongoing 10, no fire")
        )
    ) == (
        "daily",
        "ongoing 10",
    )
    with pytest.raises(RuleError, match="both melee and ranged"):
        ANY_SYSTEM.with_traits({}, "melee, ranged")


def noise(vocabulary):
    words = st.sampled_from([*vocabulary.plain, *vocabulary.numbered, "no", ",", ":", "-", "+", "5", "9" * 30, "[W]"])
    return st.lists(words | st.text(max_size=4), max_size=8).map(" ".join)


@given(noise(ANY_SYSTEM.stats))
def test_any_stats_are_read_or_refused(text):
    with suppress(RuleError):
        sheet = ANY_SYSTEM.with_stats(Sheet(), text)
        assert all(ANY_SYSTEM.stats.word(name).bounds for name in sheet.stats)
        assert set(sheet.tags) <= set(ANY_SYSTEM.stats.plain)


@given(noise(ANY_SYSTEM.traits))
def test_any_traits_are_refused_or_read_back_the_same(text):
    try:
        traits = ANY_SYSTEM.with_traits({}, text)
    except RuleError:
        return
    assert ANY_SYSTEM.with_traits({}, ", ".join(ANY_SYSTEM.written(traits))) == traits
