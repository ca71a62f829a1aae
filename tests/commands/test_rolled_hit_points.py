async def test_each_foe_rolls_its_own_and_only_the_gm_sees_the_dice(table):
    seen = await table.gm("foe add", name="Orc", count=12, hp_dice="2d8+2")
    points = [foe.health.maximum for foe in (await table.game()).foes]
    assert len(set(points)) > 3 and all(4 <= one <= 18 for one in points)
    assert f"Orc 12: {points[-1]} ([" in seen.private and "2d8" not in seen.public
    assert "d8" not in await table.ana("luck")
    (log,) = (await (await table.ana("log")).files()).values()
    assert b"Orc" in log and b"d8" not in log


async def test_the_dice_are_remembered_and_the_points_are_not(table):
    await table.gm("foe add", name="Orc", hp_dice="100d100")
    await table.gm("foe edit", name="Orc", level=2)
    await table.gm("encounter add", name="Den", foe="Orc", count=2)
    await table.gm("encounter start", name="Den")
    assert len({foe.health.maximum for foe in (await table.game()).foes}) == 3


async def test_a_number_takes_the_place_of_the_dice(table):
    await table.gm("foe save", name="Orc", hp_dice="1d20-19")
    await table.gm("foe add", name="Orc")
    await table.gm("foe add", name="Orc", hp=30)
    assert [foe.health.maximum for foe in (await table.game()).foes] == [1, 30]
    assert "either a number or dice" in await table.gm("foe add", name="Imp", hp=3, hp_dice="d6")


async def test_the_form_takes_dice_for_hit_points(table):
    form = await table.gm.press("Add foes", await table.gm("game start"))
    await table.gm.submit(form, name="Orc", hp="1d1+4")
    assert (await table.combatant("Orc")).health.maximum == 5


async def test_an_encounter_of_them_can_be_forecast(table):
    await table.gm("foe save", name="Orc", hp_dice="2d8+2")
    await table.gm("encounter add", name="Den", foe="Orc")
    await table.ana("char set", hp=20)
    assert "against 1 foe" in await table.gm("forecast", encounter="Den")
