"""Whatever the mix of traits: the boxes' bounds, the odds against every roll, and the forecast's fights."""

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cogs.boxes.board import drawn
from rules import Attack, RuleError
from rules.actions.hp import ChangeHealth
from rules.actions.powers import SetPower
from rules.core.action import Next
from rules.core.power import REACHES, USAGES
from rules.dnd4e.stats import CHARACTER_ROLES, FOE_ROLES, RANKS
from rules.systems.boxes.position import CHANGES, Position
from rules.validation import check_game
from tests.fuzz.fuzzing import runs
from tests.rules.systems.boxes.skirmish import BOXES, Skirmish


def some(*words):
    return st.lists(st.sampled_from(words), unique=True).map(", ".join)


NAMES = ("Ana", "Bryn", "Orc 1", "Orc 2")
names = st.sampled_from(NAMES)
stats = some("insubstantial", "resist fire", "resist cold", "vulnerable fire", "vulnerable cold", "regen 5", "boxes 3")
traits = st.tuples(
    st.sampled_from(USAGES),
    st.sampled_from(REACHES),
    some("fire", "cold", "static", "half on miss", "ongoing 5", "advantage", "vs will"),
).map(", ".join)
house_rules = st.fixed_dictionaries(
    {
        "initiative": st.sampled_from(["individual", "side"]),
        "damage_dice": st.sampled_from(["on", "off"]),
        "damage_multiples": st.sampled_from(["on", "off"]),
        "damage_threshold": st.sampled_from(["0", "3"]),
    }
)
attacks = st.builds(
    Attack,
    actor=names,
    target=st.lists(names, min_size=1, max_size=3, unique=True).map(", ".join),
    traits=traits,
    damage=st.sampled_from([None, "d4-3", "3d12 fire", "99"]),
    agreed=st.just(("close",)),
)
changes = st.sampled_from(["-½", "-99", "+99", "+0.5", "=99", "surge", "temp 1"])
actions = st.one_of(
    attacks,
    st.just(Next()),
    st.builds(ChangeHealth, who=names, change=changes, type=st.sampled_from([None, "fire", "cold"])),
    st.builds(Position, who=names, change=st.sampled_from(CHANGES)),
)


@st.composite
def tables(draw):
    table = Skirmish(Random(draw(st.integers(0, 999))), **draw(house_rules))
    for name in NAMES[:2]:
        table.character(name, role=draw(st.sampled_from(CHARACTER_ROLES)), stats=draw(stats))
    role, rank = draw(st.sampled_from(FOE_ROLES)), draw(st.sampled_from(RANKS))
    return table.foe(count=2, role=role, rank=rank, stats=draw(stats))


@runs(40)
@given(tables(), st.lists(actions, min_size=10, max_size=25))
def test_boxes_stay_within_their_bounds(table, played):
    table.start()
    sizes = {name: table[name].health.maximum for name in NAMES}
    for action in played:
        before = table.game
        with suppress(RuleError):
            table.do(action)
        check_game(table.game)
        for name, halves in sizes.items():
            health = table[name].health
            assert type(health.lost) is int
            assert 0 <= health.lost <= health.maximum == halves
            assert health.temporary >= 0
            drawing = drawn(health).replace("|", "")
            assert (2 * len(drawing), 2 * drawing.count("X") + drawing.count("/")) == (halves, health.lost)
            if isinstance(action, Attack) and "regen" not in table[name].sheet.stats:
                assert health.lost >= before.combatants[table[name].id].health.lost


@runs(40)
@given(tables(), traits, st.sampled_from([None, "d4", "3xd4+1"]), st.integers(-15, 15))
def test_the_odds_are_those_of_every_possible_roll(table, typed, damage, bonus):
    table.do(SetPower(name="Jab", actor="Ana", traits=typed, damage=damage, bonus=bonus))
    start, ana = table.game, table["Ana"]
    odds = BOXES.odds(start, [(ana, ana.sheet.powers[0])], table["Orc 1"])

    class Faces:
        def randrange(self, sides):
            return faces[sides == 4]

    dealt, verdicts = Counter(), Counter()
    for faces in product(range(20), range(4)):  # noqa: B007
        table.game, table.random = start, Faces()
        dealt[2 * table.attack(target="Orc 1", power="Jab")[0]] += 1 / 80
        verdicts.update(miss=not table.attacked.swings[0].hit, crit=table.attacked.swings[0].critical)
    assert {halves: chance for halves, chance in odds.points.items() if chance} == pytest.approx(dict(dealt))
    assert (odds.miss, odds.crit) == (verdicts["miss"] / 80, verdicts["crit"] / 80)


def test_the_odds_of_a_strikers_daily():
    table = Skirmish().character(role="striker").do(SetPower(name="Jab", actor="Ana", traits="daily, half on miss"))
    odds = BOXES.odds(table.game, [(table["Ana"], table["Ana"].sheet.powers[0])], table.foe()["Orc"])
    assert (odds.miss, odds.crit) == (0.4, 0.05)
    assert odds.points.mean / 2 == pytest.approx(0.4 * 0.5 + 0.55 * 4 + 0.05 * 5)
