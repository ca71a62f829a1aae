"""A condition that is typed as part of some damage."""

import pytest

from rules.core.damage import read_damage
from rules.systems import ANY_SYSTEM, SYSTEMS


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        *[(f"1d8+1 {words}", "power's effect") for words in ("and dazed", "cold, slowed", "plus ongoing 5 fire")],
        ("1d8 damage, and the target is knocked prone", "power's effect"),
        ("1d8 and push 2", "traits"),
    ],
)
async def test_it_is_not_saved(table, damage, told):
    await table.gm("game start")
    assert (await table.ana("power set", name="Jab", damage=damage)).refused(told)
    assert (await table.ana("char set", damage=damage)).refused(told)
    assert (await table.gm("foe add", name="Hob", damage=damage)).refused(told)


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_attack_says_what_gives_it(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Hob", hp=300)
    await table.gm("fight start")
    assert "power's effect" in await table.ana("attack", target="Hob", damage="1d8 and dazed", traits="ranged")


@pytest.mark.parametrize("label", ["vs prone", "stun baton", "hunter's mark", "if dazed", "# dazed", "fire and cold"])
def test_other_labels_get_no_word(label):
    assert ANY_SYSTEM.unplayed(f"d8 {label}", read_damage(f"d8 {label}")) == ""


def test_stored_damage_keeps_its_label():
    damage = read_damage("1d8+1 and dazed")
    assert (str(damage), damage.expression.maximum().total) == ("1d8+1 and dazed", 9)
