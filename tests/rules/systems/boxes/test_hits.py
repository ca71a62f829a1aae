import pytest

from rules import RuleError
from rules.actions.effects import AddEffect
from tests.rules.systems.boxes.skirmish import Skirmish

# At level 1, attack +6 meets AC 15 on a 9.
HIT, MISS = "9", "8"


@pytest.mark.parametrize(
    ("role", "traits", "target", "rolled", "hits"),
    [
        (None, None, None, HIT, 1),
        (None, "encounter", None, HIT, 2),
        (None, "daily", None, HIT, 3),
        (None, "daily", None, MISS, 0),
        ("striker", "melee, daily", None, HIT, 4),
        ("leader", "encounter", None, "20", 3),
        (None, "fire", "resist fire", HIT, 0),
        (None, "radiant, encounter", "insubstantial, vulnerable radiant", HIT, 1.5),
        (None, "daily, half on miss", None, MISS, 0.5),
        ("striker", "ranged", None, HIT, 2),
        ("striker", "area", None, HIT, 1),
        ("striker", "close", None, "20", 2),
        (None, "cold", "resist fire, vulnerable radiant", HIT, 1),
        (None, "fire, cold", "vulnerable fire, vulnerable cold", HIT, 2),
        (None, "fire, cold", "vulnerable fire, resist cold", HIT, 1),
        (None, "fire", "vulnerable fire", MISS, 0),
        ("striker", "daily, fire", "insubstantial, resist fire", "20", 2),
        ("striker", "daily, static", None, None, 0.5),
        ("striker", "daily, half on miss", "insubstantial", MISS, 0.5),
        (None, "static, fire", "vulnerable fire", None, 1.5),
        (None, "static, fire", "vulnerable fire, insubstantial", None, 1),
        (None, "static, fire", "resist fire, insubstantial", None, 0),
        (None, None, "ac 2", "1", 0),
        (None, None, "ac 27", "20", 1),
        (None, None, "ac 26", "20", 2),
        (None, "vs will", "ac 30, will 14", MISS, 1),
        (None, "vs reflex", "ac 2", "6", 0),
        (None, "advantage", None, "7", 1),
    ],
)
def test_hits_on_one_target(role, traits, target, rolled, hits):
    table = Skirmish().character(role=role).foe(stats=target)
    assert table.attack(rolled, traits=traits) == [hits]
    assert table.ticked("Orc") == hits


@pytest.mark.parametrize(
    ("role", "traits", "rolled", "hits"),
    [
        (None, "encounter", "9 9", [1, 1]),
        (None, "daily", "9 8 20", [1, 0, 2]),
        (None, "daily", "9 9", [1, 1]),
        ("striker", "encounter, ranged", "9 9", [2, 2]),
        ("striker", "area", "11 11", [1, 1]),
        ("striker", "area", "10 11", [0, 1]),
        (None, "close", "11 10", [1, 0]),
        (None, "daily, area, half on miss", "11 10 11", [1, 0.5, 1]),
        ("controller", "area", "9 8", [1, 0]),
        ("controller", "close, encounter", "9 9", [1, 1]),
    ],
)
def test_a_split_rolls_for_each_target_in_the_order_named(role, traits, rolled, hits):
    table = Skirmish().character(role=role).foe(count=3)
    named = ["Orc 3", "Orc 1", "Orc 2"][: len(hits)]
    assert table.attack(rolled, ", ".join(named), traits=traits) == hits
    assert [table.ticked(name) for name in named] == hits


@pytest.mark.parametrize(
    ("traits", "most"),
    [("melee", 1), ("ranged", 1), ("area", 2), ("close", 2), ("encounter, area", 2), ("encounter", 2), ("daily", 3)],
)
def test_too_many_targets_are_refused_with_the_number_allowed(traits, most):
    table = Skirmish().character(role="controller").foe(count=4)
    with pytest.raises(RuleError, match=f"at most {most} target"):
        table.attack(target=", ".join(f"Orc {n + 1}" for n in range(most + 1)), traits=traits)


@pytest.mark.parametrize(("role", "hits"), [("controller", [1, 1]), ("artillery", [0, 0])])
def test_a_monster_controller_escapes_the_penalty(role, hits):
    table = Skirmish().character().character("Bryn").foe(role=role)
    assert table.attack("9 9", "Ana, Bryn", "Orc", traits="area") == hits


def test_a_minion_is_never_hurt_by_a_miss():
    table = Skirmish().character().foe(rank="minion", stats="vulnerable fire")
    assert table.attack(MISS, traits="daily, half on miss, fire") == [0]
    assert table.attack(traits="static") == [1]


def test_combat_advantage_counts_once():
    table = Skirmish().character().foe().do(AddEffect(who="Orc", name="dazed"))
    assert table.attack("7") == [1]
    assert table.attack("6", traits="advantage") == [0]


@pytest.mark.parametrize(
    ("settings", "damage", "hits"),
    [
        ({}, 6, 0.5),
        ({}, 7, 1),
        ({}, 12, 1),
        ({}, 13, 2),
        ({}, 18, 2),
        ({}, 19, 3),
        ({"damage_multiples": "off"}, 19, 1),
        ({"damage_threshold": "5"}, 8, 0.5),
        ({"damage_threshold": "5"}, 17, 2),
    ],
)
def test_damage_dice_at_level_three(settings, damage, hits):
    table = Skirmish(damage_dice="on", **settings).character(level=3).foe(level=1)
    assert table.attack(f"15 {damage}", damage="d20", traits="daily") == [hits]


@pytest.mark.parametrize(
    ("options", "rolled", "hits"),
    [
        ({"damage": "d20"}, "20 7", [3]),
        ({"damage": "d20"}, "20 6", [2.5]),
        ({"damage": "d20 fire"}, "15 7", [3]),
        ({"damage": "d4-9"}, "15 1", [1.5]),
        ({"damage": "d20"}, "2", [0]),
        ({"damage": "d20", "traits": "static"}, None, [0.5]),
        ({"traits": "daily"}, "15", [4]),
        ({"damage": "d20", "traits": "daily", "target": "Orc, Imp"}, "15 19 15 6", [2, 1.5]),
    ],
)
def test_damage_dice_for_a_striker(options, rolled, hits):
    table = Skirmish(damage_dice="on").character(level=3, role="striker").foe(stats="vulnerable fire").foe("Imp")
    assert table.attack(rolled, **options) == hits


def test_damage_is_not_rolled_by_default_but_its_type_counts():
    table = Skirmish().character().foe(stats="vulnerable fire")
    assert table.attack(HIT, damage="9d12 fire") == [2]
    assert len(table.outcome.dice) == 1
