"""An amount of health by hand means what its words say, in the unit that the form names."""

import pytest


async def seat(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set", name="Mira", hp=40)
    await table.gm("foe add", name="Ogre", rank="elite")
    await table.gm("fight start")
    await table.gm.press("GM")


async def health(table, name="Mira"):
    return (await table.combatant(name)).health


def amount_field(form):
    label = form.result.modal["components"][-1]
    return label["label"], label["component"]["placeholder"]


@pytest.mark.parametrize(
    "amount",
    ["5 temp", "+5 temp", "5 temp hp", "5 Temporary Hit Points", "5thp", "5 hp (temp)", "temp 5", "temp hp: 5"],
)
async def test_temporary_points_however_they_are_written(table, amount):
    await seat(table, "strikes")
    await table.gm("hp", who="Mira", change="-10")
    await table.gm.submit(await table.gm.press("Heal"), who="Mira", amount=amount)
    assert ((await health(table)).lost, (await health(table)).temporary) == (10, 5)
    await table.ana("hp", change="temp 0")
    await table.ana("hp", change=amount)
    assert ((await health(table)).lost, (await health(table)).temporary) == (10, 5)


async def test_surges_are_counted_and_a_label_is_not_temporary(table):
    await seat(table, "strikes")
    await table.ana("hp", change="-30 tempest")
    await table.gm.submit(await table.gm.press("Heal"), who="Mira", amount="2 surges")
    assert ((await health(table)).lost, (await table.combatant("Mira")).surges_spent) == (10, 2)


@pytest.mark.parametrize(
    ("system", "change"),
    [("strikes", "-5 temp"), ("strikes", "=5 temp"), ("strikes", "-2 hits"), ("skill", "-7 hp"), ("boxes", "-7 HP")],
)
async def test_an_amount_in_another_unit_is_refused(table, system, change):
    await seat(table, system)
    before = await table.game()
    assert not (await table.ana("hp", change=change)).public
    assert await table.game() == before


@pytest.mark.parametrize(
    ("system", "change", "shown"),
    [("skill", "10 temp hp", "+2 temp"), ("skill", "temp 3 hits", "+3 temp"), ("boxes", "10 temp hp", "+1 temp")],
)
async def test_temporary_points_are_converted_from_the_unit_that_they_name(table, system, change, shown):
    await seat(table, system)
    assert shown in (await table.ana("hp", change=change)).public


@pytest.mark.parametrize(("system", "unit"), [("strikes", "HP"), ("boxes", "boxes"), ("skill", "hits")])
async def test_the_gms_forms_name_their_unit_and_their_examples_suit_it(table, system, unit):
    await seat(table, system)
    assert amount_field(await table.gm.press("Heal"))[0] == f"How many {unit}"
    label, examples = amount_field(await table.gm.press("Damage"))
    assert label == f"How many {unit}"
    for example in examples.replace(" or ", ",").split(","):
        if example.strip():
            await table.gm.submit(await table.gm.press("Damage"), who="Mira", amount=example)
            assert (await health(table)).lost and not (await health(table)).bloodied
            await table.gm("undo")


async def test_a_form_in_hits_comes_back_once_health_is_in_hit_points(table):
    await seat(table, "skill")
    form = await table.gm.press("Damage")
    await table.gm("fight end")
    refusal = await table.gm.submit(form, who="Mira", amount="2")
    assert not (await health(table)).lost
    again = await table.gm.press("Back to the form", on=refusal)
    assert (amount_field(again)[0], again.form["amount"]) == ("How many HP", "2")
