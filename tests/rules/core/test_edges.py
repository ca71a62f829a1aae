"""Rules that every system shares, where two of them meet."""

import pytest

from rules import apply
from rules.actions.foes import EditFoe
from rules.core.action import Question
from rules.core.library import Foe, Library
from rules.core.sheet import Sheet
from tests.rules.analysis.games import GM, after, game_of

ANA, BO, IMP = {"name": "Ana"}, {"name": "Bo"}, {"name": "Imp", "hp": 5}
AS_ANA = {"as": "Ana"}


def test_renaming_a_foe_asks_before_it_replaces_a_remembered_one():
    game, rename = game_of(foes=[IMP]), EditFoe(name="Imp", rename="dragon")
    library = Library.of([Foe("Dragon", Sheet(hp=200), from_play=True)])
    assert "dragon" in [lookup.name for lookup in rename.recalls()]
    with pytest.raises(Question, match="Dragon is remembered with another sheet") as asked:
        apply(game, rename, GM, library=library)
    assert apply(game, asked.value.choices[0].request, GM, library=library).kept.foes["dragon"].sheet.hp == 5
    assert apply(game, rename, GM, library=Library.of([Foe("Dragon", Sheet(hp=5), True)])).game.foes[0].name == "dragon"


@pytest.mark.parametrize("change", ["-2 fire", "-2 (fire)", "-2 Fire, ongoing", "-2 fire!"])
def test_a_damage_type_is_read_through_punctuation(change):
    game = game_of(foes=[{"name": "Imp", "stats": "resist fire"}], system="boxes")
    assert after(game, "hp", who="Imp", change=change).foes[0].health.lost == 2  # half boxes


@pytest.mark.parametrize(
    ("until", "whose"),
    [
        ("until the end of your next turn", "Ana"),
        ("end of the Imp's next turn", "Imp"),
        ("end of the Duke's turn", "The Duke"),
        ("the Duke's turn", "The Duke"),
        ("end of Duke's turn", "Duke"),
        ("until the end of the next turn", "Bo"),
        ("the next turn", "Bo"),
    ],
)
def test_durations_as_the_books_write_them(until, whose):
    game = after(game_of(ANA, BO, foes=[IMP, {"name": "Duke"}, {"name": "The Duke"}]), "fight start", rolled="20 1")
    (effect,) = after(game, "effect add", who="Bo", name="dazed", until=until).party[1].effects
    assert game.combatants[effect.whose].name == whose


def test_a_spent_power_follows_a_change_of_its_usage():
    game = after(game_of(ANA, foes=[IMP], system="boxes"), "power set", name="Bolt", traits="encounter", **AS_ANA)
    game = after(game, "attack", power="Bolt", **AS_ANA)
    assert after(game, "power set", name="Bolt", traits="daily", **AS_ANA).party[0].spent == {"Bolt": "daily"}
    assert not after(game, "power set", name="Bolt", traits="at-will", **AS_ANA).party[0].spent


def test_whoever_acted_before_the_partys_turn_was_not_about_to_act():
    game = after(game_of(ANA, BO, foes=[{"name": "Imp"}]), "fight start", rolled="1 20")
    assert [one.name for one in after(after(game, "attack", **AS_ANA), "fight end").party] == ["Bo", "Ana"]


def test_meters_are_won_once_those_who_remain_have_filled_theirs():
    game = after(game_of(ANA, BO), "challenge start", kind="meters")
    game = after(game, "challenge check", hits=6, rolled="19", **AS_ANA)
    assert game.challenge and after(game, "char away", name="Bo").challenge is None
