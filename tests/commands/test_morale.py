import pytest

from tests.table import STALE


@pytest.fixture
async def warband(table):
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30)
    await table.gm("foe add", name="Boss", hp=20, stats="leader, will 15")
    await table.gm("foe add", name="Goblin", count=2, hp=10, stats="will 11")
    await table.gm("fight start", rolled="15 3")
    return table


async def stage(table, scene):
    """`Boss =0; Ana dazed` sets health, or adds an effect."""
    for step in scene.split("; "):
        who, _, what = step.rpartition(" ")
        await (table.gm("hp", who=who, change=what) if "=" in what else table.gm("effect add", who=who, name=what))


@pytest.mark.parametrize(("die", "result"), [(6, "breaks: 7 against DC 11"), (10, "holds: 11 against DC 11")])
async def test_the_worked_example(warband, die, result):
    await stage(warband, "Boss =0; Goblin 1 =5; Goblin 2 =5")
    seen = await warband.gm("morale", rolled=str(die))
    assert seen.private.startswith(f"Morale {result}")
    assert "Easy DC at level 1: 5\nleader down: +4\nhalf the foes bloodied: +2" in seen.private
    assert not seen.public


@pytest.mark.parametrize(
    ("scene", "dc"),
    [
        ("Boss =11", 5),
        ("Boss =10", 7),
        ("Boss Stunned", 7),
        ("Boss =10; Boss blinded", 9),
        ("Boss dazed", 5),
        ("Boss dazed; Boss immobilized", 7),
        ("Boss screwed; Boss =0", 9),
        ("Goblin 1 =5; Goblin 2 =0", 7),
        ("Goblin 1 =0; Goblin 2 =0", 9),
        ("Goblin 1 screwed; Goblin 2 screwed", 7),
        ("Goblin 1 screwed; Goblin 2 screwed; Goblin 2 =0", 5),
        ("Ana =15; Ana stunned", 3),
        ("Ana stunned; Bryn =1", 1),
        ("Ana stunned; Ana =0; Bryn =0", -3),
    ],
)
async def test_the_dc_is_read_off_the_fight(warband, scene, dc):
    await stage(warband, scene)
    assert f"against DC {dc}\n" in await warband.gm("morale")


async def test_the_standing_leader_rolls_even_with_a_worse_will(warband):
    await warband.gm("foe edit", name="Goblin 2", stats="will 19")
    assert "4 + Will 15 (Boss) - 10 = 9" in await warband.gm("morale", rolled="4")
    await stage(warband, "Boss =0")
    assert "4 + Will 19 (Goblin 2) - 10 = 13" in await warband.gm("morale", rolled="4")


async def test_the_hidden_are_not_counted(warband):
    await warband.gm("foe add", name="Lurker", count=5, stats="hidden, will 30")
    await stage(warband, "Goblin 1 =0; Goblin 2 =0")
    assert "15 against DC 9" in await warband.gm("morale", rolled="10")


async def test_the_partys_level_is_the_mean_of_those_present(warband):
    await warband.ana("char set", level=6)
    assert "Easy DC at level 3: 5" in await warband.gm("morale")
    await warband.bryn("char away")
    assert "Easy DC at level 6: 7" in await warband.gm("morale")


async def test_it_works_with_nothing_set_up(table):
    seen = await table.ana("morale", rolled="1")
    assert seen.public.startswith("Morale breaks: 4 against DC 5")
    assert "level 1 defaults" in seen.public
    assert "holds: 13 against DC 13" in await table.ana("morale", will=18, level=10, modifier=3, rolled="5")


async def test_the_fearless_never_roll(table):
    await table.gm("foe add", name="Skeleton", stats="fearless")
    seen = await table.gm("morale")
    assert "Morale holds" in seen
    assert "d20" not in seen
    assert "fearless" not in (await table.gm.press("Reveal")).public


async def test_a_check_is_offered_once_for_each_new_trigger(warband):
    async def play_round():
        return [await warband.gm("next") for _ in range(5)][-1]

    await stage(warband, "Boss =10")
    seen = await play_round()
    assert "A morale check is due: leader bloodied" in seen.private
    assert "morale" not in seen.public
    assert "Morale" in (await warband.gm.press("GM")).buttons
    assert "against DC 7" in (await warband.gm.press("Morale")).private
    assert (await warband.gm.press_late("Morale", on=seen)).refused(STALE)
    assert "morale" not in await play_round()
    await stage(warband, "Goblin 1 =5")
    assert "due: half the foes bloodied." in await play_round()
    await stage(warband, "Goblin 1 =0; Boss =0")
    assert "due: leader down, half the foes down." in [await warband.gm("next") for _ in range(3)][-1]


async def test_players_cannot_work_out_the_will(warband):
    await warband.gm("morale", rolled="6")
    for seen in (await warband.gm.press("Reveal"), await warband.gm("morale", rolled="6", public=True)):
        assert seen.public.startswith("Morale holds\nTotal 11")
        assert "d20" not in seen.public
    assert "11 against DC 5" in seen.private
