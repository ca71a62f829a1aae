import pytest

from rules.actions.effects import AddEffect
from rules.actions.game import ChangeSetting
from rules.actions.powers import SetPower
from rules.actions.surprise import Surprise
from rules.systems.skill.dc import outcome
from tests.rules.systems.skill.fight import Fight

ANA = (
    "str +3, dex +1, wis +4, int +2, item +2, attack +7, initiative +5, stealth +6, bluff +3, athletics +8, "
    "ac 17, fortitude 15, reflex 13, will 16"
)
OGRE = "ac 21, fortitude 22, reflex 23, will 24, perception +7, insight +5, athletics +9, stealth +1, bluff +2"


def check(level=1, then=(), face=10, **declared):
    fight = Fight().character("Ana", level=level, stats=ANA).foe("Ogre", level=4, stats=OGRE).foe("Wyrm", level=7)
    fight.start().do(
        SetPower(actor="Ana", name="Jab"), SetPower(actor="Ana", name="Prayer", traits="wis, vs will"), *then
    )
    fight.declare("Ana", **declared)
    return fight.play(face)[0]


@pytest.mark.parametrize(
    ("declared", "adds"),
    [
        ({"power": "Prayer", "target": "Ogre", "stat": "STR", "traits": "advantage"}, 3 + 2 + 2),
        ({"kind": "move", "skill": "stealth", "stat": "WIS"}, 9),
        ({"power": "Prayer", "target": "Ogre"}, 4 + 2),
        ({"power": "Prayer", "target": "Ogre", "level": 5}, 4 + 2 + 2),
        ({"kind": "attack", "target": "Ogre", "level": 5}, 7),
        ({"kind": "attack", "target": "Ogre", "traits": "trained, advantage", "bonus": -1}, 7 + 2 + 2 - 1),
        ({"kind": "affect", "target": "Ogre", "skill": "bluff"}, 3),
        ({"kind": "affect", "target": "Ogre", "skill": "bluff", "stat": "intelligence"}, 3 + 2),
        ({"kind": "move", "skill": "stealth", "stat": "dex"}, 6),
        ({"kind": "move", "skill": "acrobatics", "stat": "wis"}, 4),
        ({"kind": "move", "stat": "str"}, 3),
        ({"kind": "defend"}, 17 - 10),
        ({"kind": "defend", "stat": "wis"}, 17 - 10 - 2 + 4),
        ({"defence": "reflex", "stat": "str"}, 13 - 10 - 2 + 3),
        ({"defence": "fort", "stat": "dex"}, 15 - 10 - 3 + 1),
        ({"defence": "will", "stat": "cha"}, 16 - 10 - 4),
        ({}, 5),
        ({"stat": "str"}, 5 - 1 + 3),
        ({"traits": "trained"}, 5 + 2),
    ],
)
def test_the_modifier(declared, adds):
    assert check(**declared).roll.total == 10 + adds


@pytest.mark.parametrize(
    ("then", "traits", "adds"),
    [
        (Surprise(surprised="foes"), None, 2),
        (Surprise(surprised="foes"), "advantage", 2),
        *[(AddEffect(who="Ogre", name=name), None, 2) for name in ("dazed", "stunned", "blinded", "prone")],
        (AddEffect(who="Ogre", name="prone"), "ranged", 0),
        (AddEffect(who="Ogre", name="slowed"), None, 0),
    ],
)
def test_advantage_is_seen_and_counts_once(then, traits, adds):
    assert check(then=[then], kind="attack", target="Ogre", traits=traits).roll.total == 10 + 7 + adds


@pytest.mark.parametrize(
    ("declared", "kind", "needed"),
    [
        ({"damage": "d8", "target": "Ogre"}, "attack", 21),
        ({"power": "Prayer", "target": "Ogre"}, "attack", 24),
        ({"power": "Prayer", "target": "Ogre", "vs": "fortitude"}, "attack", 22),
        ({"power": "Prayer", "target": "Ogre", "vs": "Ref"}, "attack", 23),
        ({"power": "Prayer", "target": "Ogre", "vs": "AC"}, "attack", 21),
        ({"skill": "bluff", "target": "Ogre"}, "affect", 24),
        ({"skill": "athletics", "target": "Ogre", "vs": "contest"}, "affect", 19),
        ({"skill": "stealth", "target": "Ogre", "vs": "contest"}, "affect", 17),
        ({"skill": "bluff", "target": "Ogre", "vs": "contest"}, "affect", 15),
        ({"target": "Ogre"}, "other", 12),
        ({"skill": "athletics"}, "move", 14),
    ],
)
def test_the_kind_and_the_dc(declared, kind, needed):
    made = check(**declared)
    assert (made.declaration.kind, made.dc.number) == (kind, needed)


def test_the_opposition_is_the_party_for_a_foe_and_when_there_is_none():
    fight = Fight().character("Ana", level=10).foe("Rat", stats="hidden").start()
    fight.declare("Ana")
    fight.declare("Rat")
    assert [made.dc.level for made in fight.play("9 3")] == [10, 10]


@pytest.mark.parametrize(
    ("total", "expected"),
    {
        7: "large failure",
        8: "marginal failure",
        13: "marginal failure",
        14: "marginal success",
        18: "marginal success",
        19: "stunning success",
    }.items(),
)
def test_the_four_outcomes(total, expected):
    made = check(face=total - 5)
    assert outcome(made.roll.total, made.dc.table) == expected


def test_the_other_difficulty_table():
    assert check(then=[ChangeSetting(name="dcs", value="essentials")]).dc.table == (11, 16, 23)


@pytest.mark.parametrize(
    ("face", "bonus", "verdict"),
    [(14, 0, "hit"), (13, 0, "miss"), (1, 50, "miss"), (20, 0, "critical"), (20, -6, "critical"), (20, -7, "hit")],
)
def test_an_attack_roll(face, bonus, verdict):
    assert check(kind="attack", target="Ogre", face=face, bonus=bonus).verdict == verdict
